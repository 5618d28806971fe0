import { cutText, keptLength } from "../output/cut-text.js";
import { textOf } from "../output/outgoing.js";
import type { Policy } from "./policy.js";
import { outgoingOf, withChanges, type ToolResult, type ToolSuccess } from "./tool-result.js";

const DEFAULT_MAX_RESULT_CHARS = 100_000;

/** How many characters of a result may leave. */
export function resultLimitOf(policy: Policy): number {
  return policy.maxResultChars ?? DEFAULT_MAX_RESULT_CHARS;
}

/** The result with its text cut to the policy's limit, and without a `json` that is longer. Cutting twice changes nothing. */
export function cutResult(result: ToolResult, policy: Policy): ToolResult {
  const limit = resultLimitOf(policy);
  const { text } = result;
  if (result.ok) return cutSuccess(result, limit);
  // Our own messages are short, and a model needs them whole.
  const isShort = text.length <= (result.error.kind === "llm" ? limit : Math.max(limit, 2000));
  return isShort || fitsWithNotice(text, limit)
    ? result
    : withChanges(result, { text: cutText(text, limit, {}) });
}

/** The result of a stream that was stopped at the limit. */
export function markIncomplete(result: ToolSuccess, policy: Policy): ToolSuccess {
  return cutSuccess(result, resultLimitOf(policy), true);
}

/** Whether a result's text is only the start of it. */
export function isCut(result: ToolResult): boolean {
  return result.ok && outgoingOf(result).cut !== undefined;
}

function cutSuccess(result: ToolSuccess, limit: number, isStopped = false): ToolSuccess {
  const { text, json } = result;
  const outgoing = outgoingOf(result);
  const { cut } = outgoing;
  if (!isStopped && text.length <= limit) {
    const isTooLong = outgoing.text !== undefined && json !== undefined && textOf(json).length > limit;
    return isTooLong ? withChanges(result, { json: undefined }) : result;
  }
  const isStream = isStopped || cut?.isStream;
  // The part that was written is not kept beyond this.
  const made = { ...outgoing, cut: { isStream } };
  if (!isStopped && fitsWithNotice(text, limit)) return withChanges(result, { json: undefined }, made);
  const lengths =
    outgoing.text === undefined ? (cut?.lengths ?? (json === undefined ? undefined : { json })) : undefined;
  const whole = cut ? text.slice(0, keptLength(text)) : text;
  const shown = cutText(whole, limit, { lengths, isPart: cut !== undefined, isStream });
  return withChanges(result, { text: shown, json: undefined }, made);
}

/** A result may have been cut where it came from, as by a server, and the notice does not count. */
function fitsWithNotice(text: string, limit: number): boolean {
  return text.length < limit + 250 && keptLength(text) >= 0 && keptLength(text) <= limit;
}
