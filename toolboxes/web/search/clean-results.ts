import type { SearchResult } from "./search-engine.js";

const MAX_TEXT = 1000;

/** Only the tags that services mark matches with: the `<T>` of `Promise<T>` is text. */
const MARKUP = /<\/?(?:strong|b|em|i|u|mark|span|a|code)(?:\s[^<>]*)?>|(<\/?(?:br|p)\s*\/?>)/g;

/** The first `count` results that lead to a web page, in plain text and without `secret`. */
export async function cleanResults(
  results: readonly SearchResult[],
  count: number,
  secret: string | undefined,
): Promise<SearchResult[]> {
  const spellings = secret ? spellingsOf(secret) : undefined;
  const hide = (text: string): string => (spellings ? text.replace(spellings, "[hidden]") : text);
  // Hidden after decoding, which could put a secret together, and before cutting, which could leave a part.
  const clean = async (html: string): Promise<string> => shorten(hide(await plainText(hide(html))));

  const pages = results.filter(({ url }) => /^https?:\/\/\S/i.test(url)).slice(0, count);
  return Promise.all(
    pages.map(async ({ title, url, snippet }) => ({
      title: await clean(title),
      url: hide(url),
      snippet: await clean(snippet),
    })),
  );
}

function shorten(text: string): string {
  // The cut may fall inside a surrogate pair.
  return text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT - 1).replace(/\p{Cs}$/u, "")}…` : text;
}

/** Matches ASCII text with any of its characters percent-encoded. */
function spellingsOf(secret: string): RegExp {
  const codes = [...secret].map((character) => character.charCodeAt(0).toString(16));
  return new RegExp(codes.map((code) => `(?:\\x${code}|%${code})`).join(""), "gi");
}

async function plainText(html: string): Promise<string> {
  let text = html.replace(MARKUP, (_, lineBreak?: string) => (lineBreak ? " " : ""));
  if (/&#?\w+;/.test(text)) {
    const { decodeEntities } = await import("./decode-entities.js");
    text = decodeEntities(text);
  }
  return text.replace(/\s+/g, " ").trim();
}
