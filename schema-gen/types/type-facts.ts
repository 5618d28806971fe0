import { ts } from "../compiler.js";

const NOTHING = ts.TypeFlags.Undefined | ts.TypeFlags.Void | ts.TypeFlags.Never;
const PRIMITIVE =
  ts.TypeFlags.StringLike |
  ts.TypeFlags.NumberLike |
  ts.TypeFlags.BigIntLike |
  ts.TypeFlags.BooleanLike |
  ts.TypeFlags.ESSymbolLike |
  ts.TypeFlags.Null;

/** The members of a union, or the type alone. */
export function membersOf(type: ts.Type): readonly ts.Type[] {
  return type.isUnion() ? type.types : [type];
}

/** The parts of an intersection, or the type alone. */
export function partsOf(type: ts.Type): readonly ts.Type[] {
  return type.isIntersection() ? type.types : [type];
}

/** The members of a type, without `undefined`, `void` and `never`. */
export function definedMembers(type: ts.Type): ts.Type[] {
  return membersOf(type).filter((member) => !(member.flags & NOTHING));
}

/** Whether `undefined` is one of the type's members. */
export function admitsUndefined(type: ts.Type): boolean {
  return membersOf(type).some((member) => member.flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Void));
}

/** Whether a type other than a union is a primitive, branded or not. */
export function isPrimitive(type: ts.Type): boolean {
  return partsOf(type).some((part) => part.flags & PRIMITIVE);
}

/** Whether a type is `any` or `unknown`. */
export function isAnyOrUnknown(type: ts.Type): boolean {
  return (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) !== 0;
}

/** The union of `types`. The checker has this method, but does not publish it. */
export function unionType(checker: ts.TypeChecker, types: ts.Type[]): ts.Type {
  return (checker as ts.TypeChecker & { getUnionType(types: ts.Type[]): ts.Type }).getUnionType(types);
}

/** Whether values of a type can be called or constructed. */
export function isCallable(type: ts.Type): boolean {
  return type.getCallSignatures().length > 0 || type.getConstructSignatures().length > 0;
}

/** Whether an object type has one of `flags`. */
export function hasObjectFlag(type: ts.Type, flags: ts.ObjectFlags): boolean {
  return (type.flags & ts.TypeFlags.Object) !== 0 && ((type as ts.ObjectType).objectFlags & flags) !== 0;
}

/** The value of a string, number or boolean literal type, an enum member included. */
export function literalOf(type: ts.Type): string | number | boolean | undefined {
  if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
  if (!(type.flags & ts.TypeFlags.BooleanLiteral)) return undefined;
  return (type as { intrinsicName?: string }).intrinsicName === "true";
}

/** The canonical instance of a literal type. The checker keeps a second, "fresh" one for expressions. */
export function regular(type: ts.Type): ts.Type {
  return (type as Partial<ts.FreshableType>).regularType ?? type;
}

/** Whether this is the checker's error type, which behaves like `any` but is a different object. */
export function isErrorType(type: ts.Type): boolean {
  const name = (type as { intrinsicName?: string }).intrinsicName;
  return (type.flags & ts.TypeFlags.Any) !== 0 && (name === "error" || name === "unresolved");
}

/** Whether a property's key is a symbol. */
export function hasSymbolKey(property: ts.Symbol): boolean {
  return (property.escapedName as string).startsWith("__@");
}

/** The symbol that a name stands for, through imports and re-exports. */
export function symbolAt(name: ts.Node, checker: ts.TypeChecker): ts.Symbol | undefined {
  const symbol = checker.getSymbolAtLocation(name);
  return symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

/** Whether a file belongs to a dependency, so that the user cannot fix it. */
export function isDependency(source: ts.SourceFile): boolean {
  return source.fileName.includes("/node_modules/");
}

const ids = new WeakMap<object, number>();
let lastId = 0;

/** A unique number for an object, for use in cache keys. It differs between runs, so it must never reach the output. */
export function idOf(value: object): number {
  let id = ids.get(value);
  if (id === undefined) ids.set(value, (id = ++lastId));
  return id;
}

/** A property's name before a mapped type renamed it, which the checker keeps but does not publish. */
export function keyBeforeMapping(property: ts.Symbol): string {
  const key = (property as { links?: { keyType?: ts.Type } }).links?.keyType;
  return key?.isStringLiteral() ? key.value : property.name;
}
