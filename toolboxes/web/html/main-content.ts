import { findArticle } from "./find-article.js";
import { baseOf, makeLinksAbsolute } from "./links.js";
import { parsePage, select } from "./parse-page.js";

/** The part of a page to show, with absolute links. */
export interface PageContent {
  title: string;
  root: HTMLElement;
}

const NAVIGATION = "nav, body > header, body > footer, body > aside, [role=navigation], [role=contentinfo]";

/** Readability's own threshold for the length of an article. */
const MIN_ARTICLE_LENGTH = 500;

/** The article in a page, or else its body without menus and footer. */
export function mainContent(html: string, url: URL): PageContent | undefined {
  const document = parsePage(html);
  // Readability brings these back when an article is short.
  for (const element of select(document, NAVIGATION)) {
    if (!element.querySelector("h1")) element.remove();
  }
  // Readability takes a highlighter's class="comment" for a comment section, and would drop it from the code.
  for (const element of select(document, "pre *")) {
    if (element.nodeName !== "CODE") element.removeAttribute("class");
  }

  const base = baseOf(document, url);
  const article = findArticle(document, base);
  if (!article) return bodyOf(document, url);
  const root = parsePage(article.html).body;
  const text = oneLine(root.textContent);
  // In an index or a list of links, Readability returns only a fragment.
  const isScrap =
    text.length < MIN_ARTICLE_LENGTH && text.length * 10 < oneLine(document.body.textContent).length;
  if (isScrap) return bodyOf(document, url);

  makeLinksAbsolute(root, base);
  // Readability drops a heading that resembles the title, though the two may say different things.
  const heading = oneLine(document.querySelector("h1")?.textContent);
  const title = oneLine(article.title);
  const isLost = !`${title}\n${text}`.toLowerCase().includes(heading.toLowerCase());
  return { title: isLost ? [heading, title].filter(Boolean).join(" | ") : title, root };
}

/** The whole body of a page. */
export function wholeContent(html: string, url: URL): PageContent | undefined {
  return bodyOf(parsePage(html), url);
}

function bodyOf(document: Document, url: URL): PageContent | undefined {
  if (!document.body) return undefined;
  makeLinksAbsolute(document.body, baseOf(document, url));
  return { title: oneLine(document.title), root: document.body };
}

function oneLine(text: string | null | undefined): string {
  return text?.replace(/\s+/g, " ").trim() ?? "";
}
