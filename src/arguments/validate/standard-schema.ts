import type { StandardSchemaV1 } from "@standard-schema/spec";
import { copyJson, isObject, type JsonSchema } from "../../json/json.js";
import { RefResolver } from "../../schema/ref-resolver.js";
import { allSubschemas, subschemasOf } from "../../schema/subschemas.js";
import { removeComputedDefaults } from "./computed-defaults.js";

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
  const { $schema: _dialect, ...copy } = copyJson(inputSchemaOf(schema));
  closeObjects(copy);
  removeComputedDefaults(copy, () => inputSchemaOf(schema));
  return Object.defineProperty(copy, OWN_DEFAULTS, {});
}

function inputSchemaOf({ "~standard": { jsonSchema } }: StandardSchema): Record<string, unknown> {
  try {
    return jsonSchema.input({ target: "draft-2020-12" });
  } catch (error) {
    try {
      return jsonSchema.input({ target: "draft-07" });
    } catch {
      throw error;
    }
  }
}

/**
 * Closes the objects that have no `additionalProperties`. The libraries strip or ignore those, and the tool would run
 * without the argument that the model only misspelt. The parts of an `allOf` share their keys, and stay open.
 */
function closeObjects(root: Record<string, unknown>): void {
  const nodes = allSubschemas(root);
  const parts = new Set<unknown>(
    nodes.filter((node) => node.allOf || (node.properties && (node.anyOf || node.oneOf || node.$ref))),
  );
  let resolver: RefResolver | undefined;
  for (const part of parts) {
    if (!isObject(part)) continue;
    if (typeof part.$ref === "string")
      parts.add((resolver ??= new RefResolver(root)).resolve(part.$ref, part));
    for (const member of subschemasOf(part, "value")) parts.add(member);
  }
  // A condition only tests the value, and closing it would change what it tests.
  const conditions = nodes.flatMap((node) => [node.not, node.if, node.then, node.else, node.contains]);
  for (const condition of conditions.filter(isObject).flatMap(allSubschemas)) parts.add(condition);
  for (const node of nodes) {
    if (isObject(node.properties) && !parts.has(node)) node.additionalProperties ??= false;
  }
}
