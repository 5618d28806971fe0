import { isHtml, refuseBinaryContent } from "./content-type.js";
import { decodeText } from "./decode-text.js";
import type { Download } from "./download.js";

/** A download as the text that a model reads: Markdown for HTML, and any other text as it is. */
export async function readContent(download: Download, signal: AbortSignal): Promise<string> {
  const html = isHtml(download.bytes, download);
  const text = decodeText(download.bytes, download.charset, html);
  refuseBinaryContent(download.bytes, text, download);
  if (!html) return text;
  const { htmlToMarkdown } = await import("../html/html-to-markdown.js");
  return htmlToMarkdown(text, download.url, signal);
}
