import { setImmediate as nextTurn } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import { fitsDomLimits } from "./fits-dom-limits.js";
import { mainContent, wholeContent, type PageContent } from "./main-content.js";
import { plainText } from "./plain-text.js";
import { toMarkdown } from "./to-markdown.js";

/** How long one attempt may block the event loop. */
const ATTEMPT_MS = 3000;

/**
 * A page as Markdown: its main content, or else all of its body. A page that is too much for the libraries,
 * whose time grows faster than their input, comes as plain text.
 */
export async function htmlToMarkdown(html: string, url: URL, signal: AbortSignal): Promise<string> {
  for (const extract of fitsDomLimits(html) ? [mainContent, wholeContent] : []) {
    const markdown = attempt(() => render(extract(html, url)));
    if (markdown) return markdown;
    await nextTurn();
    signal.throwIfAborted();
  }
  return plainText(html);
}

function render(page: PageContent | undefined): string | undefined {
  const body = page && toMarkdown(page.root);
  if (!body) return undefined;
  return page.title && !body.startsWith("# ") ? `# ${page.title}\n\n${body}` : body;
}

function attempt(work: () => string | undefined): string | undefined {
  try {
    // Not a sandbox: this is the one way to put a time limit on synchronous code.
    return runInNewContext("work()", { work }, { timeout: ATTEMPT_MS });
  } catch {
    // The time ran out, or a library threw on the markup. The caller falls back to a simpler conversion.
    return undefined;
  }
}
