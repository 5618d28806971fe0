import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { JsonSchema } from "../json/json.js";
import { isStandardSchema } from "../arguments/validate/standard-schema.js";
import { schemaReader, type SchemaReader } from "../toolbox/read-value.js";

const ONLY_JSON = "Give your final answer as nothing but one JSON value";

/** How a run asks for an answer of some type, and how it reads one. */
export interface TypedAnswer {
  readonly reader: SchemaReader<unknown>;
  /** What the model is shown, if the schema has a JSON form. */
  readonly jsonSchema?: JsonSchema;
  readonly instructions: string;
}

/** Prepares a run's `output` schema. */
export function typedAnswer(output: StandardSchemaV1 | JsonSchema): TypedAnswer {
  const standard = isStandardSchema(output) ? output["~standard"] : undefined;
  if (standard && !standard.jsonSchema) {
    // Such a schema can still judge an answer. The model learns the shape from the prompt and from its complaints.
    const { version, vendor } = standard;
    const validate: typeof standard.validate = (value) => standard.validate(value);
    const reader = schemaReader({
      "~standard": { version, vendor, validate, jsonSchema: { input: () => ({}) } },
    });
    return { reader, instructions: `${ONLY_JSON}.` };
  }
  // A Standard Schema that gets here has a JSON Schema, and the reader tells the two kinds apart itself.
  const reader = schemaReader(output as JsonSchema);
  const { jsonSchema } = reader;
  return {
    reader,
    jsonSchema,
    instructions: `${ONLY_JSON} that fits this JSON Schema:\n${JSON.stringify(jsonSchema)}`,
  };
}
