import { ts } from "../../compiler.js";
import { constrains, type Doc } from "../docs/doc.js";
import { definedMembers, isPrimitive, membersOf, partsOf, regular } from "../type-facts.js";
import { lostIn } from "./lost.js";
import { lostAmong, NO_SCOPE, sharedDocs, type Leaf, type TypeSyntax } from "./origin.js";
import { elementOrigins, propertyOrigins } from "./projections.js";
import { sortTypes } from "./stable-order.js";
import type { TraceContext } from "./trace-context.js";

/** How many of the tracer's steps one union may take to tell its members apart. */
const MAX_COMPARISON_WORK = 100_000;

/** One member of a resolved type, and one way in which it was written. */
export interface Choice {
  readonly type: ts.Type;
  readonly origin: TypeSyntax;
}

/**
 * Pairs each member of a type with its origins, in the order of the source. `Email | Uuid` is one member with two
 * origins. Members that the syntax does not show come last, sorted.
 */
export function matchOrigins(
  tracer: TraceContext,
  members: readonly ts.Type[],
  origins: TypeSyntax[],
): Choice[] {
  const exact = new Map<ts.Type, TypeSyntax[]>();
  for (const origin of origins) {
    for (const member of origin.type ? membersOf(origin.type).map(regular) : []) {
      exact.set(member, [...(exact.get(member) ?? []), origin]);
    }
  }
  const ranks = new Map(origins.map((origin, index) => [origin, index]));
  const shared = sharedDocs(origins.map(({ docs }) => docs));
  const lost = lostAmong(origins);
  const limit = tracer.work + MAX_COMPARISON_WORK;
  const ranked: [number, Choice][] = [];
  for (const type of sortTypes(tracer.checker, members)) {
    const found = firstBranch(exact.get(regular(type)) ?? closest(tracer, type, origins, limit));
    for (const origin of found) {
      ranked.push([ranks.get(origin) ?? 0, { type, origin: complete(tracer, type, origin) }]);
    }
    if (found.length === 0) {
      ranked.push([
        origins.length,
        { type, origin: complete(tracer, type, { leaves: [], docs: shared, lost }) },
      ]);
    }
  }
  const own = new Set(members.map(regular));
  const constrained = ranked.filter(([, { origin }]) => origin.docs.slice(shared.length).some(constrains));
  for (const [type, [origin]] of constrained.length > 0 ? exact : []) {
    // The checker reduces `Email | "none"` to `string`. The literal is put back, since `Email`'s tags may refuse it.
    if (own.has(type) || !origin || origin.guessed || !isPrimitive(type)) continue;
    const covered = constrained.some(([, choice]) => tracer.checker.isTypeAssignableTo(type, choice.type));
    if (covered) ranked.push([ranks.get(origin) ?? 0, { type, origin }]);
  }
  return ranked.sort(([left], [right]) => left - right).map(([, choice]) => choice);
}

/** Only one branch of a conditional type is real. Keeps the first, and marks tags as lost if the branches differ. */
function firstBranch(found: TypeSyntax[]): TypeSyntax[] {
  const [first, ...others] = found.filter(({ guessed }) => guessed);
  if (!first || others.length === 0) return found;
  const rivals = [first, ...others];
  const everywhere = (doc: Doc) => rivals.every(({ docs }) => docs.some(({ node }) => node === doc.node));
  const disputed = rivals.flatMap(({ docs }) => docs).find((doc) => constrains(doc) && !everywhere(doc));
  return [...found.filter(({ guessed }) => !guessed), disputed ? { ...first, lost: disputed } : first];
}

/** The origins that match the most parts of `type`. This is for generics, where an origin has no resolved type. */
function closest(tracer: TraceContext, type: ts.Type, origins: TypeSyntax[], limit: number): TypeSyntax[] {
  const parts = partsOf(type);
  tracer.charge(origins.length * parts.length);
  const scores = origins.map(
    ({ leaves }) => parts.filter((part) => leaves.some((leaf) => shows(tracer, leaf, part))).length,
  );
  const best = Math.max(1, ...scores);
  const found = origins.filter((_, index) => scores[index] === best);
  if (found.length < 2) return found;
  // Several instances of one generic, such as the members of `Partial<A | B>`, are told apart by their contents.
  const fitting = found.filter((origin) => agrees(tracer, [origin], type, 3, limit));
  if (tracer.work > limit) return [lostIn(tracer, found)];
  return fitting.length > 0 ? fitting : found.slice(0, 1);
}

/** Whether `origins` are consistent with `type`, compared down to `depth` until the tracer's work is at `limit`. */
function agrees(
  tracer: TraceContext,
  origins: TypeSyntax[] | undefined,
  type: ts.Type,
  depth: number,
  limit: number,
): boolean {
  const { checker } = tracer;
  const fits = (origin: TypeSyntax, member: ts.Type): boolean => {
    if (origin.type) return membersOf(origin.type).map(regular).includes(regular(member));
    if (depth === 0 || tracer.work > limit || origin.leaves.length === 0 || isPrimitive(member)) return true;
    if (checker.isArrayType(member) || checker.isTupleType(member)) {
      const elements = checker.getTypeArguments(member as ts.TypeReference);
      return elements.every((each, i) =>
        agrees(tracer, elementOrigins(tracer, [origin], i), each, depth - 1, limit),
      );
    }
    return member.getProperties().every((property) => {
      const held = propertyOrigins(tracer, [origin], property.name);
      return agrees(tracer, held, checker.getTypeOfSymbol(property), depth - 1, limit);
    });
  };
  return definedMembers(type).every((member) => origins?.some((origin) => fits(origin, member)));
}

function shows({ checker }: TraceContext, { node, type }: Leaf, part: ts.Type): boolean {
  if (type && membersOf(type).some((member) => partsOf(regular(member)).includes(regular(part)))) return true;
  const list = checker.isArrayType(part) || checker.isTupleType(part);
  if (type && ts.isTypeNode(node)) return false;
  if (ts.isTemplateLiteralTypeNode(node)) return (part.flags & ts.TypeFlags.TemplateLiteral) !== 0;
  if (ts.isArrayTypeNode(node) || ts.isTupleTypeNode(node) || ts.isArrayLiteralExpression(node)) return list;
  if (list && (ts.isMappedTypeNode(node) || ts.isFunctionLike(node))) return true;
  return part.getSymbol()?.declarations?.some((declaration) => declaration === node) ?? false;
}

/** If the syntax could not be followed to a named type, falls back on that type's own declaration. */
function complete(tracer: TraceContext, type: ts.Type, origin: TypeSyntax): TypeSyntax {
  const followed = origin.leaves.some(({ node }) => !ts.isCallOrNewExpression(node));
  if (followed || isPrimitive(type)) return origin;
  const symbol = type.aliasSymbol && !type.aliasTypeArguments ? type.aliasSymbol : type.getSymbol();
  const [declared, ...others] = tracer.traceSymbol(symbol, [], NO_SCOPE);
  if (!declared || others.length > 0) return origin;
  const docs = declared.docs.filter((doc) => !origin.docs.some(({ node }) => node === doc.node));
  // Its type arguments are not known, and must not fall back on their defaults.
  const leaves = declared.leaves.map((leaf) =>
    symbol === type.aliasSymbol ? leaf : { ...leaf, scope: NO_SCOPE },
  );
  return { ...origin, leaves, docs: [...origin.docs, ...docs] };
}
