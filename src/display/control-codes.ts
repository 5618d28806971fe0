// C0, DEL and C1; the marks, embeddings, overrides and isolates that reorder text; the line and paragraph
// separators; halves of surrogate pairs. Line feeds and tabs only lay text out, so they stay.
const CONTROL = /(?![\n\t])[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\p{Cs}]/gu;

/** Writes each control character as a visible escape, such as `\u001b`. */
export function showControls(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(CONTROL, (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** `text` on one line, with its control characters escaped. */
export function oneLine(text: string): string {
  return showControls(text.replace(/[\r\n]+/g, " "));
}

/** `text` in quotes and on one line, with its control characters escaped. */
export function quote(text: string): string {
  return showControls(JSON.stringify(text));
}
