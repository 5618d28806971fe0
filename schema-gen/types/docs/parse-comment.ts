// The compiler's JSDoc parser is not used: it cuts a description at "@alice", and a pattern at " @".
import { isEnforced, KNOWN_TAGS, lookalike } from "./tag-names.js";

/** One tag, as written. */
export interface WrittenTag {
  readonly name: string;
  readonly text: string;
  /** Where its `@` is in the comment. */
  readonly offset: number;
  /** Whether other text comes before it on its line. */
  readonly inline: boolean;
}

const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const LEADING_VALUE = new RegExp(String.raw`^\s+(?:${STRING}|[[{](?:${STRING}|[^@"'])*[\]}])`);

const NAMED = /^(?:\[([^\]=\s]+)[^\]]*\]+|(?:\.\.\.)?([^\s:]+)):?\s*(?:-\s+)?(.*)$/s;

/** Splits the text of a `@param` or `@property` tag into the name and the description. */
export function splitNamedTag(tagText: string): { name: string; text: string } {
  const [, optionalName, name = optionalName ?? "", text = ""] = NAMED.exec(withoutType(tagText)) ?? [];
  return { name, text: withoutLinks(text.replace(/\n +/g, "\n")) };
}

/** A tag's text without the JSDoc `{type}` that it starts with. */
export function withoutType(text: string): string {
  if (!/^\{(?!@)/.test(text)) return text;
  let depth = 0;
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    depth += brace === "{" ? 1 : -1;
    if (depth === 0) return text.slice(index + 1).trim();
  }
  return text;
}

/** Splits the text of a doc comment, delimiters included, into its description and its tags. */
export function parseComment(comment: string): { description: string; tags: WrittenTag[] } {
  const description: string[] = [];
  const tags: (Omit<WrittenTag, "text"> & { lines: string[] })[] = [];
  let lines = description;
  let fenced = false;
  for (const match of comment.slice(0, -2).matchAll(/^(\/\*\*+ ?|[ \t]*\*(?!\*\S) ?|[ \t]*)(.*)/gm)) {
    // With CRLF, `^` also matches between the two characters.
    if (comment[match.index - 1] === "\r" && comment[match.index] === "\n") continue;
    const [, margin = "", line = ""] = match;
    const fence = /^\s*```[^`]*$/.test(line);
    if (fence) fenced = !fenced;
    let from = 0;
    for (const { name, index } of fenced || fence ? [] : tagsIn(line)) {
      const inline = line.slice(0, index).trim() !== "";
      if (inline) lines.push(line.slice(from, index));
      tags.push({ name, offset: match.index + margin.length + index, inline, lines: (lines = []) });
      from = index + name.length + 1;
    }
    lines.push(line.slice(from));
  }
  const joined = (text: string[]) =>
    text
      .map((line) => line.trimEnd())
      .join("\n")
      .trim();
  return {
    description: withoutLinks(joined(description)),
    tags: tags.map(({ lines, ...tag }) => ({ ...tag, text: joined(lines) })),
  };
}

/** Any name starts a tag at the start of a line. Further on only a known one does, and not in code or a value. */
function* tagsIn(line: string): Generator<{ name: string; index: number }> {
  const scanner = /`[^`]*`|(?<!["'])@([A-Za-z][\w-]*(?:[:=(]|(?=\s|$)))/g;
  for (let match; (match = scanner.exec(line));) {
    const name = match[1];
    if (name === undefined) continue;
    // `In euros.@maximum 100` lacks a space. Any other such `@` is part of an address.
    if (/\S/.test(line[match.index - 1] ?? "") && !isEnforced(name)) continue;
    const isHandle = /^@(?:min|max)(?![\s:=(]+-?\d)\b/i.test(line.slice(match.index));
    const isKnown = !isHandle && (KNOWN_TAGS.has(name.toLowerCase()) || lookalike(name) !== undefined);
    if (!isKnown && (/[:=(]$/.test(name) || line.slice(0, match.index).trim() !== "")) continue;
    yield { name, index: match.index };
    const value = name === "pattern" ? /^\s+\S+/ : /^(?:default|examples?)$/.test(name) && LEADING_VALUE;
    if (value) scanner.lastIndex += value.exec(line.slice(scanner.lastIndex))?.[0].length ?? 0;
  }
}

/** Replaces each inline link with its label, or else its target. */
export function withoutLinks(text: string): string {
  return text
    .replace(/\{@inheritDoc[^}]*\}/gi, "")
    .replace(/\{@link(?:code|plain)?\s+([^\s|}]+)[\s|]*([^}]*)\}/g, (_, target: string, label: string) => {
      if (!label) return target;
      return target.includes("://") ? `${label.trim()} (${target})` : label.trim();
    })
    .trim();
}
