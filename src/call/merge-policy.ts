// How the policies of several levels become one.
import { copyJson } from "../json/json.js";
import type { CallRequest } from "./call.js";
import type { Approval, CallOptions, Middleware, Policy, ToolCall } from "./policy.js";
import type { ToolDefinition } from "./tool-definition.js";
import { withName, type ToolResult } from "./tool-result.js";

/**
 * The caller's options merged with every level's policy. If the result's callbacks will be called with `shown`,
 * pass it, and each level sees the tool under its own name. Without it, all see whatever they are called with.
 */
export function mergeLevels({ resolved, callerOptions }: CallRequest, shown?: ToolDefinition): CallOptions {
  const view = <P extends Policy>(policy: P, definition: ToolDefinition): P =>
    !shown || definition === shown ? policy : seenAs(policy, definition);
  let merged = view(callerOptions, resolved.definition);
  for (const level of resolved.levels) merged = withPolicy(merged, view(level.policy, level.definition));
  return merged;
}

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

/** A policy whose callbacks see the tool as `definition`: a rule about `fs_delete` must not miss `delete`. */
function seenAs<P extends Policy>(policy: P, definition: ToolDefinition): P {
  const { name } = definition;
  const { middleware, approve, needsApproval, onError, instrument } = policy;
  const renamed = <C>(call: C): C => ({ ...call, name, definition });
  const rename =
    (step: Middleware): Middleware =>
    (call, next) => {
      const shown = renamed(call);
      return step(shown, async (changed = shown): Promise<ToolResult> => withName(await next(changed), name));
    };
  const callbacks: Policy = {
    middleware: middleware && middleware.map(rename),
    approve: approve && ((call) => approve(renamed(call))),
    needsApproval:
      typeof needsApproval === "function" ? (call) => needsApproval(renamed(call)) : needsApproval,
    onError: onError && ((cause, about) => onError(cause, { ...about, name })),
    instrument: instrument && ((call, run) => instrument(renamed(call), run)),
  };
  return { ...policy, ...callbacks };
}

/** Whether an approver's answer is a plain yes. */
export function isApproved(answer: Approval | undefined): boolean {
  return answer === true || (typeof answer === "object" && answer?.approved === true);
}

/** A call with its own copy of the arguments, so that one callback cannot change what the next one sees. */
export function copyOfCall(call: ToolCall): ToolCall {
  return { ...call, args: copyJson(call.args) };
}
