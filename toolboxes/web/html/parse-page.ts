// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- ambient modules cannot be imported
/// <reference path="./untyped-modules.d.ts" />
import domino from "@mixmark-io/domino";

const HIDDEN_ELEMENTS = "script, noscript, style, template, svg, canvas, iframe, select, dialog, [hidden]";
const MAX_NODES = 250_000;

/** Parses HTML as a browser would, and drops what a reader does not see. No script runs. */
export function parsePage(html: string): Document {
  const parser = domino.createIncrementalHTMLParser();
  parser.end(html);
  // HTML reopens unclosed formatting tags in every paragraph, so a small page can make millions of nodes.
  if (parser.process(() => parser.document()._nextnid > MAX_NODES)) throw new RangeError("Too many nodes");
  const document = parser.document();
  for (const element of select(document, HIDDEN_ELEMENTS)) element.remove();
  return document;
}

/** The elements that match, as an array: domino's own lists are live, and not iterable. */
export function select(root: ParentNode, selector: string): Element[] {
  return Array.from(root.querySelectorAll(selector));
}
