import { ts } from "../compiler.js";
import { ownClassesOf, type Entry } from "../entry.js";
import type { TextEdit } from "./text-edit.js";

/** A place in the source that needs generated schemas. */
export interface Site {
  readonly entry: Entry;
  /** The call that takes the schemas, or a bare `toolbox`. */
  readonly node: ts.Expression;
  /** The argument that links it now, which may be out of date. */
  readonly link: ts.Expression | undefined;
}

/** A site, and the export that it should be linked to. */
export type NamedSite = Site & { readonly name: string };

/** The edit that passes a site its export of `module`, which is an expression. There is none if it has that already. */
export function linkSite({ node, link, name, entry }: NamedSite, module: string): TextEdit[] {
  const classes = ownClassesOf(entry);
  const text = `${module}.${name}${classes.length > 0 ? `(() => ({ ${classes.join(", ")} }))` : ""}`;
  if (link) return link.getText() === text ? [] : [replaceNode(link, text)];
  if (!ts.isCallExpression(node)) return [{ start: node.end, end: node.end, text: `(${text})` }];
  const { pos } = node.arguments;
  const [first] = node.arguments;
  if (!first) return [{ start: pos, end: pos, text }];
  // Arguments that each have a line keep that layout.
  const gap = /^[ \t]*(\r?\n[ \t]*)/.exec(first.getFullText())?.[1];
  return [{ start: pos, end: pos, text: gap ? `${gap}${text},` : `${text}, ` }];
}

/** The edit that puts `text` in the place of `node`. */
export function replaceNode(node: ts.Node, text: string): TextEdit {
  return { start: node.getStart(), end: node.end, text };
}
