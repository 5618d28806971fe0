import type { StandardSchemaV1 } from "@standard-schema/spec";
import { copyJson, isObject, type JsonSchema } from "../../json/json.js";
import { atPointer } from "../../json/json-pointer.js";

/** A schema from zod 4, ArkType, `schemaOf` or any other Standard Schema library that can give JSON Schema. */
export interface StandardSchema<Output = unknown> {
  readonly "~standard": StandardSchemaV1.Props<unknown, Output> & {
    readonly jsonSchema: {
      readonly input: (options: { readonly target: "draft-2020-12" | "draft-07" }) => Record<string, unknown>;
    };
  };
}

/** Marks a JSON Schema whose library fills the defaults: it may compute one anew each time, which JSON cannot show. */
export const OWN_DEFAULTS = /* @__PURE__ */ Symbol.for("toolcrib.ownDefaults");

export function isStandardSchema(schema: unknown): schema is StandardSchema {
  return (
    (isObject(schema) || typeof schema === "function") &&
    "~standard" in schema &&
    // zod puts a hidden `~standard` on the plain JSON Schemas that it writes, and those are meant as JSON Schema.
    !Object.hasOwn(schema, "$schema")
  );
}

/** The JSON Schema of what a Standard Schema takes. Throws if it has none. */
export function jsonSchemaOf(schema: StandardSchema): JsonSchema {
  const { jsonSchema, vendor } = schema["~standard"];
  if (typeof jsonSchema?.input !== "function") {
    throw new Error(
      `this ${vendor} schema cannot give a JSON Schema; use a version that can, such as zod 4.2 or later`,
    );
  }
  let source: Record<string, unknown>;
  try {
    source = jsonSchema.input({ target: "draft-2020-12" });
  } catch (error) {
    try {
      source = jsonSchema.input({ target: "draft-07" });
    } catch {
      throw error;
    }
  }
  const { $schema: _dialect, ...copy } = copyJson(source);
  close(copy);
  return Object.defineProperty(copy, OWN_DEFAULTS, {});
}

/**
 * Closes the objects that are silent about other keys. The libraries strip or ignore those, and the tool would run
 * without the argument that the model only misspelt. The parts of an `allOf` share their keys, and stay open.
 */
function close(root: Record<string, unknown>): void {
  const silent = new Set<Record<string, unknown>>();
  const parts = new Set<unknown>();
  const visit = (node: unknown): void => {
    if (Array.isArray(node)) return node.forEach(visit);
    if (!isObject(node)) return;
    if (isObject(node.properties) && node.additionalProperties === undefined) silent.add(node);
    if (node.allOf || (node.properties && (node.anyOf || node.oneOf || node.$ref))) parts.add(node);
    for (const map of [node.properties, node.patternProperties, node.$defs, node.definitions]) {
      if (isObject(map)) visit(Object.values(map));
    }
    visit([node.items, node.prefixItems, node.additionalProperties, node.anyOf, node.oneOf, node.allOf]);
  };
  visit(root);
  for (const part of parts) {
    if (!isObject(part)) continue;
    if (typeof part.$ref === "string") parts.add(atPointer(root, part.$ref.slice(1)));
    for (const member of [part.allOf, part.anyOf, part.oneOf].flat()) parts.add(member);
  }
  for (const node of silent) if (!parts.has(node)) node.additionalProperties = false;
}
