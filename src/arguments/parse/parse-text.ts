import { parseLenient, type Parsed } from "./lenient-json.js";
import { textPastLimits } from "./limits.js";
import { parsePlain } from "./plain-json.js";
import type { Refusal } from "../refusal.js";

const NO_SLIPS: Parsed["slips"] = [];

/** Parses a model's text, within the limits, with the quickest parser that gets it right. */
export function parseText(text: string, maxBytes: number, maxDepth: number): Parsed | Refusal {
  const refusal = textPastLimits(text, maxBytes, maxDepth);
  if (refusal) return refusal;
  const value = parsePlain(text, maxDepth);
  return value === undefined ? parseLenient(text, maxDepth) : { value, slips: NO_SLIPS };
}
