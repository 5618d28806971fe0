// The checker's order of union members, and so of mapped properties, depends on which files it checked first.
import { basename } from "node:path";
import { cached } from "../../../src/json/cached.js";
import { ts } from "../../compiler.js";
import { hasObjectFlag, literalOf, partsOf } from "../type-facts.js";

type Key = (string | number)[];

/** The depths at which two types are compared, until they differ. */
const DEPTHS = [1, 2, 3, 4];
const outlines = new WeakMap<ts.Type, string[]>();

/** Sorts types by kind, value and position in the source, so that the order is the same in every run. */
export function sortTypes(checker: ts.TypeChecker, types: readonly ts.Type[]): readonly ts.Type[] {
  if (types.length < 2) return types;

  const text = (type: ts.Type, depth: number) =>
    (cached(outlines, type, (): string[] => [])[depth] ??= outline(checker, type, depth));
  const compareOutlines = (a: ts.Type, b: ts.Type) =>
    DEPTHS.reduce((order, depth) => order || compare([text(a, depth)], [text(b, depth)]), 0);
  const keyed = types.map((type) => ({ type, key: keyOf(type) }));
  keyed.sort((a, b) => compare(a.key, b.key) || compareOutlines(a.type, b.type));
  return keyed.map(({ type }) => type);
}

/** The properties of a type in the order of the source, inherited ones first. `written` orders a record's keys. */
export function sortProperties(type: ts.Type, written: () => string[]): ts.Symbol[] {
  const ranks = new Map([...new Set(namesOf(type, written))].map((name, index) => [name, index]));
  const rank = ({ name }: ts.Symbol) => ranks.get(name) ?? ranks.size;
  return [...type.getProperties()].sort((a, b) => rank(a) - rank(b) || compare([a.name], [b.name]));
}

function namesOf(type: ts.Type, written: () => string[]): string[] {
  if (type.isIntersection()) return partsOf(type).flatMap((part) => namesOf(part, written));
  const properties = type.getProperties();
  if (!hasObjectFlag(type, ts.ObjectFlags.Mapped) && !(type.symbol?.flags & ts.SymbolFlags.ObjectLiteral)) {
    const declared = hasObjectFlag(type, ts.ObjectFlags.Reference) ? (type as ts.TypeReference).target : type;
    const inherited = (declared.getBaseTypes() ?? []).flatMap((base) => namesOf(base, written));
    return [...inherited, ...properties.map(({ name }) => name)];
  }
  const ranks = new Map(written().map((name, index) => [name, index]));
  return properties
    .map(({ name, declarations }) => ({
      name,
      key: [ranks.get(name) ?? ranks.size, ...placeOf(declarations), name],
    }))
    .sort((a, b) => compare(a.key, b.key))
    .map(({ name }) => name);
}

function keyOf(type: ts.Type): Key {
  const literal = literalOf(type);
  if (type.flags & ts.TypeFlags.EnumLiteral) return [0, ...placeOf(type.symbol.declarations)];
  if (literal !== undefined)
    return [1, typeof literal, typeof literal === "number" ? literal : String(literal)];
  if (type.flags & ts.TypeFlags.Null) return [4];
  const isObject = partsOf(type).every((part) => part.flags & ts.TypeFlags.Object);
  return isObject ? [3, ...partsOf(type).flatMap((part) => placeOf(part.getSymbol()?.declarations))] : [2];
}

function placeOf(declarations: readonly ts.Declaration[] | undefined): Key {
  const [node] = declarations ?? [];
  return node ? [basename(node.getSourceFile().fileName), node.pos] : ["\uffff", 0];
}

/** The shape of a type as text, down to `depth`. Unlike `typeToString`, it sorts what it lists. */
function outline(checker: ts.TypeChecker, type: ts.Type, depth: number): string {
  const inner = (each: ts.Type) => outline(checker, each, depth - 1);
  if (type.isUnionOrIntersection()) {
    return `(${type.types
      .map((each) => outline(checker, each, depth))
      .sort()
      .join()})`;
  }
  if (!(type.flags & ts.TypeFlags.Object))
    return String(
      literalOf(type) ?? (type as { intrinsicName?: string }).intrinsicName ?? checker.typeToString(type),
    );
  if (depth === 0) return "";
  const name = type.getSymbol()?.name ?? "";
  if (hasObjectFlag(type, ts.ObjectFlags.Reference | ts.ObjectFlags.ClassOrInterface)) {
    return `${name}<${checker
      .getTypeArguments(type as ts.TypeReference)
      .map(inner)
      .join()}>`;
  }
  const properties = type
    .getProperties()
    .map((each) => `${each.name}:${inner(checker.getTypeOfSymbol(each))}`);
  const signatures = checker.getIndexInfosOfType(type).map((info) => `[]:${inner(info.type)}`);
  return `{${[...properties, ...signatures].sort().join()}}`;
}

function compare(left: Key, right: Key): number {
  for (const [index, a] of left.entries()) {
    const b = right[index];
    if (b === undefined) return 1;
    if (a !== b) return a < b ? -1 : 1;
  }
  return left.length - right.length;
}
