import { SchemaInterpreter } from "./interpreter.js";
import { keywords } from "./keywords.js";
import { allowsType, kindOf, ownLiterals, type SchemaObject } from "./schema-object.js";

/** An interpreter that checks types and listed values, but not bounds, lengths, patterns or formats. */
export class ShapeInterpreter extends SchemaInterpreter {
  override fitsItself(node: SchemaObject, value: unknown): boolean {
    const literals = ownLiterals(node);
    return (
      (allowsType(node, kindOf(value)) || (typeof value === "number" && allowsType(node, "integer"))) &&
      (literals === undefined || keywords.enum(value, literals))
    );
  }
}
