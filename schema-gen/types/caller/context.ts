import { ts } from "../../compiler.js";
import { ownExportName } from "../own-export.js";
import { definedMembers, isPrimitive, partsOf } from "../type-facts.js";

const CONTEXT_MEMBERS = ["signal", "callId", "data", "progress"];

/** Whether a type is the platform's `AbortSignal`, or that in a union with `null` or `undefined`. */
export function isSignal(checker: ts.TypeChecker, type: ts.Type): boolean {
  const members = nonNullMembers(checker, type);
  const signal = checker.resolveName("AbortSignal", undefined, ts.SymbolFlags.Type, false);
  const isOwnProperty = (property: ts.Symbol) => signal?.members?.has(property.escapedName);
  // `Readonly<AbortSignal>` has the same members under another symbol.
  const fits = (member: ts.Type) =>
    member.getSymbol() === signal ||
    (member.aliasTypeArguments?.[0]?.getSymbol() === signal && member.getProperties().some(isOwnProperty));
  return signal !== undefined && members.length > 0 && members.every(fits);
}

/** Whether a type is `ToolContext`, a subtype of it, or a selection of its members. */
export function isContext(checker: ts.TypeChecker, type: ts.Type): boolean {
  const members = nonNullMembers(checker, type);
  return members.length > 0 && members.every((member) => isContextObject(checker, member));
}

/** The members that a subtype adds to `ToolContext`. */
export function addedMembers(checker: ts.TypeChecker, type: ts.Type): ts.Symbol[] {
  return nonNullMembers(checker, type)
    .flatMap((member) => member.getProperties())
    .filter((property) => !CONTEXT_MEMBERS.includes(property.name) && !isFromContext(checker, property));
}

function isContextObject(checker: ts.TypeChecker, type: ts.Type): boolean {
  if (partsOf(type).some(isPrimitive)) return false;
  if (type.getProperties().some((property) => isFromContext(checker, property))) return true;
  // A class that implements the interface, or a subtype that declares every member again.
  const signal = type.getProperty("signal");
  const hasAll = CONTEXT_MEMBERS.every((name) => type.getProperty(name));
  return hasAll && signal !== undefined && isSignal(checker, checker.getTypeOfSymbol(signal));
}

function isFromContext(checker: ts.TypeChecker, { declarations = [] }: ts.Symbol): boolean {
  return declarations.some(
    ({ parent }) =>
      ts.isInterfaceDeclaration(parent) &&
      parent.name.text === "ToolContext" &&
      ownExportName(checker.getTypeAtLocation(parent).symbol, checker) !== undefined,
  );
}

/** A type parameter stands for its constraint, as in `<C extends ToolContext>(context: C)`. */
function nonNullMembers(checker: ts.TypeChecker, type: ts.Type): ts.Type[] {
  return definedMembers(type)
    .filter(({ flags }) => !(flags & ts.TypeFlags.Null))
    .map((member) => (member.isTypeParameter() && checker.getBaseConstraintOfType(member)) || member);
}
