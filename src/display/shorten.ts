/** The start of `text`, of at most `length` code units, without half of a surrogate pair at its end. */
export function head(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

/** `text`, or if it is longer than `maxChars`, its start and how much is left out. */
export function shorten(text: string, maxChars: number): string {
  const start = head(text, maxChars);
  return start + omitted(text.length - start.length);
}

/** The note that stands for `count` characters that were left out, if any were. */
export function omitted(count: number): string {
  return count > 0 ? `… (${count} more character${count === 1 ? "" : "s"})` : "";
}
