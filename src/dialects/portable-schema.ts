import { copyJson, type Json, type JsonSchema } from "../json/json.js";
import { convertSchema } from "./convert-schema.js";
import { ANY_PROVIDER } from "./dialect.js";
import { renameKeys } from "./property-names.js";
import { SchemaProblem } from "./schema-node.js";
import type { WireSchema } from "./write-schema.js";

/** A tool's parameters as any provider takes them. */
export interface PortableParameters {
  /** A fresh copy: an object root, references inlined unless recursive, `items` on every array, and plain names. */
  readonly schema: WireSchema;
  /** Gives the properties of a call's arguments, as text or parsed, their own names again. */
  withOwnNames(args: unknown): unknown;
}

/** `parameters` for a framework, outside strict mode. Throws a `TypeError` if the schema is not valid. */
export function portableParameters(parameters: JsonSchema): PortableParameters {
  const converted = convertSchema(parameters, ANY_PROVIDER);
  if (converted instanceof SchemaProblem)
    throw new TypeError(`The schema is not valid: ${converted.message}.`);
  const ownNames = new Map([...converted.renames].map(([own, wire]) => [wire, own]));
  return {
    schema: copyJson(converted.schema),
    withOwnNames: (args) => (ownNames.size > 0 ? renameKeys(args as Json, ownNames) : args),
  };
}
