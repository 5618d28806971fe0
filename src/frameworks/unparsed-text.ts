// Each framework parses arguments before a tool sees them, and drops or completes text that is not JSON. Our hooks
// pass such text on inside an object, which survives being stored and run later, and is valid in any history.
import { isObject } from "../json/json.js";
import { DEFAULT_MAX_DEPTH } from "../arguments/parsed-arguments.js";
import { parseText } from "../arguments/parse/parse-text.js";

const KEY = "toolcrib_unparsed_text";

/** Whether `JSON.parse` gives an object that says all that `text` says. */
export function parsesCleanly(text: string): boolean {
  const parsed = parseText(text, Infinity, DEFAULT_MAX_DEPTH);
  return (
    text.trimStart().startsWith("{") &&
    "slips" in parsed &&
    parsed.slips.length === 0 &&
    !parsed.hasLongInteger
  );
}

/** Arguments that carry the model's own text. */
export function wrapText(text: string): Record<string, string> {
  return { [KEY]: text };
}

/** Whether `args` came from `wrapText`, whatever was added since. */
export function carriesText(args: unknown): args is Record<string, unknown> {
  return isObject(args) && Object.hasOwn(args, KEY);
}

/** The arguments that `text` holds if `wrapText` made them, or else `text` itself. */
export function parseIfWrapped(text: string): unknown {
  const parsed: unknown = text.includes(KEY) && parsesCleanly(text) && JSON.parse(text);
  return carriesText(parsed) ? parsed : text;
}

/** The text that `args` carry, unless something has been added that it would leave out. */
export function unwrapText(args: Record<string, unknown>): string | undefined {
  const text = args[KEY];
  return typeof text === "string" && Object.keys(args).length === 1 ? text : undefined;
}
