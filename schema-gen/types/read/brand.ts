import { ts } from "../../compiler.js";
import {
  definedMembers,
  hasSymbolKey,
  isAnyOrUnknown,
  isCallable,
  isPrimitive,
  partsOf,
} from "../type-facts.js";

const MARKER_NAME = /^[_$~ ]|brand|tag$|opaque|nominal|flavou?r/i;

/**
 * Whether a type is a primitive intersected with real data, as in `number & { id: string }` or `string & string[]`.
 * No value fits it. A brand, such as `string & { __brand: "Id" }`, only marks the primitive.
 */
export function isImpossiblePrimitive(checker: ts.TypeChecker, type: ts.Type): boolean {
  const primitive = partsOf(type).find(isPrimitive);
  if (!primitive) return false;
  const isData = (property: ts.Symbol) =>
    !isMarker(checker, property) && !checker.getApparentType(primitive).getProperty(property.name);
  return partsOf(type)
    .filter(
      (part) =>
        !isPrimitive(part) && !checker.isTypeAssignableTo(primitive, part) && !isPhantom(checker, part),
    )
    .some((part) => isCallable(part) || part.getProperties().some(isData) || isRecord(part));
}

/** A marker is optional or private, has a name that says so, or has a type with at most one value. */
function isMarker(checker: ts.TypeChecker, property: ts.Symbol): boolean {
  const { flags, name, valueDeclaration } = property;
  const modifiers = valueDeclaration ? ts.getCombinedModifierFlags(valueDeclaration) : 0;
  if (flags & ts.SymbolFlags.Optional || modifiers & ts.ModifierFlags.NonPublicAccessibilityModifier)
    return true;
  if (hasSymbolKey(property) || name.startsWith("#") || MARKER_NAME.test(name)) return true;
  const [value, ...others] = definedMembers(checker.getTypeOfSymbol(property));
  if (!value) return true;
  const isUnit = (value.flags & (ts.TypeFlags.Unit | ts.TypeFlags.ESSymbolLike)) !== 0;
  return others.length === 0 && (isUnit || isAnyOrUnknown(value));
}

/** An inline type with one property that is `readonly` or generic, as in `type Id<T> = string & { entity: T }`. */
function isPhantom(checker: ts.TypeChecker, type: ts.Type): boolean {
  const literal = type.getSymbol()?.declarations?.find(ts.isTypeLiteralNode);
  const [member, ...others] = literal?.members ?? [];
  if (!literal || !member || others.length > 0 || !ts.isPropertySignature(member)) return false;
  const isReadonly = ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Readonly;
  const isGeneric = checker.getTypeAtLocation(member).flags & ts.TypeFlags.TypeParameter;
  return ts.isIntersectionTypeNode(literal.parent) && (isReadonly | isGeneric) !== 0;
}

function isRecord(type: ts.Type): boolean {
  const values = type.getStringIndexType();
  return values !== undefined && definedMembers(values).length > 0;
}
