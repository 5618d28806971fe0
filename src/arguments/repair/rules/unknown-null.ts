import { nearest } from "../../../json/spelling.js";
import { declared, type Schema } from "../../../schema/schema-object.js";
import type { OmissionRule } from "../rule.js";

/**
 * `null` for a property that a closed object does not have. It stays if it may be meant to clear one: if it may be a
 * misspelling of a property that takes null, or a property of a nested object in the wrong place.
 */
export const unknownNull: OmissionRule = (key, value, schema, { graph, interpreter }) => {
  if (value !== null || graph.knowsKey(schema, key)) return undefined;
  const isClosed = graph
    .parts(schema)
    .some((part) => (part.additionalProperties ?? part.unevaluatedProperties) === false);
  if (!isClosed) return undefined;
  const takesNull = (object: Schema, name: string): boolean =>
    graph.reachable(object).some((node) => interpreter.accepts(declared(node, name) ?? false, null));
  const isMisspelt = nearest(key, graph.possibleKeys(schema), Infinity).some((name) =>
    takesNull(schema, name),
  );
  const nested = graph.reachable(schema).flatMap((node) => Object.values(node.properties ?? {}));
  if (isMisspelt || nested.some((object) => takesNull(object, key))) return undefined;
  return { kind: "unknown-null", message: "left out an unknown property that was null" };
};
