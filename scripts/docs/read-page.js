// @ts-check
// Reads from a Markdown page the parts that the checks look at.
import { readFileSync } from "node:fs";
import { marked } from "marked";

/** @import { Token } from "marked" */
/** @typedef {{ language?: string, text: string, name?: string, heading?: string, line: number }} Block */
/** @typedef {{ blocks: Block[], links: { href: string, line: number }[], anchors: Set<string>, referenced: string[] }} Page */

const NAMED = /^\/\/ ((?:[\w-][\w.-]*\/)*[\w.-]*\.\w+)\s*\n/;

/**
 * A token and its descendants, in the order of the text.
 * @param {Token} token
 */
function flatten(token) {
  /** @type {Token[]} */
  const tokens = [];
  marked.walkTokens([token], (each) => void tokens.push(each));
  return tokens;
}

/**
 * The anchor that GitHub gives a heading.
 * @param {string} heading
 * @param {Set<string>} taken
 */
function anchorOf(heading, taken) {
  const base = heading
    .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
  let anchor = base;
  for (let count = 1; taken.has(anchor); count++) anchor = `${base}-${count}`;
  return anchor;
}

/**
 * The names in a table's code spans, apart from parameters and entry points.
 * @param {Token} table
 */
function namesIn(table) {
  return flatten(table)
    .filter(({ type }) => type === "codespan")
    .flatMap(({ raw }) => raw.replace(/\(.*?\)|<.*?>|toolcrib\/[\w-]+/g, " ").match(/[\w$]+/g) ?? []);
}

/**
 * A page's fenced blocks, links, anchors, and the names in its "Reference" tables. A block's `line` is that of
 * its first line of code, and its `name` is the file that this line names, as in `// weather.ts`.
 * @param {string} file
 */
export function readPage(file) {
  const source = readFileSync(file, "utf8").replaceAll("\r\n", "\n");
  /** @type {Page} */
  const page = { blocks: [], links: [], anchors: new Set(), referenced: [] };
  /** @type {{ depth: number, text: string }[]} */
  let headings = [];
  // Tokens have no positions, so each is looked for after the one before it.
  let cursor = 0;
  function lineOf(/** @type {string} */ text) {
    const at = source.indexOf(text.trim(), cursor);
    if (at >= 0) cursor = at + text.trim().length;
    return source.slice(0, cursor).split("\n").length;
  }

  for (const token of marked.lexer(source).flatMap(flatten)) {
    if (token.type === "heading") {
      headings = [
        ...headings.filter(({ depth }) => depth < token.depth),
        { depth: token.depth, text: token.text },
      ];
      page.anchors.add(anchorOf(token.text, page.anchors));
    } else if (token.type === "code") {
      const [fence = 0] = token.raw.trimEnd().split("\n").map(lineOf);
      page.blocks.push({
        language: token.lang?.split(/\s/)[0],
        text: `${token.text}\n`,
        name: NAMED.exec(token.text)?.[1],
        heading: headings.at(-1)?.text,
        line: fence + 1,
      });
    } else if (token.type === "link" || token.type === "image") {
      page.links.push({ href: token.href, line: lineOf(token.raw.split("\n").at(-1) ?? "") });
    } else if (token.type === "table" && headings.some(({ text }) => text === "Reference")) {
      page.referenced.push(...namesIn(token));
    }
  }
  return page;
}
