import { repairedThen } from "../outcome.js";
import type { ValueRule } from "../rule.js";

/** Nested tags and entities are not read. */
const ITEM = /\s*<item>([^<&]*)<\/item>\s*/gy;

/** `"<item>4</item><item>17</item>"` for an array, unless the whole text could be one item. */
export const itemMarkup: ValueRule = (value, schema, context) => {
  const { graph, interpreter } = context;
  if (typeof value !== "string" || graph.takes(schema, "string") || !graph.takes(schema, "array")) return [];
  const itemSchemas = graph.itemSchemas(schema);
  if (itemSchemas.length === 0 || itemSchemas.some((item) => interpreter.accepts(item, value))) return [];
  const items: unknown[] = [];
  let length = 0;
  for (const [whole, item] of value.matchAll(ITEM)) {
    items.push(item);
    length += whole.length;
  }
  if (items.length === 0 || length < value.length) return [];
  return [repairedThen("item-markup", "read <item> tags as an array", context.repairMembers(schema, items))];
};
