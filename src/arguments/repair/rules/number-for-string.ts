import { repaired } from "../outcome.js";
import type { ValueRule } from "../rule.js";

/** A whole number for a string, with the digits that the model wrote, however many. The version `3.0` is not `"3"`. */
export const numberForString: ValueRule = (value, schema, context) => {
  if (typeof value !== "bigint" && !Number.isInteger(value)) return [];
  // Where the schema takes numbers the value broke a constraint, and another type would only dodge it.
  if (context.graph.takes(schema, "number")) return [];
  const digits = typeof value === "number" ? context.literalOf(value) : String(value);
  if (digits === undefined || digits === "-0" || !/^-?\d+$/.test(digits)) return [];
  return [repaired("scalar-type", `read ${digits} as "${digits}"`, digits)];
};
