import { SchemaInterpreter } from "../../schema/interpreter.js";
import type { SchemaGraph } from "../../schema/schema-graph.js";
import type { SchemaObject } from "../../schema/schema-object.js";
import { allSubschemas } from "../../schema/subschemas.js";

/** A normalized schema, with what is needed to validate against it. */
export interface CompiledSchema {
  readonly root: SchemaObject;
  readonly formats: SchemaGraph["formats"] | undefined;
  /** ajv's validator, if it can compile the schema. */
  readonly validate?: (value: unknown) => boolean;
}

/** The function that says whether a whole value is valid: ajv's, or the interpreter where ajv's is missing or wrong. */
export function validatorOf(
  { root, validate }: CompiledSchema,
  graph: SchemaGraph,
): (value: unknown) => boolean {
  if (validate && !allSubschemas(root).some(requiresEmptyKey)) return validate;
  return (value) => new SchemaInterpreter(graph).accepts(root, value);
}

/** ajv's code overlooks a missing property whose name is empty, also in files that are already generated. */
function requiresEmptyKey({ required = [], dependentRequired = {} }: SchemaObject): boolean {
  return [required, ...Object.values(dependentRequired)].some((names) => names.includes(""));
}
