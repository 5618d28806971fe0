import { DEFAULT_MAX_BYTES } from "../parsed-arguments.js";
import { Refusal } from "../refusal.js";
import { parseLenient, type ParsedText } from "./lenient-document.js";
import { maxContainers } from "./limits.js";

/** Text that starts like an array, a tuple or an object, perhaps fenced or encoded once more. */
const LOOKS_ENCODED = /^\s*(?:"[\\"]*\s*)?(?:[[{(]|```)/;

/** The array or object that a string holds as JSON, however often it was encoded. A `Refusal` means broken JSON. */
export function decodeString(text: string, maxDepth: number): ParsedText | Refusal | undefined {
  if (!LOOKS_ENCODED.test(text)) return undefined;
  const parsed = parseLenient(text, maxDepth, maxContainers(DEFAULT_MAX_BYTES));
  // Ordinary text starts with a parenthesis too.
  if (parsed instanceof Refusal) return /^\s*\(/.test(text) ? undefined : parsed;
  if (typeof parsed.value === "string") return decodeString(parsed.value, maxDepth);
  return typeof parsed.value === "object" && parsed.value !== null ? parsed : undefined;
}
