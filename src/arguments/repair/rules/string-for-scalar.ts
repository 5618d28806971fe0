import { preview } from "../../../json/describe-value.js";
import { denotes, exactNumber, NUMBER, wasRounded } from "../../../json/exact-number.js";
import { repaired } from "../outcome.js";
import type { ValueRule } from "../rule.js";

const ONLY_A_NUMBER = /* @__PURE__ */ new RegExp(`^${NUMBER.source}$`);

/** `"6"`, `" 6 "`, `"False"` or `"null"` for the scalar itself. */
export const stringForScalar: ValueRule = (value, schema, { graph }) => {
  // Where the schema takes strings the value broke a constraint, and another type would only dodge it.
  if (typeof value !== "string" || graph.takes(schema, "string")) return [];
  const scalar = scalarIn(value.trim());
  return scalar === undefined ? [] : [repaired("scalar-type", `read ${preview(value)} as ${scalar}`, scalar)];
};

function scalarIn(text: string): number | boolean | null | undefined {
  if (/^(?:true|false)$/i.test(text)) return text.length === 4;
  if (text === "null") return null;
  const value = ONLY_A_NUMBER.test(text) ? exactNumber(text) : undefined;
  if (value === undefined || !Number.isInteger(value)) return value;
  // "1e-999" is not 0.
  return denotes(text, value) && !wasRounded(text, value) ? value : undefined;
}
