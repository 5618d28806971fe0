import { counted, head } from "../json/shorten.js";
import { showControls } from "./control-codes.js";

/** Each line counts as at least this many characters, so that many short lines cannot fill a screen. */
const CHARS_PER_LINE = 40;

/** `text`, or if it is too long or has too many lines for `maxChars`, its start and how much is left out. */
export function shorten(text: string, maxChars: number): string {
  let length = Math.min(text.length, maxChars);
  // A control code takes six characters once it is shown.
  while (length > 1 && showControls(head(text, length)).length > maxChars) length = Math.floor(length * 0.9);
  const lines = head(text, length).split("\n");
  const start = lines.slice(0, Math.ceil(maxChars / CHARS_PER_LINE)).join("\n");
  return start + omitted(text.length - start.length);
}

/** The marker for `count` omitted characters, or "" if there are none. */
export function omitted(count: number): string {
  return count > 0 ? `… (${counted(count, "more character")})` : "";
}
