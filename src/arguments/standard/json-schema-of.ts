import type { StandardJSONSchemaV1 } from "@standard-schema/spec";
import { copyJson, isObject } from "../../json/json.js";
import { RefResolver } from "../../schema/ref-resolver.js";
import { allSubschemas, subschemasOf } from "../../schema/subschemas.js";
import type { StandardSchema } from "../validate/standard-schema.js";
import { removeComputedDefaults } from "./computed-defaults.js";
import { libraryOptionsOf } from "./library-options.js";
import type { MarkedSchema } from "./marks.js";

/** A library checks these more exactly than its JSON Schema says, where a pattern loses its flags. It fills defaults too. */
const LEFT_TO_THE_LIBRARY = ["format", "pattern", "default"];

/** The JSON Schema of what a Standard Schema takes. Throws if it has none. */
export function jsonSchemaOf(schema: StandardSchema): MarkedSchema {
  const { jsonSchema, vendor } = schema["~standard"];
  if (typeof jsonSchema?.input !== "function") {
    const remedy =
      vendor === "valibot"
        ? "wrap it in `toStandardJsonSchema` of @valibot/to-json-schema"
        : "use a version that can, such as zod 4.2 or later";
    throw new Error(`this ${vendor} schema cannot give a JSON Schema; ${remedy}`);
  }
  const { $schema: _dialect, ...copy }: MarkedSchema = copyJson(writtenSchemaOf(schema, "input"));
  closeObjects(copy);
  removeComputedDefaults(copy, () => writtenSchemaOf(schema, "input"));
  for (const node of allSubschemas<MarkedSchema>(copy)) {
    if (!node.$convert) node.$unchecked = LEFT_TO_THE_LIBRARY.filter((keyword) => keyword in node);
  }
  return copy;
}

/** The JSON Schema of one side of a schema, as its library writes it. */
export function writtenSchemaOf(schema: StandardSchema, side: "input" | "output"): MarkedSchema {
  const { jsonSchema, vendor } = schema["~standard"] as unknown as StandardJSONSchemaV1.Props;
  const libraryOptions = libraryOptionsOf(vendor);
  try {
    return jsonSchema[side]({ target: "draft-2020-12", libraryOptions });
  } catch (error) {
    try {
      return jsonSchema[side]({ target: "draft-07", libraryOptions });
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
