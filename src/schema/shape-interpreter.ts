import { SchemaInterpreter } from "./interpreter.js";
import { keywords } from "./keywords.js";
import { allowsType, kindOf, ownLiterals, type Rules } from "./rules.js";

/** A judge that overlooks bounds, lengths, patterns and formats: it says what a value was meant to be. */
export class ShapeInterpreter extends SchemaInterpreter {
  override fitsItself(rules: Rules, value: unknown): boolean {
    const literals = ownLiterals(rules);
    return (
      (allowsType(rules, kindOf(value)) || (typeof value === "number" && allowsType(rules, "integer"))) &&
      (literals === undefined || keywords.enum(value, literals))
    );
  }
}
