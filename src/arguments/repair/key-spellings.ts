import { isObject } from "../../json/json.js";
import type { Schema } from "../../schema/schema-object.js";
import { groupByFold, type SchemaGraph } from "../../schema/schema-graph.js";
import { declaredKeys } from "../../schema/union-members.js";

/** The name that was meant, for each key that is the only other spelling of exactly one absent property. */
export function keySpellings(
  graph: SchemaGraph,
  schema: Schema,
  object: object,
): Map<string, string> | undefined {
  const reachable = graph.reachable(schema);
  const strays = Object.keys(object).filter((key) =>
    reachable.every((node) => graph.namedSchemas(node, key).length === 0),
  );
  if (strays.length === 0) return undefined;
  const parts = graph.parts(schema);
  const listed = parts.flatMap((part) => graph.literals(part.propertyNames ?? true)).map(String);
  // In a record any key may be meant as it stands, unless that leaves a required property out.
  const isRecord = listed.length === 0 && parts.some((part) => isConstraining(part.additionalProperties));
  const names = groupByFold(new Set([...declaredKeys(graph, schema), ...listed]));
  const spellings = new Map<string, string>();
  for (const [folded, [stray = "", rival]] of groupByFold(strays)) {
    const [name, other] = names.get(folded) ?? [];
    if (name === undefined || other !== undefined || rival !== undefined || Object.hasOwn(object, name))
      continue;
    if (!isRecord || parts.some((part) => part.required?.includes(name))) spellings.set(stray, name);
  }
  return spellings;
}

/** Whether a schema says something about a value, other than that any or none will do. */
export function isConstraining(schema: Schema | undefined): schema is Exclude<Schema, boolean> {
  return isObject(schema) && Object.keys(schema).length > 0;
}
