import { copyJson, isObject, type JsonSchema } from "../json/json.js";
import { type Converted, convertSchema } from "../dialects/convert-schema.js";
import type { Dialect } from "../dialects/dialect.js";
import { SchemaProblem } from "../dialects/schema-node.js";

/** Whether a typed answer uses the provider's structured output. */
export interface OutputOption {
  /**
   * Whether to send the schema of a typed answer as the provider's structured output format. By default it is sent
   * where it is known to work. The schema is in the instructions, and the answer is validated, either way.
   */
  readonly structuredOutput?: boolean | undefined;
}

/** The schema of a typed answer in `dialect`, or nothing if it has no such form. Only an object can be the root. */
export function outputSchema(output: JsonSchema | undefined, dialect: Dialect): Converted | undefined {
  const converted = output?.type === "object" ? convertSchema(output, dialect) : undefined;
  if (!converted || converted instanceof SchemaProblem || converted.renames.size > 0) return undefined;
  return { ...converted, schema: copyJson(converted.schema) };
}

const OUTPUT_FORMAT =
  /(response|output|text)[_. ]?(format|config)|json[_ ]?(schema|mode)|structured output|response[_ ]?(mime|schema)|grammar/i;

/** Whether `error` is a server's refusal of a structured output format. */
export function refusesOutputFormat(error: unknown): boolean {
  if (!isObject(error) || ![400, 422].includes(Number(error.status ?? error.statusCode))) return false;
  return OUTPUT_FORMAT.test(`${String(error.param)} ${String(error.message)}`);
}
