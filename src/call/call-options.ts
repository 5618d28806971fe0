// How policy travels down from one level to the next. The keys are `Symbol.for` ones, so that they survive a
// spread and mean the same to another copy of the package.
import { copyJson } from "../json/json.js";
import type { Approval, CallOptions, Policy, ToolCall } from "./policy.js";

const DEFAULT_TIMEOUT = /* @__PURE__ */ Symbol.for("toolcrib.defaultTimeoutMs");
const CALLED_AS = /* @__PURE__ */ Symbol.for("toolcrib.calledAs");
const NULL_AS_ABSENT = /* @__PURE__ */ Symbol.for("toolcrib.nullAsAbsent");

interface AllOptions extends CallOptions {
  readonly [DEFAULT_TIMEOUT]?: number;
  readonly [CALLED_AS]?: string;
  readonly [NULL_AS_ABSENT]?: boolean;
}

const isFunction = (value: unknown): boolean => typeof value === "function";
const isBoolean = (value: unknown): boolean => typeof value === "boolean";
const isPositive = (value: unknown): boolean => typeof value === "number" && value > 0;

const SETTINGS: Readonly<
  Record<keyof Policy, readonly [expected: string, test: (value: unknown) => boolean]>
> = {
  middleware: ["an array of functions", (value) => Array.isArray(value) && value.every(isFunction)],
  approve: ["a function", isFunction],
  needsApproval: ["true, false or a function", (value) => isBoolean(value) || isFunction(value)],
  repair: ["true or false", isBoolean],
  limits: [
    "an object whose maxBytes and maxDepth are numbers above 0",
    (value) =>
      typeof value === "object" &&
      Object.entries(value ?? { value }).every(
        ([key, limit]) => /^max(?:Bytes|Depth)$/.test(key) && isPositive(limit ?? 1),
      ),
  ],
  timeoutMs: ["a number above 0, or Infinity", isPositive],
  maxResultChars: ["a number above 0, or Infinity", isPositive],
  exposeErrors: ["true or false", isBoolean],
  onError: ["a function", isFunction],
};

/** The policy settings among `options`, or nothing if there are none. Throws on a bad one, naming `owner`. */
export function checkPolicy(options: Policy, owner: string): Policy | undefined {
  const entries = Object.entries(SETTINGS).flatMap(([key, [expected, test]]) => {
    const value = options[key as keyof Policy];
    if (value === undefined) return [];
    if (!test(value)) throw new TypeError(`${owner}: \`${key}\` must be ${expected}.`);
    return [[key, value]];
  });
  return entries.length > 0 ? (Object.fromEntries(entries) as Policy) : undefined;
}

/**
 * The options of a call after it has passed a level with its own policy. Middleware accumulates, either level can
 * demand approval, and both approvers must agree. Otherwise the outer value wins.
 */
export function withPolicy(outer: CallOptions | undefined, inner: Policy): CallOptions {
  outer ??= {};
  return {
    ...outer,
    middleware: both(outer.middleware, inner.middleware, (first, second) => [...first, ...second]),
    approve: both(outer.approve, inner.approve, (first, second) => async (call) => {
      const answer = await first(copyOfCall(call));
      return isApproved(answer) ? second(call) : answer;
    }),
    needsApproval: both(outer.needsApproval, inner.needsApproval, (first, second) => {
      if (first === true || second === true) return true;
      if (!first || !second) return first || second;
      return async (call) => (await first(copyOfCall(call))) || second(call);
    }),
    limits: both(outer.limits, inner.limits, (first, second) => ({
      maxBytes: first.maxBytes ?? second.maxBytes,
      maxDepth: first.maxDepth ?? second.maxDepth,
    })),
    repair: outer.repair ?? inner.repair,
    timeoutMs: outer.timeoutMs ?? inner.timeoutMs,
    maxResultChars: outer.maxResultChars ?? inner.maxResultChars,
    exposeErrors: outer.exposeErrors ?? inner.exposeErrors,
    onError: outer.onError ?? inner.onError,
  };
}

function both<T>(
  outer: T | undefined,
  inner: T | undefined,
  combine: (outer: T, inner: T) => T,
): T | undefined {
  return outer === undefined ? inner : inner === undefined ? outer : combine(outer, inner);
}

/** Only a plain yes is one. */
export function isApproved(answer: Approval | undefined): boolean {
  return answer === true || (typeof answer === "object" && answer?.approved === true);
}

/** A call with arguments of its own, so that whoever judges it cannot change what the next one sees. */
export function copyOfCall(call: ToolCall): ToolCall {
  return { ...call, args: copyJson(call.args) };
}

/** Adds a timeout that holds only if no level and no tool sets one. */
export function withDefaultTimeout(options: CallOptions | undefined, ms: number): AllOptions {
  return { [DEFAULT_TIMEOUT]: ms, ...options };
}

/** The time that policy allows a tool. */
export function timeoutOf(options: AllOptions): number {
  return options.timeoutMs ?? options[DEFAULT_TIMEOUT] ?? Infinity;
}

/** Sets the name that the model knows the tool by, for the text that it reads. The outermost wins. */
export function calledAs(options: CallOptions | undefined, name: string): AllOptions {
  return { [CALLED_AS]: name, ...options };
}

export function nameForModel(options: AllOptions, ownName: string): string {
  return options[CALLED_AS] ?? ownName;
}

/** Lets `null` stand for an absent optional property even with `repair: false`, as strict mode makes models do. */
export function withNullAsAbsent(options: CallOptions | undefined): AllOptions {
  return { [NULL_AS_ABSENT]: true, ...options };
}

export function repairModeOf(options: AllOptions): boolean | "nulls" {
  return options.repair !== false || (options[NULL_AS_ABSENT] ? "nulls" : false);
}
