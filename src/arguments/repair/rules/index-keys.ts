import { isObject } from "../../../json/json.js";
import { mustBeArray } from "../array-forms.js";
import { repairedThen } from "../outcome.js";
import type { ValueRule } from "../rule.js";

/** `{"0": a, "1": b}` for an array. The keys must start at 0 and have no gap. */
export const indexKeys: ValueRule = (value, schema, context) => {
  if (!isObject(value) || !Object.hasOwn(value, 0) || !mustBeArray(value, schema, context)) return [];
  // An object lists its integer keys in ascending order, whatever order they came in.
  if (!Object.keys(value).every((key, index) => key === String(index))) return [];
  const array = context.repairMembers(schema, Object.values(value));
  return [
    {
      ...repairedThen("index-keys", "read an object with index keys as an array", array),
      isForFeedback: true,
    },
  ];
};
