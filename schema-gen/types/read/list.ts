import { ts } from "../../compiler.js";
import type { Origin } from "../origins/origin.js";
import { elementOrigins } from "../origins/projections.js";
import { ArrayType, Custom, NullType, type Model } from "../schema/model.js";
import { admitsUndefined, definedMembers, hasObjectFlag } from "../type-facts.js";
import { within, type Place, type Reading } from "./reading.js";
import { unionOf } from "./union.js";

/** The array or tuple that a type is, or that an interface extends without adding to it. */
export function listOf(checker: ts.TypeChecker, type: ts.Type): ts.TypeReference | undefined {
  if (checker.isArrayType(type) || checker.isTupleType(type)) return type as ts.TypeReference;
  if (!hasObjectFlag(type, ts.ObjectFlags.Interface)) return undefined;
  const [base] = type.getBaseTypes() ?? [];
  return base?.getProperties().length === type.getProperties().length ? listOf(checker, base) : undefined;
}

/** Reads an array or a tuple. */
export function readList(reading: Reading, type: ts.TypeReference, origin: Origin, place: Place): Model {
  const { checker, tracer } = reading;
  const elements = checker.getTypeArguments(type);
  if (!checker.isTupleType(type)) {
    return readArray(
      reading,
      elements[0] ?? checker.getUnknownType(),
      elementOrigins(tracer, [origin]),
      place,
    );
  }
  const { elementFlags, minLength, fixedLength } = (type as ts.TupleTypeReference).target;
  if (elementFlags.length > fixedLength + 1) {
    const cause = "is a tuple with elements after its rest element, which JSON Schema cannot describe";
    return reading.refuse(place, cause, "Move the rest element to the end, or use an object.");
  }
  const models = elements.slice(0, elementFlags.length).map((element, index) => {
    const variadic = (elementFlags[index] ?? 0) & ts.ElementFlags.Variadic;
    const origins = variadic ? undefined : elementOrigins(tracer, [origin], index);
    return readElement(reading, element, origins, within(place, `[${index}]`));
  });
  const rest = models[fixedLength];
  return new Custom((format) => ({
    type: "array",
    ...(fixedLength > 0 && { prefixItems: models.slice(0, fixedLength).map(format) }),
    ...(rest && { items: format(rest) }),
    ...(minLength > 0 && { minItems: minLength }),
    ...(!rest && { maxItems: fixedLength }),
  }));
}

/** The model of an array of `element`. */
export function readArray(
  reading: Reading,
  element: ts.Type,
  origins: Origin[] | undefined,
  place: Place,
): Model {
  if (definedMembers(element).length > 0 || (reading.output && admitsUndefined(element))) {
    return new ArrayType(readElement(reading, element, origins, within(place, "[]")));
  }
  if (!place.inferred || reading.output) return new Custom(() => ({ type: "array", maxItems: 0 }));
  return reading.refuse(
    place,
    "is a list with no type for its elements",
    "Write its type, such as `string[]`.",
  );
}

/** In a result, JSON writes an element that is `undefined` as `null`. */
function readElement(reading: Reading, type: ts.Type, origins: Origin[] | undefined, place: Place): Model {
  const model = reading.read(type, origins, place);
  return reading.output && admitsUndefined(type) ? unionOf([model, new NullType()]) : model;
}
