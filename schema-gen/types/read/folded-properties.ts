// `keyof T` is just `string | number` if `T` has an index signature, so the checker turns `Omit<T, K>` into a record
// with no named properties. That is never what its author meant, so the properties are taken from `T` again.
import { ts } from "../../compiler.js";
import { baseTypes, keepsValues, mappedNode, mappedSource, omittedKeys } from "../derived-types.js";
import { sortProperties } from "../origins/stable-order.js";
import { hasSymbolKey } from "../type-facts.js";

/** A property that the checker folded into an index signature. */
export interface FoldedProperty {
  readonly symbol: ts.Symbol;
  /** Set if `Partial` or `Required` was applied after `Omit`. */
  readonly optional?: boolean;
}

/** The named properties that `type` lost to `Omit`, in the order of the source. */
export function foldedProperties(checker: ts.TypeChecker, type: ts.Type): FoldedProperty[] {
  if (!type.getStringIndexType()) return [];
  const byName = new Map(candidates(checker, type).map((property) => [property.symbol.name, property]));
  return [...byName.values()].filter(({ symbol }) => !type.getProperty(symbol.name) && !hasSymbolKey(symbol));
}

/** Whether a mapped type such as `DeepPartial` changes the types of folded properties, which then cannot be restored. */
export function losesFoldedProperties(checker: ts.TypeChecker, type: ts.Type): boolean {
  if (!type.getStringIndexType()) return false;
  const source = mappedSource(type);
  if (source && !keepsValues(type) && foldedProperties(checker, source).length > 0) return true;
  const sources = source ? [source] : type.isIntersection() ? type.types : baseTypes(type);
  return sources.some((each) => losesFoldedProperties(checker, each));
}

function candidates(checker: ts.TypeChecker, type: ts.Type): FoldedProperty[] {
  const source = mappedSource(type);
  if (!source) {
    return (type.isIntersection() ? type.types : baseTypes(type)).flatMap((each) =>
      foldedProperties(checker, each),
    );
  }
  const omitted = omittedKeys(checker, type);
  if (omitted) {
    const named = sortProperties(source, () => []).map((symbol) => ({ symbol }));
    return [...foldedProperties(checker, source), ...named].filter(
      ({ symbol }) => !omitted.includes(symbol.name),
    );
  }
  if (!keepsValues(type)) return [];
  const modifier = mappedNode(type)?.questionToken;
  const change = modifier && { optional: modifier.kind !== ts.SyntaxKind.MinusToken };
  return foldedProperties(checker, source).map((property) => ({ ...property, ...change }));
}
