import { isUtf8 } from "node:buffer";
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { Parser } from "htmlparser2";

/** The standard searches 1,024 bytes for a declaration, but browsers also obey one later in the head. */
const SEARCHED_BYTES = 65_536;

/**
 * Decodes a body as a browser does. A byte order mark decides first, then the header's `charset`, then a declaration
 * in the document. Without any, it is UTF-8 if it is valid UTF-8, and otherwise windows-1252.
 */
export function decodeText(bytes: Buffer, charset: string | undefined, isHtml: boolean): string {
  const start = bytes.toString("latin1", 0, SEARCHED_BYTES);
  const inXml = /^<\?xml[^>]*encoding=["']([\w.:-]+)/i.exec(start)?.[1];
  // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
  const inDocument = [...(isHtml ? metaCharsets(start) : []), inXml].filter(
    (label = "") => !normalizeEncoding(label)?.startsWith("utf-16"),
  );
  const declared = [charset, ...inDocument].find((label = "") => normalizeEncoding(label));
  return legacyHookDecode(bytes, declared ?? (isUtf8(bytes) ? "utf-8" : "windows-1252"));
}

/** What each `<meta charset>` or `<meta http-equiv="content-type">` declares. */
function metaCharsets(html: string): (string | undefined)[] {
  const labels: (string | undefined)[] = [];
  new Parser({
    onopentag(name, { charset, content = "", "http-equiv": header = "" }) {
      if (name !== "meta") return;
      const isContentType = header.toLowerCase() === "content-type";
      labels.push(isContentType ? (/charset\s*=[\s"']*([\w.:-]+)/i.exec(content)?.[1] ?? charset) : charset);
    },
  }).end(html);
  return labels;
}
