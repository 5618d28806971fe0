import type { JsonSchema } from "../json/json.js";
import { normalize } from "../schema/normalize.js";
import { SchemaProblem } from "./schema-node.js";

/** The problem of a schema that is not valid. A provider would refuse the whole request that held it. */
export function invalidSchema(pointer: string, message: string): SchemaProblem {
  return new SchemaProblem(pointer, message, "Correct the schema.");
}

/** A stand-in for JSON Schema's own meta-schemas, which a tool may refer to and no provider would fetch. */
export function metaSchemaAt(uri: string): JsonSchema | undefined {
  const isMeta = /^https?:\/\/json-schema\.org\//.test(uri);
  return isMeta ? { type: ["object", "boolean"], description: "A JSON Schema." } : undefined;
}

/** Throws a `SchemaProblem` for a schema that the dispatcher would not run a tool with. */
export function checkSchema(parameters: JsonSchema): void {
  try {
    normalize(parameters, metaSchemaAt, { foreignPatterns: true });
  } catch (error) {
    const { message } = error as Error;
    throw invalidSchema(/^#(\S*)\/[^/\s]+ must be/.exec(message)?.[1] ?? "", message);
  }
}
