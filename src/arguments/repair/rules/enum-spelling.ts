import { preview } from "../../../json/describe-value.js";
import { repaired } from "../outcome.js";
import type { ValueRule } from "../rule.js";

/** A listed string in another case, with `_` or `-` between other letters, or with white space around it. */
export const enumSpelling: ValueRule = (value, schema, { graph }) => {
  if (typeof value !== "string" || value.trim() === "") return [];
  const matches = graph.spellings(schema, value);
  // Where a listed string has white space of its own, white space has a meaning.
  if (matches.some((match) => match !== match.trim())) return [];
  const meant = matches.includes(value.trim()) ? [value.trim()] : matches;
  return meant.map((match) =>
    repaired("enum-spelling", `read ${preview(value)} as ${preview(match)}`, match),
  );
};
