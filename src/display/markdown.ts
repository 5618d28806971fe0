import { showControls } from "./control-codes.js";

// Inline syntax: special characters, an underscore that is not inside a word, and what turns a bare URL into a link.
const INLINE = /[\\`*[\]<>&|~$@]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\./giu;
// Syntax at the start of a line: headings, lists, rules and tables.
const LINE_START = /^([ \t]*)(?:([#+=:-])|(\d+)([.)])(?!\S))/gm;

/**
 * Escapes `text` so that Markdown shows it literally. Use it on the values in a tool's own Markdown `display`.
 *
 * @example
 * const line = `Searching for **${escapeMarkdown(query)}**`;
 */
export function escapeMarkdown(text: string): string {
  return showControls(text)
    .replace(INLINE, "\\$&")
    .replace(LINE_START, "$1$3\\$2$4")
    .replace(/^(?: {4}| {0,3}\t)[ \t]*/gm, "   ");
}

/** Shows `text` as code, where neither Markdown nor HTML nor a bare address has any effect. */
export function markdownCode(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  if (text.includes("\n")) {
    const fence = "`".repeat(Math.max(3, longestRun + 1));
    return `${fence}\n${text}\n${fence}`;
  }
  const fence = "`".repeat(longestRun + 1);
  const pad = /^[` ]|[` ]$/.test(text) ? " " : "";
  return `${fence}${pad}${text}${pad}${fence}`;
}

/** A tool's name in bold. A name with unusual characters is shown as code, because renderers disagree about escapes inside emphasis. */
export function markdownName(name: string): string {
  return /^[a-z][\w.-]*$/i.test(name) && escapeMarkdown(name) === name ? `**${name}**` : markdownCode(name);
}
