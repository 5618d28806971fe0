import { Parser } from "htmlparser2";

/** Turns `&amp;` and its kind into characters. Without a semicolon it is text, as in `?a=1&copy=2`. */
export function decodeEntities(text: string): string {
  let decoded = "";
  const parser = new Parser({ ontext: (part) => (decoded += part) });
  parser.end(text.replace(/&(?!#?\w{1,32};)/g, "&amp;").replaceAll("<", "&lt;"));
  return decoded;
}
