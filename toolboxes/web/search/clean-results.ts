import { decodeHTMLStrict } from "entities/decode";
import type { RawResult, SearchResult } from "./search-engine.js";

const MAX_TEXT = 1000;
const WEB_URL = /^https?:\/\/\S/i;

/** Only the tags that services mark matches with: the `<T>` of `Promise<T>` is text. */
const MARKUP = /<\/?(?:strong|b|em|i|u|mark|span|a|code)(?:\s[^<>]*)?>|(<\/?(?:br|p)\s*\/?>)/g;

/** The first `count` usable results, in plain text, with `secret` masked and only http(s) URLs. */
export function cleanResults(
  results: readonly RawResult[],
  count: number,
  secret: string | undefined,
): SearchResult[] {
  const spellings = secret ? secretPattern(secret) : undefined;
  const hide = (text: string): string => (spellings ? text.replace(spellings, "[hidden]") : text);
  // Hidden after decoding, which could put a secret together, and before cutting, which could leave a part.
  const clean = (html: string): string => shorten(hide(plainText(hide(html))));

  return results
    .filter(({ url, urlIsOptional }) => urlIsOptional || WEB_URL.test(url))
    .slice(0, count)
    .map(({ title, url, snippet }) => ({
      title: clean(title),
      url: WEB_URL.test(url) ? hide(url) : "",
      snippet: clean(snippet),
    }));
}

function shorten(text: string): string {
  // The cut may fall inside a surrogate pair.
  return text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT - 1).replace(/\p{Cs}$/u, "")}…` : text;
}

/** Matches ASCII text with any of its characters percent-encoded. */
function secretPattern(secret: string): RegExp {
  const codes = [...secret].map((character) => character.charCodeAt(0).toString(16));
  return new RegExp(codes.map((code) => `(?:\\x${code}|%${code})`).join(""), "gi");
}

function plainText(html: string): string {
  const text = html.replace(MARKUP, (_, lineBreak?: string) => (lineBreak ? " " : ""));
  // Strict decoding needs the semicolon, so `?a=1&copy=2` stays as it is.
  return decodeHTMLStrict(text).replace(/\s+/g, " ").trim();
}
