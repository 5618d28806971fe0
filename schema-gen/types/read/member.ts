import { ts } from "../../compiler.js";
import { detachedProperty } from "../docs/jsdoc-types.js";
import { readInputObject, type InputContext } from "../dto/read-class.js";
import type { TypeSyntax } from "../origins/origin.js";
import { findUnresolvedBase } from "../origins/unresolved.js";
import { documented, UnknownType, type SchemaNode } from "../schema/model.js";
import { hasSymbolKey, isCallable, isErrorType, isPrimitive, partsOf } from "../type-facts.js";
import { builtinName, readBuiltin } from "./builtin.js";
import { demandsFirst, listOf, readList } from "./list.js";
import { readPrimitive } from "./primitive.js";
import type { Place, ReadContext } from "./read-context.js";
import { unresolved, unsendable } from "./refusals.js";
import { readResultObject } from "./result-object.js";
import { TYPIA_TAG, typiaDocs } from "./typia-tags.js";

/** Reads a type that is not a union. */
export function readMember(
  context: ReadContext,
  type: ts.Type,
  origin: TypeSyntax,
  place: Place,
): SchemaNode {
  const model = readUntagged(context, type, origin, place);
  return context.output
    ? model
    : documented(model, typiaDocs(context.checker, type, place.declaration ?? place.root));
}

function readUntagged(context: ReadContext, type: ts.Type, origin: TypeSyntax, place: Place): SchemaNode {
  const { checker } = context;
  const parts = partsOf(type);
  if (isErrorType(type)) return context.refuse(place, ...unresolved());
  if (type.flags & ts.TypeFlags.Any && place.inferred && !context.output) {
    const remedy = "Write its type, or `unknown` if any JSON will do.";
    return context.refuse(place, "has no type, and so is implicitly `any`", remedy);
  }
  if (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return new UnknownType(false);
  const open = parts.find((part) => isOpen(checker, part));
  if (open) {
    const cause = `depends on an unresolved type parameter, in \`${checker.typeToString(open)}\``;
    return context.refuse(
      place,
      cause,
      "Use a concrete type, or put `@toolbox` on a subclass that supplies one.",
    );
  }
  if (isPrimitive(type)) return readPrimitive(context, type, origin, place);
  if (isCallable(type)) return context.refuse(place, ...unsendable("a function"));
  const missing = parts.map((part) => findUnresolvedBase(part.getSymbol(), checker)).find(Boolean);
  if (missing) return context.refuse(place, ...unresolved(missing));
  const detached = detachedProperty(type);
  if (detached) {
    const { line } = detached.getSourceFile().getLineAndCharacterOfPosition(detached.pos);
    const cause = `lacks the property on line ${line + 1}: TypeScript ignores those after a tag such as \`@minimum\``;
    return context.refuse(place, cause, "Move that tag to a `@typedef` for the property's type.");
  }

  const special = parts.find((part) => builtinName(checker, part) ?? listOf(checker, part));
  if (!special && isInput(context)) return readInputObject(context, type, origin, place);
  if (!special) return readResultObject(context, type, origin, place);
  const list = listOf(checker, special);
  const isFirst = (part: ts.Type) =>
    list !== undefined && part.getProperties().length === 1 && demandsFirst(checker, part, list);
  if (
    !parts.every(
      (part) => part === special || isBrand(part) || isFirst(part) || (list && isAllOptional(part)),
    )
  ) {
    const cause = `is \`${checker.typeToString(type)}\`, an intersection that JSON cannot hold`;
    return context.refuse(
      place,
      cause,
      "Use one of its parts. For a list's length, use a tuple or `@minItems`.",
      "unsendable",
    );
  }
  return list ? readList(context, list, type, origin, place) : readBuiltin(context, special, origin, place);
}

function isInput(context: ReadContext): context is InputContext {
  return !context.output;
}

/** Whether a type depends on an unresolved type parameter. A mapped type then has no properties yet. */
function isOpen(checker: ts.TypeChecker, type: ts.Type): boolean {
  if (type.flags & (ts.TypeFlags.InstantiableNonPrimitive | ts.TypeFlags.Index)) return true;
  if (type.flags & ts.TypeFlags.TemplateLiteral) {
    return (type as ts.TemplateLiteralType).types.some((each) => isOpen(checker, each));
  }
  if (!type.getSymbol()?.declarations?.some(ts.isMappedTypeNode)) return false;
  // Resolving the members makes the checker fill in its private `constraintType`.
  type.getProperties();
  const keys = (type as { constraintType?: ts.Type }).constraintType;
  const isGeneric = (key: ts.Type): boolean =>
    key.isUnionOrIntersection() ? key.types.some(isGeneric) : isOpen(checker, key);
  return keys !== undefined && isGeneric(keys);
}

/** Whether an object type asks for nothing, so that a list fits it. */
function isAllOptional(type: ts.Type): boolean {
  return (
    type.getProperties().every(({ flags }) => flags & ts.SymbolFlags.Optional) && !type.getStringIndexType()
  );
}

/** Whether an object type only marks another, as in `Date & { __brand: "Birthday" }`. */
function isBrand(type: ts.Type): boolean {
  const marks = (property: ts.Symbol) =>
    hasSymbolKey(property) || property.name === TYPIA_TAG || /^_|brand/i.test(property.name);
  return type.getProperties().every(marks) && !type.getStringIndexType();
}
