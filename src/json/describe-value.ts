import { counted, shorten } from "./shorten.js";

/** A short, quoted and escaped form of text that came from a model. */
export function quote(text: string, length = 60): string {
  return JSON.stringify(shorten(text, length));
}

/** A few words for a value, never all of a long one. */
export function preview(value: unknown): string {
  if (typeof value === "string")
    return quote(value) + (value.length > 60 ? ` (${value.length} characters)` : "");
  if (Array.isArray(value)) return `an array of ${counted(value.length, "item")}`;
  if (typeof value !== "object" || value === null) return String(value);
  return `an object with ${counted(Object.keys(value).length, "property", "properties")}`;
}
