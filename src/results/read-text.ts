// The three ways to read a stored result: by page, by search, and by JSON Pointer.
import { parseText } from "../arguments/parse/parse-text.js";
import { DEFAULT_MAX_DEPTH } from "../arguments/parsed-arguments.js";
import { Refusal } from "../arguments/refusal.js";
import { LLMError } from "../call/llm-error.js";
import { textOf } from "../call/tool-result.js";
import { atPointer } from "../json/json-pointer.js";
import { canonicalText, isObject, type Json } from "../json/json.js";
import { head, listed, shorten } from "../json/shorten.js";

/** The room that the line at the end of a page needs. */
const FOOTER_CHARS = 80;
/** How much text is shown on each side of a match. */
const CONTEXT_CHARS = 120;

/** The text from `offset` on, in at most `limit` characters with its footer. */
export function page(text: string, offset: number, limit: number): string {
  if (offset >= text.length && offset > 0)
    throw new LLMError(`The offset is past the end: there are ${text.length} characters.`);
  const rest = text.slice(offset);
  if (rest.length <= limit) return rest;
  const shown = head(rest, Math.max(2, limit - FOOTER_CHARS));
  const next = offset + shown.length;
  return `${shown}\n[${text.length - next} characters remain. Continue with offset ${next}.]`;
}

/** The places from `offset` on that contain `wanted` in any case, each with its offset and the text around it. */
export function matches(text: string, wanted: string, offset: number, limit: number): string {
  const [haystack, needle] = [foldCase(text), foldCase(wanted)];
  const room = limit - FOOTER_CHARS;
  const context = Math.max(0, Math.min(CONTEXT_CHARS, Math.floor((room - wanted.length - 20) / 2)));
  let found = "";
  for (
    let index = haystack.indexOf(needle, offset);
    index >= 0;
    index = haystack.indexOf(needle, index + needle.length)
  ) {
    const start = Math.max(0, index - context);
    const around = head(text.slice(start), index - start + wanted.length + context);
    const line = `[offset ${start}] ${around.replace(/^[\udc00-\udfff]/, "")}\n`;
    if (found && found.length + line.length > room)
      return `${found}[There are more matches. Continue with offset ${index}.]`;
    found += line;
  }
  return found.trimEnd() || `No match for ${JSON.stringify(shorten(wanted, 100))}.`;
}

/** Keeps every offset: `İ` is the one letter whose lower case is longer. */
function foldCase(text: string): string {
  return text.replaceAll("İ", "I").toLowerCase();
}

/** The text of the part of a JSON text that `pointer` leads to. */
export function select(text: string, pointer: string): string {
  // Not JSON.parse, which would round a 64-bit id.
  const parsed = parseText(text, Infinity, DEFAULT_MAX_DEPTH);
  if (parsed instanceof Refusal)
    throw new LLMError("This result cannot be read as JSON. Leave out `path`, and use `find` or `offset`.");
  if (!pointer.startsWith("/")) throw new LLMError('`path` must be a JSON Pointer, such as "/items/0/name".');
  const root = parsed.value;
  const part = atPointer(root, pointer);
  if (typeof part === "object" && parsed.hasLongInteger) return canonicalText(part);
  if (part !== undefined) return textOf(part as Json);

  let reached = "";
  let node: unknown = root;
  for (const step of pointer.split("/").slice(1)) {
    const inner = atPointer(node, `/${step}`);
    if (inner === undefined) break;
    [reached, node] = [`${reached}/${step}`, inner];
  }
  throw new LLMError(`There is nothing at that path. ${reached || "The result"} ${outline(node)}.`);
}

function outline(node: unknown): string {
  if (Array.isArray(node)) return `is an array of length ${node.length}`;
  if (!isObject(node)) return "has no members";
  return `has the keys ${listed(Object.keys(node), (key) => JSON.stringify(shorten(key, 60)))}`;
}
