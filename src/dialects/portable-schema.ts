import { copyJson, type JsonSchema } from "../json/json.js";
import { convertSchema } from "./convert-schema.js";
import { PORTABLE } from "./dialect.js";
import { SchemaProblem } from "./schema-node.js";
import type { WireSchema } from "./write-schema.js";

/**
 * A fresh copy of `parameters` that any provider takes outside strict mode: an object root, references inlined
 * unless recursive, and `items` on every array. Throws a `TypeError` if the schema is not valid.
 */
export function portableSchema(parameters: JsonSchema): WireSchema {
  const converted = convertSchema(parameters, PORTABLE);
  if (converted instanceof SchemaProblem) {
    throw new TypeError(`The schema is not valid: ${converted.message}.`);
  }
  return copyJson(converted.schema);
}

/**
 * `parameters` without a union or an `allOf` at the root, which the providers behind many MCP clients refuse.
 * Any other schema, and one that is not valid, is returned as it is.
 */
export function withObjectRoot(parameters: JsonSchema): JsonSchema {
  if (!(parameters.oneOf ?? parameters.anyOf ?? parameters.allOf)) return parameters;
  const converted = convertSchema(parameters, PORTABLE);
  return converted instanceof SchemaProblem ? parameters : copyJson(converted.schema);
}
