import type { ts } from "../../compiler.js";
import { docsOf, type Doc, type Tag } from "./doc.js";
import { withoutLinks } from "./parse-comment.js";

/** The description in a class's doc comment, with its `@description`, `@remarks` and `@deprecated`. */
export function descriptionOf(node: ts.Node): string {
  const [doc] = docsOf(node);
  return doc ? describe(doc.description, doc.tags) : "";
}

/** A comment's text, followed by a paragraph for each tag that adds to it. */
export function describe(text: string, tags: Doc["tags"]): string {
  return paragraphs([text, ...tags.map(paragraphOf)]);
}

/** Joins the texts that are not empty with blank lines. */
export function paragraphs(texts: readonly unknown[]): string {
  return texts.filter(Boolean).join("\n\n");
}

/** The sentence that tells a model about `@deprecated`. */
export function deprecation(tag: Tag): string {
  return tag.text ? `Deprecated: ${withoutLinks(tag.text)}` : "Deprecated.";
}

function paragraphOf(tag: Tag): string {
  if (tag.name === "deprecated") return deprecation(tag);
  return /^(?:description|summary|remarks)$/.test(tag.name) ? withoutLinks(tag.text) : "";
}
