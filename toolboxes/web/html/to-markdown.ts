import TurndownService from "turndown";
import { select } from "./parse-page.js";
import { addTableRules } from "./tables.js";

/** An element's content as GitHub-flavoured Markdown. */
export function toMarkdown(root: HTMLElement): string {
  const turndown = new TurndownService({ headingStyle: "atx", bulletListMarker: "-", emDelimiter: "*" });
  // An underscore inside a word marks nothing, and a model should read snake_case as it is written.
  const escape = turndown.escape.bind(turndown);
  turndown.escape = (text) => escape(text).replace(/(?<=[\p{L}\d])\\_(?=[\p{L}\d])/gu, "_");

  // Turndown's own rule takes only <pre><code>, and only the first <code>.
  turndown.addRule("codeBlock", { filter: "pre", replacement: (_, pre) => codeBlock(pre) });
  turndown.addRule("strikethrough", { filter: ["del", "s"], replacement: (content) => `~~${content}~~` });
  turndown.addRule("link", {
    filter: (node) => node.nodeName === "A" && node.hasAttribute("href"),
    replacement: link,
  });
  addTableRules(turndown);
  return turndown.turndown(root);
}

function codeBlock(pre: HTMLElement): string {
  for (const lineEnd of select(pre, "br")) lineEnd.replaceWith("\n");
  // Highlighters put lines, or variants of a sample, in elements with no line break between them.
  for (const part of select(pre, "code + code, div + div, p + p")) {
    if (!part.previousSibling?.textContent?.endsWith("\n")) part.before("\n");
  }
  const code = (pre.textContent ?? "").replace(/\n$/, "");
  const classes = [pre.querySelector("code"), pre, pre.parentElement].map((element) => element?.className);
  const language = /\b(?:language|lang|highlight-source)-([\w+#-]+)/.exec(classes.join(" "))?.[1] ?? "";
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `\n\n${fence}${language}\n${code}\n${fence}\n\n`;
}

/** On one line, because a link around blocks is otherwise no link in Markdown; and without its tooltip. */
function link(content: string, anchor: HTMLElement): string {
  const text = content.replace(/\s+/g, " ").trim();
  const url = (anchor.getAttribute("href") ?? "").replace(/[()]/g, "\\$&").replaceAll(" ", "%20");
  // Drop the permalink symbol beside a heading.
  if (!text || (url.includes("#") && /^[#¶§\u200b]$/.test(text))) return "";
  return content.includes("\n\n") ? `\n\n[${text}](${url})\n\n` : `[${text}](${url})`;
}
