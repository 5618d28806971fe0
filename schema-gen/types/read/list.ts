import { ts } from "../../compiler.js";
import type { TypeSyntax } from "../origins/origin.js";
import { elementOrigins } from "../origins/projections.js";
import { ArrayType, CustomType, NullType, withKeywords, type SchemaNode } from "../schema/model.js";
import { admitsUndefined, definedMembers, hasObjectFlag } from "../type-facts.js";
import { within, type Place, type ReadContext } from "./read-context.js";
import { unionOf } from "./union.js";

/** `type` as an array or tuple, if it is one. An interface that extends one counts if it adds no property but `0`. */
export function listOf(checker: ts.TypeChecker, type: ts.Type): ts.TypeReference | undefined {
  if (checker.isArrayType(type) || checker.isTupleType(type)) return type as ts.TypeReference;
  const declared = hasObjectFlag(type, ts.ObjectFlags.Reference) ? (type as ts.TypeReference).target : type;
  if (!hasObjectFlag(declared, ts.ObjectFlags.Interface)) return undefined;
  const [base] = declared.getBaseTypes() ?? [];
  const list = base && listOf(checker, base);
  if (!list) return undefined;
  const added = type.getProperties().filter(({ name, escapedName }) => {
    const isInherited = base.getProperties().some((each) => each.escapedName === escapedName);
    return !isInherited && !(name === "0" && demandsFirst(checker, type, type));
  });
  if (added.length > 0) return undefined;
  // The base type of a generic interface is not instantiated, so the element type is read from the interface itself.
  if (!checker.isTupleType(list)) return type as ts.TypeReference;
  return declared === type ? list : undefined;
}

/** Whether `type` requires a first element, as the non-empty list `T[] & { 0: T }` does. */
export function demandsFirst(checker: ts.TypeChecker, type: ts.Type, list: ts.Type): boolean {
  const first = checker.isTupleType(list) ? undefined : type.getProperty("0");
  return first !== undefined && checker.getTypeOfSymbol(first) === list.getNumberIndexType();
}

/** Reads an array or tuple from `listOf`. `whole` is the intersection that it is a part of, if any. */
export function readList(
  context: ReadContext,
  type: ts.TypeReference,
  whole: ts.Type,
  origin: TypeSyntax,
  place: Place,
): SchemaNode {
  const { checker, tracer } = context;
  if (!checker.isTupleType(type)) {
    const element = type.getNumberIndexType() ?? checker.getUnknownType();
    const array = readArray(context, element, elementOrigins(tracer, [origin]), place);
    return demandsFirst(checker, whole, type) ? withKeywords(array, { minItems: 1 }) : array;
  }
  const elements = checker.getTypeArguments(type);
  const { elementFlags, minLength, fixedLength } = (type as ts.TupleTypeReference).target;
  if (elementFlags.length > fixedLength + 1) {
    const cause = "is a tuple with elements after its rest element, which JSON Schema cannot describe";
    return context.refuse(place, cause, "Move the rest element to the end, or use an object.");
  }
  const models = elements.slice(0, elementFlags.length).map((element, index) => {
    const variadic = (elementFlags[index] ?? 0) & ts.ElementFlags.Variadic;
    const origins = variadic ? undefined : elementOrigins(tracer, [origin], index);
    return readElement(context, element, origins, within(place, `[${index}]`));
  });
  const rest = models[fixedLength];
  return new CustomType((format) => ({
    type: "array",
    ...(fixedLength > 0 && { prefixItems: models.slice(0, fixedLength).map(format) }),
    ...(rest && { items: format(rest) }),
    ...(minLength > 0 && { minItems: minLength }),
    ...(!rest && { maxItems: fixedLength }),
  }));
}

/** The model of an array of `element`. */
export function readArray(
  context: ReadContext,
  element: ts.Type,
  origins: TypeSyntax[] | undefined,
  place: Place,
): SchemaNode {
  if (definedMembers(element).length > 0 || (context.output && admitsUndefined(element))) {
    return new ArrayType(readElement(context, element, origins, within(place, "[]")));
  }
  if (!place.inferred || context.output) return new CustomType(() => ({ type: "array", maxItems: 0 }));
  return context.refuse(
    place,
    "is a list with no type for its elements",
    "Write its type, such as `string[]`.",
  );
}

/** In a result, JSON writes an element that is `undefined` as `null`. */
function readElement(
  context: ReadContext,
  type: ts.Type,
  origins: TypeSyntax[] | undefined,
  place: Place,
): SchemaNode {
  const model = context.read(type, origins, place);
  return context.output && admitsUndefined(type) ? unionOf([model, new NullType()]) : model;
}
