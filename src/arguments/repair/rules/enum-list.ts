import { repairedThen } from "../outcome.js";
import type { ValueRule } from "../rule.js";

/** `"mon,fri"` for an array whose items are listed strings. Free text and numbers may have commas of their own. */
export const enumList: ValueRule = (value, schema, context) => {
  const { graph } = context;
  if (typeof value !== "string" || !value.includes(",")) return [];
  if (graph.takes(schema, "string") || !graph.takes(schema, "array")) return [];
  const itemSchemas = graph.itemSchemas(schema);
  const listed = itemSchemas.flatMap((item) => graph.literals(item));
  if (
    listed.length === 0 ||
    itemSchemas.some((item) => graph.takes(item, "string") || graph.takes(item, "number"))
  )
    return [];
  context.spend(value.length / 16);
  const words = value.split(",").map((word) => word.trim());
  if (!words.every((word) => word && itemSchemas.some((item) => graph.spellings(item, word).length > 0)))
    return [];
  // A listed string with a comma gives a second way to split. If it is the whole text, `loneValue` proposes that.
  const hasComma = (one: unknown): boolean => typeof one === "string" && one.includes(",");
  if (listed.some(hasComma) && !listed.includes(value)) return [];
  return [repairedThen("enum-list", "split a list at its commas", context.repairMembers(schema, words))];
};
