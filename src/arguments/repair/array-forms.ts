// Recognizes the other forms in which models write arrays. Several rules must agree on these.
import { isObject } from "../../json/json.js";
import type { Schema } from "../../schema/schema-object.js";
import type { RepairContext } from "./rule.js";

/** Whether a string may be a list, or no value at all, as well as one item. */
export function mayBeList(value: unknown): boolean {
  return (
    typeof value === "string" &&
    /[,;|\n\r\t，、]|<\/(?:item|li)>|^\s*(?:[[{]|```|<item\b|(?:null|none|undefined)?$)/i.test(value)
  );
}

/** The key of an object such as `{"item": […]}`, which is how an XML list comes out as JSON. */
export function itemKeyOf(value: unknown): string | undefined {
  const keys = isObject(value) ? Object.keys(value) : [];
  return keys.length === 1 ? keys.find((key) => key === "item" || key === "items") : undefined;
}

/** Whether a value is an object that has only keys such as `item` or `0`, and no item of the array declares them. */
export function hasOnlyArrayKeys(value: unknown, schema: Schema, { graph }: RepairContext): boolean {
  const isArrayKey = (key: string): boolean =>
    /^(?:items?|\d+)$/.test(key) && !graph.itemSchemas(schema).some((item) => graph.knowsKey(item, key));
  return isObject(value) && Object.keys(value).every(isArrayKey);
}

/** Whether an object can only stand for the array. It cannot if items may be objects with any keys, and it is one. */
export function mustBeArray(object: object, schema: Schema, { graph, interpreter }: RepairContext): boolean {
  if (!graph.takes(schema, "array") || graph.takes(schema, "object")) return false;
  const items = graph.itemSchemas(schema);
  const takesAsItem = (item: Schema): boolean =>
    graph.possibleKeys(item).length === 0 && interpreter.accepts(item, object);
  return items.length > 0 && !items.some(takesAsItem);
}
