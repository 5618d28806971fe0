import { kindOf } from "../../../schema/schema-object.js";
import { repairedThen } from "../outcome.js";
import type { ValueRule } from "../rule.js";

/** An array or an object sent as a string of JSON, where the schema takes no string. */
export const encodedJson: ValueRule = (value, schema, context) => {
  const { graph, interpreter } = context;
  if (typeof value !== "string" || graph.takes(schema, "string")) return [];
  const inner = context.repairEncoded(schema, value);
  if (!inner || !(graph.takes(schema, kindOf(inner.value)) || interpreter.accepts(schema, inner.value)))
    return [];
  return [
    { ...repairedThen("encoded-json", "parsed JSON that came as a string", inner), isForFeedback: true },
  ];
};
