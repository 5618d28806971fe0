// Which members of an object type leave. The plan and the output schema are both made from this list.
import { ts } from "../../compiler.js";
import { decoratorCalls, isUnselected, optionOf, transformerCalls } from "../hidden/marks.js";
import { hiddenMembers, picksByName, reachableProperties } from "../hidden/members.js";
import { resolveDecorator } from "../decorators.js";
import { spreadSources } from "../derived-types.js";
import { awaited } from "../result-types.js";
import {
  definedMembers,
  isAnyOrUnknown,
  isCallable,
  isDependency,
  isPrimitive,
  partsOf,
} from "../type-facts.js";

/** A member that may leave. */
export interface ListedMember {
  readonly symbol: ts.Symbol;
  /** The type of its value. For an exposed method, that is what it returns. */
  readonly type: ts.Type;
  /** The name that it leaves under, if that is not its own. */
  readonly renamed: string | undefined;
  /** The class that declares its `@Transform`. */
  readonly transformedBy: ts.ClassLikeDeclaration | undefined;
  readonly isGrouped: boolean;
  readonly isLazy: boolean;
  /** True if it would be hidden, had the type not picked it by name. */
  readonly isPicked: boolean;
  /** True for a class's getter, which is never run. It leaves where a plain object or a `toJSON()` holds its value. */
  readonly isGetter: boolean;
}

/** The data members of an object type, less the hidden ones. A name may occur twice. */
export function listedMembers(checker: ts.TypeChecker, type: ts.Type): ListedMember[] {
  return membersAndGetters(checker, type).filter(({ isGetter }) => !isGetter);
}

/** The listed members, and the getters of the user's own classes. */
export function membersAndGetters(checker: ts.TypeChecker, type: ts.Type): ListedMember[] {
  const grouped = [...hiddenMembers(checker, type).members.values()].flatMap(({ reason, symbol }) =>
    reason === "grouped" && symbol && type.getProperty(symbol.name) ? symbol : [],
  );
  const isDocument = [type, ...spreadSources(checker, type)].some((each) => hasLibraryJson(each));
  return [...reachableProperties(checker, type), ...grouped].flatMap((symbol): ListedMember | [] => {
    const exposes = transformerCalls(checker, symbol, "Expose");
    const isAccessor = exposes.length === 0 && isClassAccessor(symbol);
    const isGetter = isAccessor && !picksByName(checker, type, symbol.name);
    if (isGetter && isLibraryClassMember(symbol)) return [];
    const declared = checker.getTypeOfSymbol(symbol);
    const value = (exposes.length > 0 && declared.getCallSignatures()[0]?.getReturnType()) || declared;
    const members = definedMembers(value);
    const isData = members.some(
      (member) => !isCallable(member) && !(member.flags & ts.TypeFlags.ESSymbolLike),
    );
    if (!isData) return [];
    if (isDocument && isLibraryClassMember(symbol) && !members.every((each) => isValue(checker, each)))
      return [];
    const isTransformed = transformerCalls(checker, symbol, "Transform").some(
      (call) => !optionOf(checker, call, "groups"),
    );
    return {
      symbol,
      type: value,
      renamed: newNameOf(checker, type, symbol),
      transformedBy: isTransformed ? ts.findAncestor(symbol.declarations?.[0], ts.isClassLike) : undefined,
      isGrouped: grouped.includes(symbol),
      isLazy: members.some((member) => awaited(checker, member) !== member),
      isPicked: !isGetter && (isAccessor || isUnselected(checker, symbol)),
      isGetter,
    };
  });
}

/** The signature of a type's `toJSON`, if that says what it returns. An ORM's is generic, or has overloads. */
export function jsonSignature(checker: ts.TypeChecker, type: ts.Type): ts.Signature | undefined {
  const [signature, ...overloads] = jsonSignatures(checker, type);
  return overloads.length > 0 || signature?.typeParameters ? undefined : signature;
}

/** All signatures of a type's `toJSON`. */
export function jsonSignatures(checker: ts.TypeChecker, type: ts.Type): readonly ts.Signature[] {
  const method = isGenericSpread(checker, type) ? undefined : type.getProperty("toJSON");
  return method ? checker.getTypeOfSymbol(method).getNonNullableType().getCallSignatures() : [];
}

/** `{ ...this, more }` has the type `this & { more }`, but is a plain object without the methods of `this`. */
export function isGenericSpread(checker: ts.TypeChecker, type: ts.Type): boolean {
  return type.isIntersection() && type.types.some((part) => spreadSources(checker, part).length > 0);
}

/** Whether a type is a 64-bit integer or a BSON decimal, which is written as its digits. */
export function isDigits(checker: ts.TypeChecker, type: ts.Type): boolean {
  const bsonType = type.getProperty("_bsontype");
  if (bsonType)
    return /^"(?:Long|Decimal128)"$/.test(checker.typeToString(checker.getTypeOfSymbol(bsonType)));
  return ["low", "high", "toNumber"].every((name) =>
    type.getProperty(name)?.declarations?.some((node) => isDependency(node.getSourceFile())),
  );
}

/** The name from `@Expose({ name })` or MikroORM's `serializedName`. MikroORM also writes MongoDB's `_id` as `id`. */
function newNameOf(checker: ts.TypeChecker, owner: ts.Type, symbol: ts.Symbol): string | undefined {
  const calls = decoratorCalls(checker, symbol);
  const isKey = (call: ts.CallExpression): boolean => resolveDecorator(call, checker).name === "PrimaryKey";
  return [
    ...transformerCalls(checker, symbol, "Expose").map((call) => optionOf(checker, call, "name")),
    ...calls.map((call) => optionOf(checker, call, "serializedName")),
    symbol.name === "_id" && !owner.getProperty("id") && calls.some(isKey) && "id",
  ].find((name) => typeof name === "string");
}

/** Whether the values of a type are written as primitives, or may be. */
function isValue(checker: ts.TypeChecker, type: ts.Type): boolean {
  const json = jsonSignature(checker, type)?.getReturnType();
  return isAnyOrUnknown(type) || definedMembers(json ?? type).every(isPrimitive) || isDigits(checker, type);
}

/** An ORM's document lists its connection and its inner store beside its data. */
function hasLibraryJson(type: ts.Type): boolean {
  const hasOne = (each: ts.Type): boolean => {
    const method = each.getProperty("toJSON");
    return (method !== undefined && isLibraryClassMember(method)) || (each.getBaseTypes() ?? []).some(hasOne);
  };
  return partsOf(type).some(hasOne);
}

function isLibraryClassMember({ declarations = [] }: ts.Symbol): boolean {
  return (
    declarations.length > 0 &&
    declarations.every((node) => isDependency(node.getSourceFile()) && ts.isClassLike(node.parent))
  );
}

/** A class's accessors are on its prototype, which JSON ignores. */
function isClassAccessor({ declarations = [] }: ts.Symbol): boolean {
  return declarations.some(
    (node) =>
      ts.isClassLike(node.parent) && (ts.isAccessor(node) || ts.isAutoAccessorPropertyDeclaration(node)),
  );
}
