import { ts } from "../../compiler.js";
import { decoratorCalls, optionOf } from "../hidden/marks.js";
import { hiddenMembers } from "../hidden/members.js";
import type { TypeSyntax } from "../origins/origin.js";
import { signatureOrigins } from "../origins/projections.js";
import { ownExportName } from "../own-export.js";
import { isDigits, jsonSignature, listedMembers } from "../result/listed-members.js";
import { awaited } from "../result-types.js";
import { objectOf, StringType, UnknownType, type SchemaNode } from "../schema/model.js";
import { isStreamOrBody } from "../stream-types.js";
import {
  admitsUndefined,
  definedMembers,
  isAnyOrUnknown,
  isCallable,
  partsOf,
  unionType,
} from "../type-facts.js";
import { isBraces } from "./object.js";
import { isOptional, namedProperties, readProperty } from "./properties.js";
import { within, type Place, type ReadContext } from "./read-context.js";
import { ReadAborted } from "./refusals.js";

/** Reads the JSON form of an object type: what `toJSON` returns, or else an open object of its listed members. */
export function readResultObject(
  context: ReadContext,
  type: ts.Type,
  origin: TypeSyntax,
  place: Place,
): SchemaNode {
  const { checker, tracer } = context;
  if (isOwnResult(checker, type)) throw new ReadAborted();
  const hidden = hiddenMembers(checker, type).members;
  if (isDigits(checker, type)) return new StringType();
  if (type.getProperty("toJSON")) {
    const result = jsonSignature(checker, type)?.getReturnType();
    if (!result || admitsUndefined(result) || result === type) throw new ReadAborted();
    // What `Omit` leaves out is removed from this result too, so its type no longer describes it.
    const isLeftOut = ({ name }: ts.Symbol) => hidden.get(name)?.reason === "left-out";
    const isAltered = definedMembers(result).some((member) => member.getProperties().some(isLeftOut));
    return isAltered ? new UnknownType(false) : context.read(result, undefined, place);
  }
  // A date, a string or an array also fits these types, and is not a JSON object.
  const isLoose = (part: ts.Type) => part.flags & ts.TypeFlags.NonPrimitive || isBraces(checker, part);
  const isArrayLike = type.getProperties().length === 1 && type.getProperty("length") !== undefined;
  if (isArrayLike || partsOf(type).every(isLoose)) return new UnknownType(false);
  if (isPlatformObject(context, type) || isStreamOrBody(checker, type)) throw new ReadAborted();

  const isHiddenByInstance = ({ name }: ts.Symbol) =>
    context.instanceClasses(type).some((each) => hiddenMembers(checker, each).members.has(name));
  const listed = new Map(listedMembers(checker, type).map((member) => [member.symbol, member]));
  const properties = namedProperties(context, type, origin).flatMap((property) => {
    const member = listed.get(property);
    if (!member || member.isGrouped) return [];
    const column = columnFacts(checker, property);
    const value = column.isRelation ? awaited(checker, member.type) : member.type;
    const mayBeAbsent =
      isAnyOrUnknown(value) ||
      member.isPicked ||
      member.transformedBy !== undefined ||
      column.isRelation ||
      definedMembers(value).some(isCallable) ||
      isDeclaredOnly(property) ||
      isHiddenByInstance(property);
    const data = definedMembers(value).some(isCallable) ? checker.getUnknownType() : value;
    const written = column.isNullable ? unionType(checker, [data, checker.getNullType()]) : data;
    // What a transform makes has no declared type.
    const model = readProperty(
      context,
      property,
      member.transformedBy ? checker.getUnknownType() : written,
      origin,
      place,
    );
    return [
      {
        name: member.renamed ?? property.name,
        model,
        required: !isOptional(property, value) && !mayBeAbsent,
      },
    ];
  });
  const key = checker.getStringType();
  const values = type.getStringIndexType();
  // The index signature may not hold for properties that were left out, or that another part of an intersection adds.
  if (!values || type.isIntersection() || properties.length < type.getProperties().length) {
    return objectOf(properties, true);
  }
  const origins = signatureOrigins(tracer, [origin], key, "value");
  return objectOf(properties, context.read(values, origins, within(place, "[key]")));
}

/** Whether a type is a `ToolResult` or `Content`. The dispatcher unwraps those, so their types do not describe the JSON. */
function isOwnResult(checker: ts.TypeChecker, type: ts.Type): boolean {
  const marks = ["ok", "mimeType"].flatMap((name) => type.getProperty(name) ?? []);
  return marks.some((property) => ownExportName(property, checker) !== undefined);
}

/** Whether a type is an error, a promise or another built-in object whose state is not in enumerable properties. */
function isPlatformObject({ tracer }: ReadContext, type: ts.Type): boolean {
  return type.getProperties().some(({ name, declarations = [] }) => {
    const isBuiltIn = (node: ts.Node) => tracer.program.isSourceFileDefaultLibrary(node.getSourceFile());
    return declarations.some((node) => isBuiltIn(node) && (name === "stack" || ts.isMethodSignature(node)));
  });
}

/** What an ORM's decorators say that the type does not: a relation may not be loaded, and a column may be `null`. */
function columnFacts(checker: ts.TypeChecker, property: ts.Symbol) {
  const calls = decoratorCalls(checker, property);
  const isNamed = (pattern: RegExp) => calls.some(({ expression }) => pattern.test(expression.getText()));
  return {
    isRelation: isNamed(/\b(?:One|Many)To(?:One|Many)$/),
    isNullable:
      isNamed(/\bDeleteDateColumn$/) || calls.some((call) => optionOf(checker, call, "nullable") === true),
  };
}

/** An ORM fills in a `declare` property only if it was loaded. */
function isDeclaredOnly({ declarations = [] }: ts.Symbol): boolean {
  return declarations.some(
    (node) => ts.isPropertyDeclaration(node) && ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Ambient,
  );
}
