import { ts } from "../../compiler.js";
import { builtinName } from "../read/builtin.js";
import { definedMembers, hasObjectFlag, isAnyOrUnknown } from "../type-facts.js";
import type { DtoNote } from "./check-code.js";
import { optionsOf, valueOf } from "./decorator-arguments.js";
import { findRule, type DtoProperty } from "./dto-property.js";

/** The per-property options that `toolcrib/class-validator` needs to build a DTO. `isDerived` is for a type that is no class. */
export function propertyPlan(
  properties: readonly DtoProperty[],
  isDerived: boolean,
  checker: ts.TypeChecker,
): Partial<DtoNote> {
  const namesOf = (keep: (property: DtoProperty) => unknown) =>
    properties.filter(keep).map(({ symbol }) => symbol.name);
  const byName = <T>(find: (property: DtoProperty) => T | undefined) =>
    Object.fromEntries(
      properties.flatMap((each) =>
        [find(each)].flatMap((value) => (value ? [[each.symbol.name, value] as const] : [])),
      ),
    );
  const plan = {
    transformed: namesOf((each) => mayParseText(each, checker)),
    // A compiled class may have initialisers that its declaration does not show.
    unset: namesOf((each) => each.isPartial && (isDerived || (each.initializer ?? isCompiled(each)))),
    exposedAs: byName((each) => {
      const name = valueOf(optionsOf(findRule(each, "Expose")?.args[0], checker)?.get("name"), checker);
      return typeof name === "string" ? name : undefined;
    }),
    records: byName((each) => typedRecordDepth(each, checker)),
  };
  return Object.fromEntries(Object.entries(plan).filter(([, value]) => Object.keys(value).length > 0));
}

/** Whether a property may have a transform, and holds a boolean, a list or an object, which a query string has as text. */
export function mayParseText(property: DtoProperty, checker: ts.TypeChecker): boolean {
  const isSpelled = (type: ts.Type) =>
    type.flags &
    (ts.TypeFlags.BooleanLike | ts.TypeFlags.Object | ts.TypeFlags.NonPrimitive | ts.TypeFlags.Intersection)
      ? builtinName(checker, type) !== "Date"
      : isAnyOrUnknown(type);
  const mayTransform = findRule(property, "Transform") !== undefined || isCompiled(property);
  return mayTransform && definedMembers(checker.getTypeOfSymbol(property.symbol)).some(isSpelled);
}

function isCompiled({ symbol: { declarations = [] } }: DtoProperty): boolean {
  return declarations.some((each) => each.getSourceFile().isDeclarationFile);
}

/** How many records or maps lie between a property and the class that its `@Type` names. */
function typedRecordDepth(property: DtoProperty, checker: ts.TypeChecker): number {
  const [getter] = findRule(property, "Type")?.args ?? [];
  const named =
    getter && checker.getTypeAtLocation(getter).getCallSignatures()[0]?.getReturnType().getSymbol();
  // A transform is written for the value as it is sent.
  if (!named || !(named.flags & ts.SymbolFlags.Class) || findRule(property, "Transform")) return 0;

  const seen = new Set<ts.Type>();
  function depthOf(whole: ts.Type | undefined): number {
    const type = whole && checker.getNonNullableType(whole);
    if (!type || seen.has(type) || (type.getSymbol()?.flags ?? 0) & ts.SymbolFlags.Class) return 0;
    seen.add(type);
    const name = builtinName(checker, type) ?? "";
    if (checker.isArrayType(type) || /(?:Set|Map)$/.test(name)) {
      const inner = depthOf(checker.getTypeArguments(type as ts.TypeReference).at(-1));
      return name.endsWith("Map") ? inner + 1 : inner;
    }
    // The properties of `Record<"en" | "nb", T>` have no declaration, unlike those of `Partial<Dto>`.
    const [first] = type.getProperties();
    const isKeyed =
      first && hasObjectFlag(type, ts.ObjectFlags.Mapped) && !first.declarations?.some(ts.isClassElement);
    const values = isKeyed
      ? checker.getTypeOfSymbol(first)
      : (type.getStringIndexType() ?? type.getNumberIndexType());
    return values && !checker.isTupleType(type) && type.flags & ts.TypeFlags.Object ? depthOf(values) + 1 : 0;
  }
  return depthOf(checker.getTypeOfSymbol(property.symbol));
}
