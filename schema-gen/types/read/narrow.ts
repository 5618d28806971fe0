import { ts } from "../../compiler.js";
import { definedMembers, isPrimitive, unionType } from "../type-facts.js";

/**
 * The effective type of a property of an intersection. In `{ a: X } & Record<string, Y>` the checker gives `a` the
 * type `X`, but a value must fit `Y` too. Returns `undefined` if no value fits both, or if no type describes those.
 */
export function narrowedBySignatures(
  checker: ts.TypeChecker,
  owner: ts.Type,
  property: ts.Symbol,
): ts.Type | undefined {
  const type = checker.getTypeOfSymbol(property);
  if (!owner.isIntersection() || definedMembers(type).length === 0) return type;
  const { name } = property;
  const covers = (key: ts.Type) =>
    checker.isTypeAssignableTo(checker.getStringLiteralType(name), key) ||
    ((key.flags & ts.TypeFlags.Number) !== 0 && String(Number(name)) === name);
  return (
    owner.types
      .filter((part) => !part.getProperty(name))
      .flatMap((part) => checker.getIndexInfosOfType(part))
      // `Record<string, never>` is an idiom for "no other properties", so it does not narrow the named ones.
      .filter((info) => covers(info.keyType) && definedMembers(info.type).length > 0)
      .reduce<ts.Type | undefined>((own, info) => own && common(checker, own, info.type), type)
  );
}

function common(checker: ts.TypeChecker, left: ts.Type, right: ts.Type): ts.Type | undefined {
  const own = definedMembers(left);
  const misfits = own.filter((member) => !checker.isTypeAssignableTo(member, right));
  if (misfits.length === 0) return left;
  const kept = own.filter((member) => !misfits.includes(member));
  for (const misfit of misfits) {
    for (const other of definedMembers(right)) {
      if (checker.isTypeAssignableTo(other, misfit)) kept.push(other);
      else if (!areDisjoint(misfit, other)) return undefined;
    }
  }
  return kept.length > 0 ? unionType(checker, kept) : undefined;
}

/** For two types of which neither is assignable to the other. Two objects or two string patterns may still overlap. */
function areDisjoint(left: ts.Type, right: ts.Type): boolean {
  const isPattern = ({ flags }: ts.Type) =>
    flags & (ts.TypeFlags.TemplateLiteral | ts.TypeFlags.StringMapping);
  return (isPrimitive(left) || isPrimitive(right)) && !(isPattern(left) && isPattern(right));
}
