import type { Scanner } from "./scanner.js";

const CLOSING_QUOTES: Readonly<Record<string, string>> = { '"': '"', "'": "'", "“": "”", "‘": "’" };
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
const STRAIGHT_END = /"\s*[,:\]}]/y;
/** Escapes are decoded this many characters at a time, which bounds the memory for a string that is full of them. */
const CHUNK = 4096;

/** Reads a string in double, single or curly quotes, if one starts here. */
export function readString(scanner: Scanner): string | undefined {
  const open = scanner.peek() ?? "";
  const close = CLOSING_QUOTES[open];
  if (close === undefined) return undefined;
  const isCurly = open !== close;
  if (open !== '"') scanner.slips.add(isCurly ? "curly quotes" : "single quotes");
  const { text } = scanner;
  let result = "";
  let from = ++scanner.at;
  for (let char = text[from]; char !== close; char = text[scanner.at]) {
    if (char === undefined || char < " ") {
      if (char !== "\n" && char !== "\r" && char !== "\t")
        scanner.fail("an escape for this control character");
      scanner.slips.add("a raw line break or tab");
    }
    // With nested or mixed quotes there is no telling where the string ends.
    if (isCurly && (char === open || (char === '"' && scanner.take(STRAIGHT_END))))
      throw scanner.unexpected("straight double quotes around each string");
    if (char !== "\\") scanner.at++;
    else if (text[scanner.at + 1] === close) scanner.at += 2;
    else if (!scanner.take(ESCAPE)) scanner.fail("a JSON escape (write a backslash as \\\\)");
    if (scanner.at - from < CHUNK) continue;
    result += unescape(text.slice(from, scanner.at), close);
    from = scanner.at;
  }
  return result + unescape(text.slice(from, scanner.at++), close);
}

function unescape(text: string, close: string): string {
  return text.replace(/\\(?:u.{4}|.)/g, (escape) =>
    escape[1] === close ? close : (JSON.parse(`"${escape}"`) as string),
  );
}
