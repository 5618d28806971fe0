// Deprecated: pass `policies` to `OwnBox.start`.
import { copyOfCall, isApproved } from "./approval.js";
import type { CallRequest } from "./call.js";
import type { CallOptions, Policy } from "./policy.js";

export { isApproved };
export const mergeLevels = (request: CallRequest, _shown?: unknown): CallOptions =>
  (request as CallRequest & { options: CallOptions }).options;

/** Adds an inner level's policy to a call's options. docs/policy.md has the rule for each setting. */
export function withPolicy(outer: CallOptions | undefined, inner: Policy): CallOptions {
  outer ??= {};
  return {
    ...outer,
    middleware: both(outer.middleware, inner.middleware, (first, second) => [...first, ...second]),
    approve: both(outer.approve, inner.approve, (first, second) => async (call) => {
      const answer = await first(copyOfCall(call));
      if (answer !== "later") return isApproved(answer) ? second(call) : answer;
      // Nobody should be kept waiting for a call that another approver refuses.
      const other = await second(call);
      return isApproved(other) ? "later" : other;
    }),
    needsApproval: both(outer.needsApproval, inner.needsApproval, (first, second) => {
      if (typeof first !== "function" || typeof second !== "function") return true;
      return async (call) => (await first(copyOfCall(call))) || second(call);
    }),
    limits: both(outer.limits, inner.limits, (first, second) => ({
      maxBytes: first.maxBytes ?? second.maxBytes,
      maxDepth: first.maxDepth ?? second.maxDepth,
    })),
    serialize: both(outer.serialize, inner.serialize, (first, second) => (value) => first(second(value))),
    mapError: both(
      outer.mapError,
      inner.mapError,
      (first, second) => (error) => second(error) ?? first(error),
    ),
    instrument: both(outer.instrument, inner.instrument, (first, second) =>
      first === second ? first : nestInstruments(first, second),
    ),
    repair: outer.repair ?? inner.repair,
    timeoutMs: outer.timeoutMs ?? inner.timeoutMs,
    maxResultChars: outer.maxResultChars ?? inner.maxResultChars,
    exposeErrors: outer.exposeErrors ?? inner.exposeErrors,
    injectTraceContext: outer.injectTraceContext ?? inner.injectTraceContext,
    annotateTrace: outer.annotateTrace ?? inner.annotateTrace,
    onError: outer.onError ?? inner.onError,
  };
}

function both<T>(
  outer: T | undefined,
  inner: T | undefined,
  combine: (outer: T, inner: T) => T,
): T | undefined {
  return outer && inner ? combine(outer, inner) : outer || inner;
}

type Instrument = NonNullable<Policy["instrument"]>;

function nestInstruments(outer: Instrument, inner: Instrument): Instrument {
  return (call, run) => {
    let innerOutcome: Promise<unknown> | undefined;
    const outerOutcome = outer(call, () => {
      innerOutcome ??= new Promise((resolve) => resolve(inner(call, run)));
      return run();
    });
    return Promise.all([outerOutcome, innerOutcome]);
  };
}
