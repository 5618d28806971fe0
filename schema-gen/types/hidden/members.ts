import { ts } from "../../compiler.js";
import {
  baseTypes,
  implementedTypes,
  mappedNode,
  mappedSource,
  omittedKeys,
  spreadSources,
} from "../derived-types.js";
import { definedMembers, hasSymbolKey, keyBeforeMapping, membersOf, symbolAt } from "../type-facts.js";
import { hasHidingTag, isForGroupsOnly, isNonPublic, isUnselected, transformerCalls } from "./marks.js";

/**
 * Why a member is hidden. `unexposed` is for a class with `@Exclude()`, `grouped` for `@Expose({ groups })`, and
 * `unselected` for what an ORM or an API hides unless it is asked for.
 */
export type Reason =
  "non-public" | "tagged" | "excluded" | "unexposed" | "grouped" | "unselected" | "left-out";

/** What an object type hides. */
export interface HiddenMembers {
  /** By name. It also has members that the type has lost but its values still have, as a `Partial<T>` has `T`'s. */
  readonly members: ReadonlyMap<string, { reason: Reason; symbol?: ts.Symbol }>;
  /** True if all that the type does not declare is hidden too. */
  readonly closed: boolean;
}

const NONE: HiddenMembers = { members: new Map(), closed: false };
const cache = new WeakMap<ts.Type, HiddenMembers>();

/** The members that a type explicitly hides, itself or through the types that it is derived from. */
export function hiddenMembers(checker: ts.TypeChecker, type: ts.Type): HiddenMembers {
  const known = cache.get(type);
  if (known) return known;
  // A value may spread itself, as in `all = { ...all, more }`.
  cache.set(type, NONE);
  const hidden = collect(checker, type);
  cache.set(type, hidden);
  return hidden;
}

/** The properties of a type that are not hidden. Methods are left out. */
export function visibleProperties(checker: ts.TypeChecker, type: ts.Type): ts.Symbol[] {
  const { members } = hiddenMembers(checker, type);
  return dataProperties(type).filter((property) => !members.has(property.name) && !isNonPublic(property));
}

/**
 * The visible properties, and those that values of the type have although the checker has dropped them: `Omit` keeps
 * no named property beside an index signature, and only the common ones of a union. A name may occur twice.
 */
export function reachableProperties(checker: ts.TypeChecker, type: ts.Type): ts.Symbol[] {
  const own = visibleProperties(checker, type);
  const { members } = hiddenMembers(checker, type);
  const source = mappedSource(type);
  const sources = source ? membersOf(source) : type.isIntersection() ? type.types : baseTypes(type);
  const names = new Set(own.map(({ name }) => name));
  const dropped = sources
    .flatMap((each) => reachableProperties(checker, each))
    .filter(({ name }) => !names.has(name) && !members.has(name));
  return [...own, ...dropped];
}

function collect(checker: ts.TypeChecker, type: ts.Type): HiddenMembers {
  const sources = sourcesOf(checker, type).map((source) => hiddenMembers(checker, source));
  const members = new Map(sources.flatMap((source) => [...source.members]));
  const closed = sources.some((source) => source.closed);
  if (type.isUnion() || type.flags & ts.TypeFlags.TypeParameter) return { members, closed };

  const isClass = (type.getSymbol()?.flags ?? 0) & ts.SymbolFlags.Class;
  const excludesAll = isClass !== 0 && transformerCalls(checker, type.getSymbol(), "Exclude").length > 0;
  for (const property of dataProperties(type)) {
    const reason = reasonFor(checker, type, property, excludesAll);
    const inherited = members.get(property.name);
    if (reason === "unselected" && isPicked(checker, type, property, inherited !== undefined))
      members.delete(property.name);
    else if (reason) members.set(property.name, { reason, symbol: property });
    // `Omit<T, "a"> & { a?: never }` does not bring `a` back.
    else if (inherited && definedMembers(checker.getTypeOfSymbol(property)).length > 0) {
      const isSame = property.declarations?.some((node) => inherited.symbol?.declarations?.includes(node));
      // A subclass that declares a property again keeps its base's decorators and doc comment.
      const isKept = isClass && ["excluded", "tagged", "unselected"].includes(inherited.reason);
      if (inherited.reason === "left-out" || !(isSame || isKept)) members.delete(property.name);
    }
  }
  const source = mappedSource(type);
  for (const name of source ? leftOut(checker, type, source) : []) members.set(name, { reason: "left-out" });
  const picksFromRecord = source?.getStringIndexType() !== undefined;
  return { members, closed: excludesAll || ((closed || picksFromRecord) && !type.getStringIndexType()) };
}

function sourcesOf(checker: ts.TypeChecker, type: ts.Type): readonly ts.Type[] {
  if (type.isUnionOrIntersection()) return type.types;
  const source = type.flags & ts.TypeFlags.TypeParameter ? type.getConstraint() : mappedSource(type);
  return source ? [source] : [...baseTypes(type), ...spreadSources(checker, type)];
}

function reasonFor(
  checker: ts.TypeChecker,
  owner: ts.Type,
  property: ts.Symbol,
  excludesAll: boolean,
): Reason | undefined {
  const implemented = implementedTypes(checker, owner).flatMap(
    (type) => type.getProperty(property.name) ?? [],
  );
  if ([property, ...implemented].some(hasHidingTag)) return "tagged";
  if (transformerCalls(checker, property, "Exclude").length > 0) return "excluded";
  if (isNonPublic(property)) return "non-public";
  if (isForGroupsOnly(checker, property)) return "grouped";
  if (excludesAll && !isExposed(checker, owner, property.name)) return "unexposed";
  return isUnselected(checker, property) ? "unselected" : undefined;
}

/** Whether a type names an unselected property in a `Pick`, or has it from a type that does. */
function isPicked(
  checker: ts.TypeChecker,
  type: ts.Type,
  property: ts.Symbol,
  isHiddenBySource: boolean,
): boolean {
  if (isHiddenBySource) return isPickOfNames(checker, type.aliasSymbol);
  const isOwn = property.declarations?.some(({ parent }) =>
    type.getSymbol()?.declarations?.some((node) => node === parent || node === parent.parent),
  );
  return !isOwn && sourcesOf(checker, type).some((source) => source.getProperty(property.name));
}

/** Whether a type has a property from a `Pick` that names it. */
export function picksByName(checker: ts.TypeChecker, type: ts.Type, name: string): boolean {
  return (
    type.getProperty(name) !== undefined &&
    (isPickOfNames(checker, type.aliasSymbol) ||
      sourcesOf(checker, type).some((source) => picksByName(checker, source, name)))
  );
}

/** `Omit` is a `Pick` too, but of keys that are computed. */
function isPickOfNames(checker: ts.TypeChecker, alias: ts.Symbol | undefined): boolean {
  if (alias?.name === "Pick") return true;
  const node = alias?.declarations?.find(ts.isTypeAliasDeclaration)?.type;
  if (!node || !ts.isTypeReferenceNode(node)) return false;
  const isComputed = (each: ts.TypeNode): boolean =>
    ts.isTypeOperatorNode(each) || (ts.isTypeReferenceNode(each) && each.typeArguments !== undefined);
  return (
    !node.typeArguments?.slice(1).some(isComputed) && isPickOfNames(checker, symbolAt(node.typeName, checker))
  );
}

function isExposed(checker: ts.TypeChecker, type: ts.Type, name: string): boolean {
  return (
    transformerCalls(checker, type.getProperty(name), "Expose").length > 0 ||
    baseTypes(type).some((base) => isExposed(checker, base, name))
  );
}

/** The properties of `source` that the mapped type `type` drops. */
function leftOut(checker: ts.TypeChecker, type: ts.Type, source: ts.Type): string[] {
  const omitted = omittedKeys(checker, type);
  if (omitted) return omitted;
  // The checker folds named keys into `string`, so their absence says nothing.
  if (type.getStringIndexType() && !mappedNode(type)?.nameType) return [];
  const kept = new Set(
    type.getProperties().flatMap((property) => [property.name, keyBeforeMapping(property)]),
  );
  return membersOf(source)
    .flatMap((member) => dataProperties(member))
    .filter((property) => !kept.has(property.name) && !isNonPublic(property))
    .map(({ name }) => name);
}

/** The properties that JSON could hold: no symbols or `#private` fields, and only methods with a decorator. */
function dataProperties(type: ts.Type): ts.Symbol[] {
  const isMethod = (node: ts.Node) =>
    (ts.isMethodDeclaration(node) && !ts.getDecorators(node)) || ts.isMethodSignature(node);
  return type
    .getProperties()
    .filter((property) => !hasSymbolKey(property) && !property.declarations?.some(isMethod))
    .filter(({ escapedName }) => !(escapedName as string).startsWith("__#"));
}
