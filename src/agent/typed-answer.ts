import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { JsonSchema } from "../json/json.js";
import { isStandardSchema } from "../arguments/validate/standard-schema.js";
import { answerParser, type AnswerParser } from "./answer-parser.js";

const ONLY_JSON = "Give your final answer as nothing but one JSON value";

/** How a run asks for an answer of some type, and how it reads one. */
export interface TypedAnswer {
  readonly parser: AnswerParser;
  /** What the model is shown, if the schema has a JSON form. */
  readonly jsonSchema?: JsonSchema;
  readonly instructions: string;
}

/** Prepares a run's `output` schema. */
export function typedAnswer(output: StandardSchemaV1 | JsonSchema): TypedAnswer {
  const standard = isStandardSchema(output) ? output["~standard"] : undefined;
  if (standard && !standard.jsonSchema) {
    // Such a schema can still validate an answer. The model learns the shape from the prompt and from the feedback.
    const { version, vendor } = standard;
    const validate: typeof standard.validate = (value) => standard.validate(value);
    const parser = answerParser({
      "~standard": { version, vendor, validate, jsonSchema: { input: () => ({}) } },
    });
    return { parser, instructions: `${ONLY_JSON}.` };
  }
  // A Standard Schema that gets here has a JSON Schema, and the parser tells the two kinds apart itself.
  const parser = answerParser(output as JsonSchema);
  const { jsonSchema } = parser;
  return {
    parser,
    jsonSchema,
    instructions: `${ONLY_JSON} that fits this JSON Schema:\n${JSON.stringify(jsonSchema)}`,
  };
}
