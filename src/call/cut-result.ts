import { head } from "../json/shorten.js";
import type { Policy } from "./policy.js";
import { revised, type ToolResult } from "./tool-result.js";

const DEFAULT_MAX_RESULT_CHARS = 100_000;
const NOTICE = "\n[The result was cut here";

/** The result, with its text cut to the policy's length. Cutting twice changes nothing. */
export function cutResult(
  result: ToolResult,
  { maxResultChars: limit = DEFAULT_MAX_RESULT_CHARS }: Policy,
): ToolResult {
  const { text } = result;
  if (text.length <= limit) return result;
  // Our own sentences are short, and a model needs them whole.
  if (!result.ok && result.error.kind !== "llm" && text.length <= 2000) return result;
  if (text.includes(NOTICE, limit - 1) && text.length < limit + 100) return result;
  const kept = head(text, limit);
  return revised(result, {
    text: `${kept}${NOTICE}: truncated to ${kept.length} of ${text.length} characters.]`,
  });
}
