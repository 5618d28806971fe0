import type { ToolSuccess } from "../call/tool-result.js";

/** The value that a text is the JSON of, or else the text. */
export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** A result's `json`. Middleware that edits the text of an object, as to redact it, leaves only that text to read. */
export function structureOf({ json, text, value }: ToolSuccess): unknown {
  const edited = typeof value === "object" && (json ?? text) === text ? jsonOrText(text) : undefined;
  return typeof edited === "object" ? edited : json;
}
