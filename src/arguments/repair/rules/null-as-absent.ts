import { declared } from "../../../schema/schema-object.js";
import type { OmissionRule } from "../rule.js";

/** `null` for an optional property that takes no null. */
export const nullAsAbsent: OmissionRule = (key, value, schema, { graph, interpreter }) => {
  if (value !== null || graph.requires(schema, key)) return undefined;
  const refusesNull = graph.parts(schema).some((part) => !interpreter.accepts(declared(part, key), null));
  return refusesNull ? { kind: "null-as-absent", message: "read null as absent" } : undefined;
};
