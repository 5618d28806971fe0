// Options of a call that only toolcrib sets. Their keys are `Symbol.for` symbols, so that they survive a spread in a
// hand-written box, and mean the same to another copy of the package.
import type { ParseSettings } from "../arguments/parsed-arguments.js";
import type { Approval, CallOptions, Middleware } from "./policy.js";
import type { PendingApproval } from "./tool-error.js";

const DEFAULT_TIMEOUT = /* @__PURE__ */ Symbol.for("toolcrib.defaultTimeoutMs");
const CALLED_AS = /* @__PURE__ */ Symbol.for("toolcrib.calledAs");
const NULL_AS_ABSENT = /* @__PURE__ */ Symbol.for("toolcrib.nullAsAbsent");
const ANSWER = /* @__PURE__ */ Symbol.for("toolcrib.answer");
const PAUSES = /* @__PURE__ */ Symbol.for("toolcrib.pauses");
const PRECHECK = /* @__PURE__ */ Symbol.for("toolcrib.precheck");
const FORWARDED = /* @__PURE__ */ Symbol.for("toolcrib.forwarded");

/** A person's answer to a pending call, with the tool and arguments that it was given for. */
export interface StoredAnswer extends PendingApproval {
  readonly approval: Approval;
}

/** For a framework that asks before a call whether it will pause, and keeps the person's answer itself. */
export interface Precheck {
  /** Parse the arguments and ask the approvers, but run neither middleware nor the tool. */
  readonly isDryRun?: boolean;
  /** What the approvers said in the dry run. They are not asked again about the same tool and arguments. */
  decision?: StoredAnswer | undefined;
  /** A person has approved the call, which stands in for `"later"`. */
  readonly isApproved?: boolean;
}

interface AllOptions extends CallOptions {
  readonly [DEFAULT_TIMEOUT]?: number | undefined;
  readonly [CALLED_AS]?: string | undefined;
  readonly [NULL_AS_ABSENT]?: boolean | undefined;
  readonly [ANSWER]?: StoredAnswer | undefined;
  readonly [PAUSES]?: boolean;
  readonly [PRECHECK]?: Precheck | undefined;
  /** The options of the call to the hand-written box that passed this one on. */
  readonly [FORWARDED]?: AllOptions | undefined;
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
export function calledAs(options: AllOptions | undefined, name: string): AllOptions {
  return { ...options, [CALLED_AS]: options?.[CALLED_AS] ?? name };
}

/** The name of the tool in text that the model reads. */
export function nameForModel(options: AllOptions, ownName: string): string {
  return options[CALLED_AS] ?? ownName;
}

/** Lets `null` stand for an absent optional property even with `repair: false`, as strict mode makes models do. */
export function withNullAsAbsent(options: CallOptions | undefined): AllOptions {
  return { [NULL_AS_ABSENT]: true, ...options };
}

/** How the model's arguments are parsed under these options. */
export function parseSettingsOf(options: AllOptions): ParseSettings {
  return {
    repair: options.repair !== false || (options[NULL_AS_ABSENT] ? "nulls" : false),
    limits: options.limits,
  };
}

/** Resumes a pending call: the answer stands in for an approver's `"later"`. `undefined` removes an answer. */
export function withAnswer(options: CallOptions | undefined, answer: StoredAnswer | undefined): AllOptions {
  return { ...options, [ANSWER]: answer, [PRECHECK]: undefined };
}

/** Makes a call that needs approval pending, and not denied, if no level has an approver. */
export function withDefaultPause(options: CallOptions): AllOptions {
  return { ...options, [PAUSES]: true };
}

/** Whether the lack of an approver counts as `"later"`. It does for a resumed call too. */
export function pausesByDefault(options: AllOptions): boolean {
  return options[PAUSES] === true || options[ANSWER] !== undefined;
}

/** Makes a call a dry run, or gives it what is known from one. */
export function withPrecheck(options: CallOptions, precheck: Precheck): AllOptions {
  return { ...options, [PRECHECK]: precheck };
}

/** What `withPrecheck` has set. */
export function precheckOf(options: AllOptions): Precheck | undefined {
  return options[PRECHECK];
}

/** The answer that a call is resumed with. */
export function answerOf(options: AllOptions): StoredAnswer | undefined {
  return options[ANSWER];
}

/** Records that `options` go to a hand-written box, for a call that was dispatched with `outer`. */
export function forwardedFrom(options: CallOptions, outer: CallOptions): AllOptions {
  return { ...options, [FORWARDED]: outer };
}

/** How many hand-written boxes have passed this call on. */
export function forwardDepthOf(options: AllOptions): number {
  const outer = options[FORWARDED];
  return outer ? 1 + forwardDepthOf(outer) : 0;
}

/**
 * The options for a call that a tool makes to another tool. Middleware that ran in front of a hand-written box has
 * not seen that call, so it runs again, and the name that the model used does not apply.
 */
export function forInnerCall(options: AllOptions): AllOptions {
  const middleware: Middleware[] = [];
  for (let level: AllOptions | undefined = options; level; level = level[FORWARDED])
    middleware.unshift(...(level.middleware || []));
  const outer = options[FORWARDED];
  return {
    ...options,
    middleware,
    [CALLED_AS]: undefined,
    [FORWARDED]: outer && { ...forInnerCall(outer), middleware: undefined },
  };
}
