import { checkOptionKeys, unknownOption } from "../json/option-keys.js";
import type { CallOptions, Policy } from "./policy.js";

type Rule = readonly [expected: string, test: (value: unknown) => boolean];

const isFunction = (value: unknown): boolean => typeof value === "function";
const isBoolean = (value: unknown): boolean => typeof value === "boolean";
const isPositive = (value: unknown): boolean => typeof value === "number" && value > 0;

const FUNCTION: Rule = ["a function", isFunction];
const BOOLEAN: Rule = ["true or false", isBoolean];
const POSITIVE: Rule = ["a number above 0, or Infinity", isPositive];

const POLICY: Readonly<Record<keyof Policy, Rule>> = {
  middleware: ["an array of functions", (value) => Array.isArray(value) && [...value].every(isFunction)],
  approve: FUNCTION,
  needsApproval: ["true, false or a function", (value) => isBoolean(value) || isFunction(value)],
  repair: BOOLEAN,
  limits: [
    "an object whose maxBytes and maxDepth are numbers above 0",
    (value) =>
      typeof value === "object" &&
      Object.entries(value ?? { value }).every(
        ([key, limit]) => /^max(?:Bytes|Depth)$/.test(key) && isPositive(limit ?? 1),
      ),
  ],
  timeoutMs: POSITIVE,
  maxResultChars: POSITIVE,
  exposeErrors: BOOLEAN,
  serialize: FUNCTION,
  mapError: FUNCTION,
  instrument: FUNCTION,
  injectTraceContext: FUNCTION,
  annotateTrace: FUNCTION,
  onError: FUNCTION,
};

const ANY: Rule = ["anything", () => true];

/** The options of a single call. A computed number, such as a time left, may be 0. */
const CALL_OPTIONS: Readonly<Record<keyof CallOptions, Rule>> = {
  ...POLICY,
  needsApproval: ANY,
  repair: ANY,
  exposeErrors: ANY,
  timeoutMs: ANY,
  maxResultChars: ANY,
  callId: ANY,
  data: ANY,
  traceContext: ANY,
  parent: FUNCTION,
  onProgress: FUNCTION,
  signal: ["an AbortSignal", (value) => isFunction((value as Partial<AbortSignal>).addEventListener)],
};

/** `...telemetry()` can be spread into any policy, and brings these along for an agent. */
const AGENT_INSTRUMENTS = ["instrumentRun", "instrumentRequest"];

/**
 * The policy settings among `options`, or nothing if there are none. Throws on a bad one, naming `owner`. Given the
 * `otherKeys` that the options may have, it throws on an unknown key too.
 */
export function checkPolicy(
  options: Policy,
  owner: string,
  otherKeys?: readonly string[],
): Policy | undefined {
  if (otherKeys)
    checkOptionKeys(options, [...otherKeys, ...Object.keys(POLICY), ...AGENT_INSTRUMENTS], owner);
  const entries = Object.entries(POLICY).flatMap(([key, [expected, test]]) => {
    const value = options[key as keyof Policy];
    if (value === undefined) return [];
    if (!test(value)) throw new TypeError(`${owner}: \`${key}\` must be ${expected}.`);
    return [[key, value]];
  });
  return entries.length > 0 ? (Object.fromEntries(entries) as Policy) : undefined;
}

/** Throws on an option of a single call that is unknown or has the wrong type. A falsy one counts as absent. */
export function checkCallOptions(options: CallOptions): void {
  for (const key in options) {
    const rule = CALL_OPTIONS[key as keyof CallOptions];
    const value = options[key as keyof CallOptions];
    if (!rule && !AGENT_INSTRUMENTS.includes(key))
      throw unknownOption(key, Object.keys(CALL_OPTIONS), "call()");
    if (rule && value && !rule[1](value)) throw new TypeError(`call(): \`${key}\` must be ${rule[0]}.`);
  }
}
