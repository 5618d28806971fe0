import { isUtf8 } from "node:buffer";
import sniffEncoding from "html-encoding-sniffer";

/**
 * Decodes a body. A byte order mark decides first, then the header's `charset`, then a declaration in the
 * document. Without any, it is UTF-8 if it can be, and otherwise windows-1252.
 */
export function decodeText(bytes: Buffer, charset: string | undefined, isHtml: boolean): string {
  const declared = [
    sniff(bytes.subarray(0, 3)),
    charset,
    isHtml ? metaCharset(bytes) : "",
    xmlCharset(bytes),
  ];
  const decoder = new TextDecoder(declared.find(isKnown) ?? (isUtf8(bytes) ? "utf-8" : "windows-1252"));
  // As a stream, because the one-step path of Node 20 takes windows-1252 for Latin-1, and loses € and quotes.
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

function sniff(bytes: Buffer): string {
  return sniffEncoding(bytes, { defaultEncoding: "" });
}

/** The standard looks at 1,024 bytes, but browsers also obey a `<meta>` that comes later in the head. */
function metaCharset(bytes: Buffer): string {
  const early = sniff(bytes);
  if (early) return early;
  const late = bytes.toString("latin1", 0, 65_536).search(/<meta\s[^<>]{0,200}charset|<body/i);
  return late < 1024 ? "" : sniff(bytes.subarray(late));
}

function xmlCharset(bytes: Buffer): string | undefined {
  // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
  return /^<\?xml[^>]*encoding=["'](?!utf-16)([\w.:-]+)/i.exec(bytes.toString("latin1", 0, 200))?.[1];
}

function isKnown(label: string | undefined): boolean {
  if (!label) return false;
  try {
    new TextDecoder(label);
    return true;
  } catch {
    return false;
  }
}
