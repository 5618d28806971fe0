import { ts } from "../../compiler.js";
import { constrains, docsOf, type Doc } from "../docs/doc.js";
import { isPrimitive } from "../type-facts.js";
import type { TypeSyntax } from "./origin.js";

/**
 * Sorts the doc comments inside a union into those on the whole union and those on each member. A comment before
 * the first member is also before the union, so it has to be given to one of the two.
 */
export function unionDocs(node: ts.UnionTypeNode): { whole: Doc[]; members: Doc[][] } {
  const bars =
    node
      .getChildren()[0]
      ?.getChildren()
      .filter(({ kind }) => kind === ts.SyntaxKind.BarToken) ?? [];
  // A comment at the very start of the parent node belongs to the parent.
  const first = node.pos === node.parent.pos ? [] : docsOf(node);
  const others = node.types.slice(1).map((member) => {
    const bar = bars.find(({ end }) => end === member.pos);
    return bar ? docsOf(bar) : [];
  });
  const hasOthers =
    others.flat().length > 0 || node.types.slice(1).some((member) => docsOf(member).length > 0);
  // A declaration has its own place for a comment on the whole. A tuple's element or a type argument has none.
  const isDeclared =
    ts.isTypeAliasDeclaration(node.parent) ||
    ts.isPropertySignature(node.parent) ||
    ts.isPropertyDeclaration(node.parent) ||
    ts.isParameter(node.parent);
  const isFirstMembers = hasOthers || (isDeclared && !first.some(constrains));
  return { whole: isFirstMembers ? [] : first, members: [isFirstMembers ? first : [], ...others] };
}

/**
 * `Auth & (Text | Blocks)` is a union whose members all start with `Auth`, but the comment on `Auth` does not describe
 * it. This drops the prose of such parts from the parts of an intersection, and keeps their tags.
 */
export function withoutPartDescriptions(parts: TypeSyntax[][]): TypeSyntax[][] {
  const isUnion = (part: TypeSyntax[]) => part.length > 1;
  const hasPrimitive = parts.flat().some(({ type }) => type && isPrimitive(type));
  if (hasPrimitive || !parts.some(isUnion)) return parts;
  const silenced = (origin: TypeSyntax) => ({
    ...origin,
    docs: origin.docs.map((doc) => ({ ...doc, description: "" })),
  });
  return parts.map((part) => (isUnion(part) ? part : part.map(silenced)));
}
