import { equalJson } from "../../../json/json.js";
import type { OmissionRule } from "../rule.js";

/** `{"": ""}`, which some models send for no arguments. */
export const emptyKey: OmissionRule = (key, value, schema, { graph }) => {
  if (key !== "" || !["", null, {}].some((empty) => equalJson(value, empty))) return undefined;
  // In a record the empty key is a key like any other.
  if (graph.isRecord(schema) || graph.knowsKey(schema, key) || graph.requires(schema, key)) return undefined;
  return { kind: "empty-key", message: "left out an empty key with an empty value" };
};
