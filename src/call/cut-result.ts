import { head } from "../json/shorten.js";
import type { Policy } from "./policy.js";
import { isTextOfJson, withChanges, textOf, type ToolResult } from "./tool-result.js";

const DEFAULT_MAX_RESULT_CHARS = 100_000;
const NOTICE = "\n[The result was cut here";
const STOPPED = `${NOTICE}: truncated, and the stream was stopped before its end.]`;

/** How many characters of a result may leave. */
export function resultLimitOf(policy: Policy): number {
  return policy.maxResultChars ?? DEFAULT_MAX_RESULT_CHARS;
}

/** The result with its text cut to the policy's limit, and without a `json` that is longer. Cutting twice changes nothing. */
export function cutResult(result: ToolResult, policy: Policy): ToolResult {
  const limit = resultLimitOf(policy);
  const { text } = result;
  if (result.ok && result.json !== undefined) {
    const { length } = isTextOfJson(result) ? text : textOf(result.json);
    if (length > limit) result = withoutJson(result);
  }
  if (text.length <= limit) return result;
  // Our own messages are short, and a model needs them whole.
  if (!result.ok && result.error.kind !== "llm" && text.length <= 2000) return result;
  if (text.length < limit + 100 && text.includes(NOTICE, text.length - 100)) return result;
  const kept = head(text, limit);
  return withChanges(result, {
    text: `${kept}${NOTICE}: truncated to ${kept.length} of ${text.length} characters.]`,
  });
}

/** The result of a stream that was stopped at the limit. */
export function markIncomplete<R extends ToolResult>(result: R, policy: Policy): R {
  const kept = head(result.text, resultLimitOf(policy));
  return withChanges(withoutJson(result), {
    text: kept + STOPPED,
  });
}

/** Whether `markIncomplete` made this result. */
export function isIncomplete({ text }: ToolResult): boolean {
  return text.endsWith(STOPPED);
}

/** Part of a JSON value would pass for the whole, so none of it is kept. */
function withoutJson<R extends ToolResult>(result: R): R {
  const copy = withChanges(result, {});
  Reflect.deleteProperty(copy, "json");
  return copy;
}
