// Finds the origins for each `infer` in a conditional type. A "pattern" is the type after `extends`.
import { ts } from "../../compiler.js";
import { symbolAt } from "../type-facts.js";
import { basesOf, isRest, referenceName, type TypeSyntax } from "./origin.js";
import {
  argumentOrigins,
  elementOrigins,
  inherited,
  keyOrigins,
  propertyOrigins,
  valueOrigins,
} from "./projections.js";
import { isBareSignature, signaturePairs, type PatternPair } from "./signatures.js";
import type { TraceContext } from "./trace-context.js";

// A named pattern may be recursive, as `Tree<infer T>` is.
const MAX_DEPTH = 4;

type Inferred = [ts.InferTypeNode, TypeSyntax[]][] | "unsupported";

/** A piece of a pattern. Inside a named one, such as `Box<infer V>`, type parameters stand for its arguments. */
interface Pattern {
  readonly node: ts.Node;
  readonly given: ReadonlyMap<ts.Symbol | undefined, Pattern>;
  /** The named patterns that enclose it. */
  readonly within: readonly ts.Symbol[];
}

/** The `infer` types in a node. */
export function infersIn(node: ts.Node): ts.InferTypeNode[] {
  const found = ts.isInferTypeNode(node) ? [node] : [];
  ts.forEachChild(node, (child) => void found.push(...infersIn(child)));
  return found;
}

/** Matches a pattern against origins. An `infer` that finds nothing is left out. */
export function infer(tracer: TraceContext, node: ts.Node, origins: TypeSyntax[]): Inferred {
  return match(tracer, { node, given: new Map(), within: [] }, origins);
}

/** The name of a member, without the quotes that it may have. */
export function memberName({ name }: ts.TypeElement): string {
  return name && "text" in name ? name.text : "";
}

function match(tracer: TraceContext, pattern: Pattern, origins: TypeSyntax[] | undefined): Inferred {
  const { node, given } = pattern;
  if (!origins || !hasInfer(tracer, pattern)) return [];
  if (ts.isInferTypeNode(node)) return [[node, origins]];
  const argument = given.get(tracer.parameterOf(node));
  if (argument) return match(tracer, argument, origins);
  const name = referenceName(node);
  const symbol = name && symbolAt(name, tracer.checker);
  if (symbol) return matchNamed(tracer, pattern, symbol, origins);
  return matchAll(tracer, pattern, childPairs(tracer, pattern, origins));
}

function matchAll(tracer: TraceContext, outer: Pattern, pairs: PatternPair[] | undefined): Inferred {
  const results = pairs?.map(([node, held]) => (node ? match(tracer, { ...outer, node }, held) : []));
  return results?.every((result) => result !== "unsupported") ? results.flat() : "unsupported";
}

function hasInfer(tracer: TraceContext, { node, given }: Pattern): boolean {
  const holds = (each: ts.Node): boolean =>
    ts.isInferTypeNode(each) ||
    (given.size > 0 && given.has(tracer.parameterOf(each))) ||
    (ts.forEachChild(each, holds) ?? false);
  return holds(node);
}

function childPairs(tracer: TraceContext, outer: Pattern, origins: TypeSyntax[]): PatternPair[] | undefined {
  const { node: pattern } = outer;
  if (ts.isParenthesizedTypeNode(pattern) || ts.isTypeOperatorNode(pattern)) return [[pattern.type, origins]];
  if (ts.isOptionalTypeNode(pattern) || ts.isNamedTupleMember(pattern)) return [[pattern.type, origins]];
  if (ts.isTypePredicateNode(pattern)) return [[pattern.type, origins]];
  if (ts.isArrayTypeNode(pattern)) return [[pattern.elementType, elementOrigins(tracer, lists(origins))]];
  if (ts.isIntersectionTypeNode(pattern)) return pattern.types.map((part) => [part, origins]);
  if (ts.isTupleTypeNode(pattern)) {
    const rest = pattern.elements.findIndex(isRest);
    if (rest >= 0 && pattern.elements.slice(rest).some((node) => hasInfer(tracer, { ...outer, node })))
      return undefined;
    return pattern.elements.map((element, index) => [element, elementOrigins(tracer, origins, index)]);
  }
  if (ts.isTypeLiteralNode(pattern)) return memberPairs(tracer, pattern.members, origins);
  return ts.isFunctionLike(pattern) ? signaturePairs(tracer, pattern, origins) : undefined;
}

function memberPairs(
  tracer: TraceContext,
  members: readonly ts.TypeElement[],
  origins: TypeSyntax[],
): PatternPair[] {
  return members.map((member) => {
    if (isBareSignature(member)) return [member, origins];
    if (ts.isIndexSignatureDeclaration(member)) return [member.type, valueOrigins(tracer, origins)];
    const held = propertyOrigins(tracer, origins, memberName(member));
    return [ts.isPropertySignature(member) ? member.type : member, held];
  });
}

/** Matches a pattern such as `Box<infer V>`: by type arguments if the checked type is a `Box` too, else by members. */
function matchNamed(
  tracer: TraceContext,
  pattern: Pattern,
  symbol: ts.Symbol,
  origins: TypeSyntax[],
): Inferred {
  const given = (pattern.node as ts.NodeWithTypeArguments).typeArguments ?? [];
  const declarations = symbol.declarations ?? [];
  const isPlatform = declarations.some((each) => tracer.isPlatform(each));
  const pairs = given.map((node, index): PatternPair => [
    node,
    argumentOf(tracer, symbol, isPlatform, origins, index),
  ]);
  const alias = declarations.find(ts.isTypeAliasDeclaration);
  const isNamed = pairs.some(([, held]) => held) || (isPlatform && !alias);
  if (isNamed) return matchAll(tracer, pattern, pairs);
  if (pattern.within.includes(symbol)) return [];
  if (pattern.within.length >= MAX_DEPTH) return "unsupported";

  const bodies = declarations.filter(ts.isInterfaceDeclaration);
  const parameters = (alias ?? bodies[0])?.typeParameters ?? [];
  const entries = parameters.flatMap(({ name }, index): [ts.Symbol | undefined, Pattern][] => {
    const node = given[index];
    const argument = node && { ...pattern, node };
    return argument && hasInfer(tracer, argument)
      ? [[tracer.checker.getSymbolAtLocation(name), argument]]
      : [];
  });
  const inner = { node: pattern.node, given: new Map(entries), within: [...pattern.within, symbol] };
  if (alias) return matchAll(tracer, inner, [[alias.type, origins]]);
  const members = bodies.flatMap((body) => body.members);
  const isMissing = (member: ts.TypeElement) =>
    !member.questionToken &&
    memberName(member) !== "" &&
    !propertyOrigins(tracer, origins, memberName(member));
  if (members.some(isMissing)) return [];
  const bases = bodies.flatMap(basesOf).map((base): PatternPair => [base, origins]);
  return matchAll(tracer, inner, [...memberPairs(tracer, members, origins), ...bases]);
}

/** The origins of the type argument at `index`, if `origins` are an instance of the generic type `symbol`. */
function argumentOf(
  tracer: TraceContext,
  symbol: ts.Symbol,
  isPlatform: boolean,
  origins: TypeSyntax[],
  index: number,
): TypeSyntax[] | undefined {
  const family = (name: string) => (isPlatform ? name.replace(/^Readonly|Like$/g, "") : name);
  const wanted = family(symbol.name);
  if (isPlatform && wanted === "Record") {
    return index === 0 ? keyOrigins(tracer, origins) : valueOrigins(tracer, origins);
  }
  const isIterable = isPlatform && wanted === "Iterable";
  const elements = isIterable || (isPlatform && wanted === "Array");
  const accepted = (name: string) => family(name) === wanted || (isIterable && family(name) === "Set");
  const named = (from: TypeSyntax[]): TypeSyntax[] | undefined => {
    const bases = from.flatMap(({ leaves }) => leaves).flatMap((leaf) => inherited(tracer, leaf));
    return argumentOrigins(from, accepted, index) ?? (bases.length > 0 ? named(bases) : undefined);
  };
  return (elements ? elementOrigins(tracer, lists(origins)) : undefined) ?? named(origins);
}

/** Drops mapped types and functions, which `elementOrigins` would take for lists. */
function lists(origins: TypeSyntax[]): TypeSyntax[] {
  return origins.filter(({ leaves }) =>
    leaves.some(({ node }) => !ts.isMappedTypeNode(node) && !ts.isFunctionLike(node)),
  );
}
