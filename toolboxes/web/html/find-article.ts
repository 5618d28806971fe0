import { Readability } from "@mozilla/readability";
import JSDOMParser from "@mozilla/readability/JSDOMParser.js";

const PLAIN_NAME = /^[a-z][a-z\d-]*$/;

/**
 * The title and HTML of the article that Readability finds. As in Firefox, it works on a copy of the page in its
 * own small DOM: on domino's, whose lists of children go stale, it silently loses most of some articles.
 */
export function findArticle(document: Document, base: string): { title: string; html: string } | undefined {
  const copy = new JSDOMParser().parse(toXml(document.documentElement), base);
  // A class names the language of a code block.
  const article = new Readability(copy, { keepClasses: true }).parse();
  return article?.content ? { title: article.title ?? "", html: article.content } : undefined;
}

/** That DOM's parser takes only well-formed XML, and writes to standard output about anything else. */
function toXml(node: Node): string {
  if (node.nodeType === node.TEXT_NODE) return escape(node.nodeValue ?? "");
  if (!isElement(node) || node.localName === "base") return "";
  const name = PLAIN_NAME.test(node.localName) ? node.localName : "span";
  const attributes = Array.from(node.attributes)
    .filter((attribute) => PLAIN_NAME.test(attribute.name))
    .map((attribute) => ` ${attribute.name}="${escape(attribute.value)}"`);
  return `<${name}${attributes.join("")}>${Array.from(node.childNodes, toXml).join("")}</${name}>`;
}

function isElement(node: Node): node is Element {
  return node.nodeType === node.ELEMENT_NODE;
}

function escape(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}
