import { copyJson, type Json, type JsonSchema } from "../json/json.js";
import { convertSchema } from "./convert-schema.js";
import { PORTABLE, PORTABLE_NAMES } from "./dialect.js";
import { renameKeys } from "./property-names.js";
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

/** A tool's parameters as any provider takes them. */
export interface PortableParameters {
  /** A fresh copy: an object root, references inlined unless recursive, `items` on every array, and plain names. */
  readonly schema: WireSchema;
  /** Gives the properties of a call's arguments, as text or parsed, their own names again. */
  withOwnNames(args: unknown): unknown;
}

/** `parameters` for a framework, outside strict mode. Throws a `TypeError` if the schema is not valid. */
export function portableParameters(parameters: JsonSchema): PortableParameters {
  const converted = convertSchema(parameters, PORTABLE_NAMES);
  if (converted instanceof SchemaProblem)
    throw new TypeError(`The schema is not valid: ${converted.message}.`);
  const ownNames = new Map([...converted.renames].map(([own, wire]) => [wire, own]));
  return {
    schema: copyJson(converted.schema),
    withOwnNames: (args) => (ownNames.size > 0 ? renameKeys(args as Json, ownNames) : args),
  };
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
