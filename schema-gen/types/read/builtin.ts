import { ts } from "../../compiler.js";
import type { TypeSyntax } from "../origins/origin.js";
import { argumentOrigins } from "../origins/projections.js";
import {
  CustomType,
  objectOf,
  StringType,
  UnionType,
  withKeywords,
  type SchemaNode,
} from "../schema/model.js";
import { definedMembers, hasObjectFlag, partsOf } from "../type-facts.js";
import { readArray } from "./list.js";
import { within, type Place, type ReadContext } from "./read-context.js";
import { constraintsOf } from "./string-pattern.js";

const CONVERTED = /^(?:Date|URL|Uint8Array|(?:Readonly)?(?:Set|Map))$/;
const BINARY =
  /^(?:Buffer|Blob|File|DataView|(?:SharedType)?ArrayBuffer|(?:Big)?(?:Int|Uint|Float)\d+(?:Clamped)?Array)$/;

/** The name of a built-in class that is converted or holds bytes. A user's class of the same name does not count. */
export function builtinName(checker: ts.TypeChecker, type: ts.Type): string | undefined {
  const symbol = type.getSymbol();
  if (!symbol || !(CONVERTED.test(symbol.name) || BINARY.test(symbol.name))) return undefined;
  const isGlobal = checker.resolveName(symbol.name, undefined, ts.SymbolFlags.Type, false) === symbol;
  const isPlatform = (node: ts.Node) => {
    const source = node.getSourceFile();
    return source.isDeclarationFile && (isGlobal || source.fileName.includes("/@types/node/"));
  };
  return symbol.declarations?.some(isPlatform) ? symbol.name : undefined;
}

/**
 * The built-in class behind a mapped type such as `Readonly<Date>` or `DeepPartial<Date>`, if a real instance fits
 * the mapped type. Any other type is returned unchanged.
 */
export function unmapped(checker: ts.TypeChecker, type: ts.Type): ts.Type {
  if (!hasObjectFlag(type, ts.ObjectFlags.Mapped)) return type;
  // `modifiersType` is a private field of the checker, which is filled in when the members are resolved.
  const { length } = type.getProperties();
  const mapped = (type as { modifiersType?: ts.Type }).modifiersType;
  const source = mapped && unmapped(checker, mapped);
  if (!source || !builtinName(checker, source) || source.getProperties().length !== length) return type;
  return checker.isTypeAssignableTo(source, type) ? source : type;
}

/** Reads a type that `builtinName` knows. */
export function readBuiltin(
  context: ReadContext,
  type: ts.Type,
  origin: TypeSyntax,
  place: Place,
): SchemaNode {
  const { name } = type.symbol;
  const text = (keywords: object) => withKeywords(new StringType(), { ...keywords });
  if (name === "Date") {
    if (context.output) return text({ format: "date-time" });
    return new UnionType(["date-time", "date"].map((format) => text({ format, $convert: "date" })));
  }
  // A serialized URL may have characters, such as `|`, that the `uri` format refuses.
  if (name === "URL") return text(context.output ? {} : { format: "uri", $convert: "url" });
  if (name === "Uint8Array" || name === "Buffer") {
    const checks = { format: "byte", $convert: name === "Buffer" ? "buffer" : "bytes" };
    return text({ contentEncoding: "base64", ...(!context.output && checks) });
  }
  if (BINARY.test(name)) {
    const remedy =
      "Take a `Uint8Array` or a `Buffer`, which is sent as base64, or a `number[]`, and convert it in the method.";
    return context.refuse(place, `is of the type \`${name}\`, which has no JSON form`, remedy, "unsendable");
  }
  const unknown = context.checker.getUnknownType();
  const [first = unknown, second = unknown] = context.checker.getTypeArguments(type as ts.TypeReference);
  const originsAt = (index: number) => argumentOrigins([origin], (each) => /(?:Set|Map)$/.test(each), index);
  if (name.endsWith("Set")) {
    const list = readArray(context, first, originsAt(0), place);
    return context.output ? list : withKeywords(list, { uniqueItems: true, $convert: "set" });
  }
  const keys = definedMembers(first);
  if (!keys.every((key) => partsOf(key).some(({ flags }) => flags & ts.TypeFlags.StringLike))) {
    const cause = "is a `Map` whose keys are not strings, as those of a JSON object are";
    return context.refuse(place, cause, "Use string keys, or an array of pairs.", "unsendable");
  }
  const values = context.read(second, originsAt(1), within(place, "[key]"));
  const object = objectOf([], values);
  if (context.output) return object;
  return withKeywords(withKeyNames(context, object, first, originsAt(0), place), { $convert: "map" });
}

/** Adds `propertyNames` to `object`, so that each name must fit the type `key` or be one of `others`. */
export function withKeyNames(
  context: ReadContext,
  object: SchemaNode,
  key: ts.Type,
  origins: TypeSyntax[] | undefined,
  place: Place,
  others: string[] = [],
): SchemaNode {
  const isFree = partsOf(key).some(({ flags }) => flags & ts.TypeFlags.String);
  if (isFree && constraintsOf(origins ?? []).length === 0) return object;
  const names = context.read(key, origins, place);
  return new CustomType((format) => ({
    ...format(object),
    propertyNames: others.length > 0 ? { anyOf: [{ enum: others }, format(names)] } : format(names),
  }));
}
