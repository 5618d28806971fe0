import { LLMError } from "toolcrib";

/** The whole text behind a URL. */
export interface WebDocument {
  url: string;
  content: string;
}

/** The content of a URL, or one part of it. */
export interface WebPage {
  /** Where the content came from, after redirects. */
  url: string;
  /** Markdown for an HTML page; other text as it is. */
  content: string;
  /** Where this part begins in the whole content. */
  start: number;
  /** The `start` of the next part. The last part has none. */
  nextStart?: number;
  /** The length of the whole content. */
  totalLength: number;
}

/** At most `size` UTF-16 code units from `start`. The parts, joined, are exactly the content. */
export function pageOf({ url, content }: WebDocument, start: number, size: number): WebPage {
  const totalLength = content.length;
  if (start > 0 && start >= totalLength) {
    throw new LLMError(`start is ${start}, past the end: the content has only ${totalLength} characters.`);
  }
  const from = characterStart(content, start);
  const to = characterStart(content, from + size);
  const page = { url, content: content.slice(from, to), start: from, totalLength };
  return to < totalLength ? { ...page, nextStart: to } : page;
}

/** Steps back from the middle of a surrogate pair. */
function characterStart(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

/** What the model reads: the content, and how to get more if there is more. */
export function pageText({ content, start, nextStart, totalLength }: WebPage): string {
  if (totalLength === 0) return "The page has no readable text. It may be empty, or need JavaScript.";
  if (nextStart === undefined) return content;
  return `${content}\n\n[To read on, call again with start=${nextStart}. This was characters ${start} to ${nextStart} of ${totalLength}.]`;
}
