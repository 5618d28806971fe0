import type { UnionMember } from "../../../src/arguments/hide-plan.js";
import { ts } from "../../compiler.js";
import { admitsUndefined, definedMembers, literalOf } from "../type-facts.js";
import { className } from "./instance-classes.js";
import { isNonPublic } from "./marks.js";
import { visibleProperties } from "./members.js";

/** What tells the values of `type` from those of the other members of a union at run time. */
export function describeUnionMember(checker: ts.TypeChecker, type: ts.Type): Omit<UnionMember, "rule"> {
  const properties = visibleProperties(checker, type)
    .map((symbol) => ({ name: symbol.name, symbol, type: checker.getTypeOfSymbol(symbol) }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const required: string[] = [];
  const optional: string[] = [];
  const literals: [string, (string | number | boolean)[]][] = [];
  for (const { name, symbol, type } of properties) {
    (symbol.flags & ts.SymbolFlags.Optional || admitsUndefined(type) ? optional : required).push(name);
    const values = definedMembers(type).map(literalOf);
    const isBoolean = values.includes(true) && values.includes(false);
    if (values.length > 0 && !isBoolean && values.every((value) => value !== undefined)) {
      literals.push([name, values.sort()]);
    }
  }
  const name = className(type);
  return {
    ...(name !== undefined && { class: name }),
    ...(type.getProperties().some(isNonPublic) && { nominal: true }),
    ...(literals.length > 0 && { literals: Object.fromEntries(literals) }),
    ...(required.length > 0 && { required }),
    ...(optional.length > 0 && { optional }),
  };
}
