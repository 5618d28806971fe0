import { select } from "./parse-page.js";

/** The base URL of the page's relative links. */
export function baseOf(document: Document, url: URL): string {
  return absolute(document.querySelector("base[href]")?.getAttribute("href"), url.href) ?? url.href;
}

/** Makes the URLs of links and images absolute, and removes those that are of no use to a model. */
export function makeLinksAbsolute(root: Element, base: string): void {
  for (const element of select(root, "a[href], img[src]")) {
    const attribute = element.nodeName === "A" ? "href" : "src";
    const url = absolute(element.getAttribute(attribute), base);
    if (url) element.setAttribute(attribute, url);
    else element.removeAttribute(attribute);
  }
}

/** Returns `undefined` for `javascript:` URLs, which cannot be fetched, and `data:` URLs, which would fill the model's context. */
function absolute(reference: string | null | undefined, base: string): string | undefined {
  if (typeof reference !== "string" || !URL.canParse(reference, base)) return undefined;
  const { href } = new URL(reference, base);
  return /^(?:javascript|vbscript|data|blob):/.test(href) ? undefined : href;
}
