import { nearest } from "../../../json/spelling.js";
import { declared } from "../../../schema/schema-object.js";
import type { OmissionRule } from "../rule.js";

/** `null` for a property that a closed object does not have, unless it may be a misspelling of one that takes null. */
export const unknownNull: OmissionRule = (key, value, schema, { graph, interpreter }) => {
  if (value !== null || graph.knowsKey(schema, key)) return undefined;
  const isClosed = graph
    .parts(schema)
    .some((part) => (part.additionalProperties ?? part.unevaluatedProperties) === false);
  if (!isClosed) return undefined;
  const hasUseForNull = (name: string): boolean =>
    graph.reachable(schema).some((node) => interpreter.accepts(declared(node, name) ?? false, null));
  if (nearest(key, graph.possibleKeys(schema), Infinity).some(hasUseForNull)) return undefined;
  return { kind: "unknown-null", message: "left out an unknown property that was null" };
};
