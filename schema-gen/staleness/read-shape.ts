// Copies a type, so that the compiler can later compare it with the user's: see src/arguments/stale-type.ts.
// The copy needs no import. Whatever another version of the compiler may see differently is written as `any`.
import { cached } from "../../src/json/cached.js";
import { ts } from "../compiler.js";
import { propertyKey } from "../emit/literal.js";
import { builtinName } from "../types/read/builtin.js";
import { hasSymbolKey, isCallable, membersOf, partsOf } from "../types/type-facts.js";
import { isComparable } from "./is-comparable.js";
import { primitiveText } from "./primitive-text.js";
import type { Shape } from "./shape-text.js";

/** Gives the shape of a type. With `isOptional`, that of a property or an element that has a `?`. */
export type ShapeOf = (type: ts.Type, isOptional?: boolean) => Shape;

/** An element of a tuple. The type of a rest element is that of one item. */
export interface Element {
  readonly kind: "required" | "optional" | "rest";
  readonly type: ts.Type;
}

/** The compiler compares no deeper. */
const MAX_LEVELS = 100;
/** The compiler's work grows with the square of a union's size. */
const MAX_UNION_OBJECTS = 400;

/**
 * Reads the shapes that `root` asks for, and all that they hold. `options` are the project's own.
 * Once there are more than `maxObjects`, no further level is read.
 */
export function readShapes(
  program: ts.Program,
  options: ts.CompilerOptions,
  maxObjects: number,
  root: (shapeOf: ShapeOf) => Shape,
): Shape {
  const checker = program.getTypeChecker();
  const objects = new Map<ts.Type, Shape>();
  let pending: ts.Type[] = [];

  const memberShape = (type: ts.Type): Shape => {
    const text = primitiveText(type);
    if (text !== undefined) return { parts: [text] };
    if (!objects.has(type)) pending.push(type);
    return cached(objects, type, () => ({ parts: ["any"] }));
  };
  const shapeOf: ShapeOf = (type, isOptional) => {
    const members = membersOf(type)
      .filter((member) => !(isOptional && member.flags & ts.TypeFlags.Undefined))
      // An intersection with contradicting members is `never`.
      .filter(
        (member) => !member.isIntersection() || !checker.isTypeAssignableTo(member, checker.getNeverType()),
      );
    const isTooWide =
      members.filter((member) => primitiveText(member) === undefined).length > MAX_UNION_OBJECTS;
    return isTooWide ? { parts: ["any"] } : { isUnion: true, parts: members.map(memberShape) };
  };

  const shape = root(shapeOf);
  // Breadth first, so that a limit cuts off only the deepest levels.
  for (let level = 0; level < MAX_LEVELS && objects.size <= maxObjects; level++) {
    const types = pending;
    pending = [];
    for (const type of types) {
      Object.assign(
        memberShape(type),
        containerShape(checker, type, shapeOf) ?? objectShape(program, options, type, shapeOf),
      );
    }
  }
  return shape;
}

/** The elements of a tuple, or the one rest element of an array. */
export function tupleElements(checker: ts.TypeChecker, list: ts.Type): Element[] {
  const tuple = partsOf(list).find((part) => checker.isTupleType(part)) as ts.TupleTypeReference | undefined;
  if (!tuple) return [{ kind: "rest", type: list.getNumberIndexType() ?? checker.getAnyType() }];
  const types = checker.getTypeArguments(tuple);
  return tuple.target.elementFlags.map((flags, index) => ({
    kind:
      flags & ts.ElementFlags.Variable ? "rest" : flags & ts.ElementFlags.Optional ? "optional" : "required",
    type: types[index] ?? checker.getAnyType(),
  }));
}

/** A tuple's shape. `labels` are only there for the reader. */
export function tupleShape(
  elements: readonly Element[],
  labels: readonly string[],
  shapeOf: (element: Element, index: number) => Shape,
): Shape {
  const parts = elements.flatMap((element, index) => {
    const [comma, label, shape] = [
      index > 0 ? ", " : "",
      labels[index] ?? `_${index}`,
      shapeOf(element, index),
    ];
    if (element.kind === "rest") return [`${comma}...${label}: Array<`, shape, ">"];
    return [`${comma}${label}${element.kind === "optional" ? "?" : ""}: `, shape];
  });
  return { parts: ["[", ...parts, "]"] };
}

function containerShape(checker: ts.TypeChecker, type: ts.Type, shapeOf: ShapeOf): Shape | undefined {
  if (checker.isArrayLikeType(type)) {
    const elements = tupleElements(checker, type);
    const [first] = elements;
    const isList = elements.length === 1 && first?.kind === "rest";
    if (isList && !type.getProperty("0")) return { parts: ["Array<", shapeOf(first.type), ">"] };
    // As in `T[] & { 0: T }`, which no tuple is the same as.
    if (!checker.isTupleType(type) && elements.some(({ kind }) => kind === "rest")) return { parts: ["any"] };
    return tupleShape(elements, [], (element) => shapeOf(element.type, element.kind === "optional"));
  }
  if (isCallable(type)) return { parts: ["Function"] };
  for (const part of partsOf(type)) {
    const name = builtinName(checker, part)?.replace("Readonly", "");
    if (name === "Date" || name === "Uint8Array") return { parts: [name] };
    if (name === "URL") return { parts: ["runtime.UrlShape"] };
    if (name !== "Set" && name !== "Map") continue;
    const types = checker.getTypeArguments(part as ts.TypeReference).slice(0, name === "Set" ? 1 : 2);
    return {
      parts: [...types.flatMap((each, index) => [index > 0 ? ", " : `${name}<`, shapeOf(each)]), ">"],
    };
  }
  return undefined;
}

function objectShape(
  program: ts.Program,
  options: ts.CompilerOptions,
  type: ts.Type,
  shapeOf: ShapeOf,
): Shape {
  const checker = program.getTypeChecker();
  const properties = type.getProperties().filter((property) => !hasSymbolKey(property) && isPublic(property));
  if (!isComparable(program, options, type, properties)) return { parts: ["any"] };
  // The checker's order depends on what else it has seen.
  const members = properties
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((property, index) => {
      const isOptional = (property.flags & ts.SymbolFlags.Optional) !== 0;
      const label = `${index > 0 ? "; " : ""}${propertyKey(property.name)}${isOptional ? "?" : ""}: `;
      return [label, shapeOf(checker.getTypeOfSymbol(property), isOptional)];
    });
  const records = checker.getIndexInfosOfType(type).map(({ keyType, type: value }) => {
    return [`{ [key: ${primitiveText(keyType)}]: `, shapeOf(value), " }"];
  });
  const literals = [...(members.length > 0 ? [["{ ", ...members, " }"]] : []), ...records];
  return {
    parts:
      literals.length > 0
        ? literals.flatMap((parts, index) => (index > 0 ? [" & ", ...parts] : parts))
        : ["{}"],
  };
}

function isPublic({ name, valueDeclaration }: ts.Symbol): boolean {
  if (!valueDeclaration) return true;
  const isHidden =
    ts.getCombinedModifierFlags(valueDeclaration) & ts.ModifierFlags.NonPublicAccessibilityModifier;
  return !isHidden && !(name.startsWith("#") && ts.isClassElement(valueDeclaration));
}
