// The tracer cannot follow every computed type. Where it fails, this finds tags that may have been lost.
import { ts } from "../../compiler.js";
import { docsOf, type Tag } from "../docs/doc.js";
import { CONSTRAINTS, type Kind } from "../docs/tag-names.js";
import { isDependency, symbolAt } from "../type-facts.js";
import { basesOf, referenceName } from "./origin.js";
import type { TraceContext } from "./trace-context.js";

const cache = new WeakMap<TraceContext, WeakMap<ts.Node, Tag[]>>();

/** A constraint tag for values of `kind` that is used by a computed part of one of the `written` types. */
export function tagAtRisk(tracer: TraceContext, written: readonly ts.Node[], kind: Kind): Tag | undefined {
  const known = cache.get(tracer) ?? new WeakMap<ts.Node, Tag[]>();
  cache.set(tracer, known);
  const tags = written.flatMap((node) => {
    if (!known.has(node)) known.set(node, collect(tracer, node));
    return known.get(node) ?? [];
  });
  // Only a tag's first kind counts: `@format` also applies to numbers, but nearly all formats are for strings.
  return tags.find(({ name }) => CONSTRAINTS.get(name)?.[0] === kind);
}

function collect(tracer: TraceContext, root: ts.Node): Tag[] {
  const tags: Tag[] = [];
  const seen = { plain: new Set<ts.Node>(), computed: new Set<ts.Node>() };
  // A work list instead of recursion: the chain of references in a generated client can overflow the stack.
  const pending: [ts.Node, boolean][] = [[root, false]];
  for (const [node, within] of pending) {
    const name = ts.isTypeQueryNode(node) ? node.exprName : referenceName(node);
    const declarations = (name && symbolAt(name, tracer.checker)?.declarations) ?? [];
    const isComputed = within || computes(node, declarations);
    const visited = isComputed ? seen.computed : seen.plain;
    // Members outside any computation are searched when they are read.
    if (visited.has(node) || ts.isBlock(node) || (!isComputed && ts.isTypeLiteralNode(node))) continue;
    visited.add(node);
    if (isComputed) tags.push(...docsOf(node).flatMap((doc) => doc.tags));
    const next = (child: ts.Node) => void pending.push([child, isComputed]);
    if (!isComputed && (ts.isInterfaceDeclaration(node) || ts.isClassLike(node))) basesOf(node).forEach(next);
    else ts.forEachChild(node, next);
    declarations.filter((each) => !tracer.isPlatform(each) && !isLibraryUtility(each)).forEach(next);
  }
  // Nobody could follow the remedy for a library's tags. `Int` is the user's choice.
  const isOwn = ({ name, node }: Tag) => name === "integer" || !isDependency(node.getSourceFile());
  return tags.filter((tag) => CONSTRAINTS.has(tag.name) && isOwn(tag));
}

function computes(node: ts.Node, declarations: readonly ts.Declaration[]): boolean {
  return (
    ts.isConditionalTypeNode(node) ||
    ts.isIndexedAccessTypeNode(node) ||
    ts.isMappedTypeNode(node) ||
    ts.isTypeQueryNode(node) ||
    declarations.some(isGenericAlias)
  );
}

function isGenericAlias(node: ts.Node): boolean {
  return ts.isTypeAliasDeclaration(node) && node.typeParameters !== undefined;
}

function isLibraryUtility(node: ts.Node): boolean {
  return isGenericAlias(node) && isDependency(node.getSourceFile());
}
