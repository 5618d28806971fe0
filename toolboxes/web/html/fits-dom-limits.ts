import { Parser } from "htmlparser2";

const MAX_DEPTH = 200;
const MAX_ELEMENTS = 60_000;
const CHUNK = 4096;

/** Whether a page is small and shallow enough to build a DOM for. It takes linear time to tell. */
export function fitsDomLimits(html: string): boolean {
  let depth = 0;
  let deepest = 0;
  let elements = 0;
  const parser = new Parser({
    onopentagname() {
      elements++;
      deepest = Math.max(deepest, ++depth);
    },
    onclosetag: () => depth--,
  });
  // In chunks so as to stop early: this parser, too, slows down with depth.
  for (let at = 0; at < html.length; at += CHUNK) {
    parser.write(html.slice(at, at + CHUNK));
    if (deepest > MAX_DEPTH || elements > MAX_ELEMENTS) return false;
  }
  return true;
}
