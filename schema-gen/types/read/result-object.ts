import { ts } from "../../compiler.js";
import { decoratorsOf, isNonPublic, optionOf } from "../hidden/marks.js";
import { hiddenMembers } from "../hidden/members.js";
import type { Origin } from "../origins/origin.js";
import { signatureOrigins } from "../origins/projections.js";
import { ownExportName } from "../own-export.js";
import { objectOf, UnknownType, type Model } from "../schema/model.js";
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

/** Reads the JSON form of an object type: what `toJSON` returns, or else an open object of its visible own properties. */
export function readResultObject(context: ReadContext, type: ts.Type, origin: Origin, place: Place): Model {
  const { checker, tracer } = context;
  if (isOwnResult(checker, type)) throw new ReadAborted();
  const hidden = hiddenMembers(checker, type).members;
  const toJSON = type.getProperty("toJSON");
  if (toJSON) {
    const [signature, ...overloads] = checker.getTypeOfSymbol(toJSON).getCallSignatures();
    const result = signature?.getReturnType();
    if (!result || overloads.length > 0 || admitsUndefined(result) || result === type)
      throw new ReadAborted();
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
  const properties = namedProperties(context, type, origin).flatMap((property) => {
    const value = checker.getTypeOfSymbol(property);
    const members = definedMembers(value);
    const isDropped = (member: ts.Type) => isCallable(member) || member.flags & ts.TypeFlags.ESSymbolLike;
    if (members.length === 0 || members.some(isDropped)) return [];
    if (hidden.has(property.name) || isNonPublic(property) || isClassAccessor(property)) return [];
    const column = columnFacts(checker, property);
    const mayBeAbsent =
      isAnyOrUnknown(value) ||
      mayBeAccessor(property) ||
      column.mayBeUnloaded ||
      isHiddenByInstance(property);
    const written = column.isNullable ? unionType(checker, [value, checker.getNullType()]) : value;
    const model = readProperty(context, property, written, origin, place);
    return [{ name: property.name, model, required: !isOptional(property, value) && !mayBeAbsent }];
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

/** A class's accessors are on its prototype, which JSON ignores. */
function isClassAccessor({ declarations = [] }: ts.Symbol): boolean {
  return declarations.some(
    (node) =>
      ts.isClassLike(node.parent) && (ts.isAccessor(node) || ts.isAutoAccessorPropertyDeclaration(node)),
  );
}

/** What an ORM's decorators say that the type does not: a relation may not be loaded, and a column may be `null`. */
function columnFacts(checker: ts.TypeChecker, property: ts.Symbol) {
  const calls = decoratorsOf(property)
    .map(({ expression }) => expression)
    .filter(ts.isCallExpression);
  const isNamed = (pattern: RegExp) => calls.some(({ expression }) => pattern.test(expression.getText()));
  const hasOption = (name: string, value: boolean) =>
    calls.some((call) => optionOf(checker, call, name) === value);
  return {
    mayBeUnloaded: isNamed(/\b(?:One|Many)To(?:One|Many)$/) || hasOption("select", false),
    isNullable: isNamed(/\bDeleteDateColumn$/) || hasOption("nullable", true),
  };
}

/** An abstract or declared class property may be implemented as a getter, which JSON ignores. */
function mayBeAccessor({ declarations = [] }: ts.Symbol): boolean {
  const unsure = ts.ModifierFlags.Ambient | ts.ModifierFlags.Abstract;
  return declarations.some(
    (node) =>
      ts.isAccessor(node) ||
      (ts.isPropertyDeclaration(node) &&
        (node.getSourceFile().isDeclarationFile || ts.getCombinedModifierFlags(node) & unsure)),
  );
}
