import { ts } from "../../compiler.js";
import { hasObjectFlag, isPrimitive, literalOf, partsOf } from "../type-facts.js";
import type { Place } from "./read-context.js";

/** A name for `$defs`, such as `Tree_string`. It need not be unique. */
export function nameOf(checker: ts.TypeChecker, type: ts.Type, depth = 2): string {
  const name = (type.aliasSymbol ?? type.getSymbol())?.name;
  const named = partsOf(type).findLast((part) => part !== type && part.getSymbol());
  if (name === undefined && named) return nameOf(checker, named, depth);
  if (name === undefined) {
    const simple = !type.isUnionOrIntersection() && isPrimitive(type) && literalOf(type) === undefined;
    return simple ? checker.typeToString(type).replace(/\W+/g, "") : depth === 2 ? "Value" : "";
  }
  const isReference = hasObjectFlag(type, ts.ObjectFlags.Reference) && !type.aliasSymbol;
  const given = isReference ? checker.getTypeArguments(type as ts.TypeReference) : type.aliasTypeArguments;
  const parts = depth > 0 ? (given ?? []).map((argument) => nameOf(checker, argument, depth - 1)) : [];
  const own = name.startsWith("__") ? (depth === 2 ? "Item" : "") : name.replace(/\W/g, "_");
  return [own, ...parts].filter(Boolean).join("_");
}

/** A name for a repeated type in `$defs`. An anonymous type is named after the property that first has it. */
export function labelOf(name: string | undefined, { path }: Place): string {
  if (name !== undefined && name !== "Item" && name !== "Value") return name;
  return /\.(\w+)[^.]*$/.exec(path)?.[1] ?? "Value";
}
