import { ts } from "../../compiler.js";
import type { Doc } from "../docs/doc.js";
import { idOf } from "../type-facts.js";
import type { Leaf, TypeSyntax } from "./origin.js";
import type { TraceContext } from "./trace-context.js";

// Type arguments can be recursive, as in `type Json = Record<string, Json>`.
const MAX_DEPTH = 6;

const cache = new WeakMap<Leaf, [string, Doc][][]>();

/** The comments on `origins` and on their type arguments and elements, each with its path. */
export function docsWithin(
  tracer: TraceContext,
  origins: readonly TypeSyntax[],
  depth = MAX_DEPTH,
): [string, Doc][] {
  const found = origins.flatMap(({ docs, leaves, lost }, index) =>
    [
      ...(lost ? [...docs, lost] : docs).map((doc): [string, Doc] => ["", doc]),
      ...leaves.flatMap((leaf) => below(tracer, leaf, depth)),
    ].map(([way, doc]): [string, Doc] => [`${index}${way}`, doc]),
  );
  // One path for each comment and level is enough, and keeps recursive unions from growing exponentially.
  const seen = new Set<string>();
  return found.filter(([way, doc]) => {
    const key = `${way.split("/").length}:${way.split("/", 2)[1]}:${idOf(doc.node)}`;
    return !seen.has(key) && seen.add(key);
  });
}

/** A cache key that tells `Box<Int>` from `Box<number>`, which are the same type to the checker. */
export function fingerprint(tracer: TraceContext, origin: TypeSyntax): string {
  return docsWithin(tracer, [origin])
    .map(([way, doc]) => `${way}=${idOf(doc.node)}`)
    .join();
}

function below(tracer: TraceContext, leaf: Leaf, depth: number): [string, Doc][] {
  if (depth === 0) return [];
  const levels = cache.get(leaf) ?? [];
  cache.set(leaf, levels);
  return (levels[depth] ??= held(tracer, leaf).flatMap((origins, index) =>
    docsWithin(tracer, origins, depth - 1).map(([way, doc]): [string, Doc] => [`/${index}.${way}`, doc]),
  ));
}

function held(tracer: TraceContext, { node, scope }: Leaf): TypeSyntax[][] {
  if (ts.isArrayTypeNode(node)) return [tracer.trace(node.elementType, scope)];
  if (ts.isTemplateLiteralTypeNode(node))
    return node.templateSpans.map(({ type }) => tracer.trace(type, scope));
  if (ts.isTupleTypeNode(node)) {
    return node.elements.map((element) =>
      tracer.trace(ts.isRestTypeNode(element) ? element.type : element, scope),
    );
  }
  if (ts.isFunctionLike(node)) {
    return node.parameters.map((each) => tracer.traceDocumented(each, scope));
  }
  const generic = ts.isTypeLiteralNode(node) || ts.isMappedTypeNode(node) || ts.isInterfaceDeclaration(node);
  return generic || ts.isClassLike(node) ? [...scope.values()].map((origins) => origins()) : [];
}
