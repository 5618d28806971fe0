import type { UnionMember } from "../../../src/arguments/result-plan.js";
import { ts } from "../../compiler.js";
import { isNonPublic } from "../hidden/marks.js";
import { admitsUndefined, definedMembers, literalOf } from "../type-facts.js";
import { isGenericSpread, listedMembers } from "./listed-members.js";

/** What tells the values of `type` from those of the other members of a union at run time, apart from their class. */
export function describeUnionMember(checker: ts.TypeChecker, type: ts.Type): Omit<UnionMember, "rule"> {
  const members = listedMembers(checker, type).filter(
    ({ symbol }) => type.getProperty(symbol.name) === symbol,
  );
  const required: string[] = [];
  const literals: [string, (string | number | boolean)[]][] = [];
  for (const { symbol, type: value, isLazy } of members.sort((a, b) =>
    a.symbol.name < b.symbol.name ? -1 : 1,
  )) {
    if (!(symbol.flags & ts.SymbolFlags.Optional || admitsUndefined(value) || isLazy))
      required.push(symbol.name);
    const values = definedMembers(value).map(literalOf);
    const isBoolean = values.includes(true) && values.includes(false);
    if (!isBoolean && values.every((each) => each !== undefined)) literals.push([symbol.name, values.sort()]);
  }
  return {
    required,
    ...(type.getProperties().some(isNonPublic) && !isGenericSpread(checker, type) && { nominal: true }),
    ...(literals.length > 0 && { literals: Object.fromEntries(literals) }),
  };
}
