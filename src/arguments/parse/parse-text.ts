import type { Refusal } from "../refusal.js";
import { parseLenient, type ParsedText } from "./lenient-document.js";
import { maxContainers, textPastLimits } from "./limits.js";
import { parsePlain } from "./plain-json.js";

/** Parses a model's text within the limits: with `JSON.parse` where that loses nothing, and otherwise leniently. */
export function parseText(text: string, maxBytes: number, maxDepth: number): ParsedText | Refusal {
  const refusal = textPastLimits(text, maxBytes, maxDepth);
  if (refusal) return refusal;
  const value = parsePlain(text, maxDepth);
  return value === undefined ? parseLenient(text, maxDepth, maxContainers(maxBytes)) : { value, slips: [] };
}
