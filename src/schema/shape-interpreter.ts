import { SchemaInterpreter } from "./interpreter.js";
import { keywords } from "./keywords.js";
import { allowsType, kindOf, ownLiterals, type SchemaObject } from "./schema-object.js";

/** A judge that overlooks bounds, lengths, patterns and formats: it says what a value was meant to be. */
export class ShapeInterpreter extends SchemaInterpreter {
  override fitsItself(node: SchemaObject, value: unknown): boolean {
    const literals = ownLiterals(node);
    return (
      (allowsType(node, kindOf(value)) || (typeof value === "number" && allowsType(node, "integer"))) &&
      (literals === undefined || keywords.enum(value, literals))
    );
  }
}
