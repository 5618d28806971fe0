import { quote } from "../../../json/describe-value.js";
import { isObject } from "../../../json/json.js";
import { itemKeyOf, mayBeList, mustBeArray } from "../array-forms.js";
import { repairedThen, type Outcome } from "../outcome.js";
import type { ValueRule } from "../rule.js";

/** `{"item": […]}` for an array, and `{"item": x}` for an array of one. */
export const itemWrapper: ValueRule = (value, schema, context) => {
  const key = itemKeyOf(value);
  if (key === undefined || !isObject(value) || !mustBeArray(value, schema, context)) return [];
  const wrapped = value[key];
  if (wrapped === null) return [];
  const readings: Outcome[] = [];
  if (!Array.isArray(wrapped) && !mayBeList(wrapped)) readings.push(context.repairMembers(schema, [wrapped]));
  if (typeof wrapped === "object" || mayBeList(wrapped)) readings.push(context.repair(schema, wrapped));
  // If an item has a property of this name, an invalid value is more likely one item.
  const isForFeedback = !context.graph.itemSchemas(schema).some((item) => context.graph.knowsKey(item, key));
  return readings
    .filter((reading) => Array.isArray(reading.value))
    .map((reading) => ({
      ...repairedThen("item-wrapper", `removed the wrapper ${quote(key)}`, reading),
      isForFeedback,
    }));
};
