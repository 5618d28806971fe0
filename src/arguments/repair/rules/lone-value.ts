import { equalJson } from "../../../json/json.js";
import { itemSchema, kindOf, type Kind, type Schema } from "../../../schema/schema-object.js";
import { hasOnlyArrayKeys, mayBeList } from "../array-forms.js";
import { repairedThen } from "../outcome.js";
import type { RepairContext, ValueRule } from "../rule.js";

/** One value for an array of one. */
export const loneValue: ValueRule = (value, schema, context, earlier) => {
  if (!isOneItem(value, schema, context)) return [];
  const array = context.repairMembers(schema, [value]);
  // Where `x` has the right shape, `[x]` is the same reading in a longer form, or a way round a constraint.
  if (earlier.some((one) => equalJson([one.value], array.value) && context.fitsShape(schema, one.value)))
    return [];
  const isForFeedback = !Array.isArray(value) && isInvalidItem(kindOf(value), array.value, schema, context);
  return [{ ...repairedThen("lone-value", "put a lone value in an array", array), isForFeedback }];
};

/** Whether the value could only be meant as the single item of an array. */
function isOneItem(value: unknown, schema: Schema, context: RepairContext): boolean {
  const { graph } = context;
  if (value === null || !graph.takes(schema, "array")) return false;
  const items = graph.itemSchemas(schema);
  if (Array.isArray(value)) {
    const isOneLevelShort = (item: Schema): boolean =>
      graph.takes(item, "array") && !graph.takes(item, kindOf(value[0]));
    // An element that may be a row by itself gives a second reading, even if that one cannot be repaired.
    return value.length > 0 && items.some(isOneLevelShort) && !value.some(mayBeList);
  }
  if (graph.takes(schema, kindOf(value)) || hasOnlyArrayKeys(value, schema, context)) return false;
  return !mayBeList(value) || items.some((item) => graph.literals(item).includes(value));
}

/** Whether the item came with a type that the array takes and is still invalid, so that the brackets are not the problem. */
function isInvalidItem(
  kind: Kind,
  array: unknown,
  schema: Schema,
  { graph, interpreter }: RepairContext,
): boolean {
  const [value] = array as unknown[];
  return graph
    .parts(schema)
    .flatMap((part) => itemSchema(part, 0) ?? [])
    .some(
      (item) =>
        !interpreter.accepts(item, value) &&
        (graph.takes(item, kind) || graph.literals(item).some((one) => kindOf(one) === kind)),
    );
}
