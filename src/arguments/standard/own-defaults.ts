import { copyJson, setOwn } from "../../json/json.js";
import { SchemaGraph } from "../../schema/schema-graph.js";
import { allSubschemas } from "../../schema/subschemas.js";
import type { Path } from "../issue.js";
import { defaultFiller } from "../validate/defaults.js";
import type { StandardSchema } from "../validate/standard-schema.js";
import { writtenSchemaOf } from "./json-schema-of.js";

/**
 * Fills a library's defaults into the part of `json` at `path`, as they are before any transform, and gives the whole.
 * Only the JSON Schema tells them, and the library computes them anew each time that it writes one.
 */
export function fillOwnDefaults(schema: StandardSchema, json: unknown, [key, ...rest]: Path = []): unknown {
  if (key !== undefined) {
    if (typeof json !== "object" || json === null) return json;
    const filled = fillOwnDefaults(
      schema,
      Object.hasOwn(json, key) ? Reflect.get(json, key) : undefined,
      rest,
    );
    if (filled !== undefined) setOwn(json as Record<string, unknown>, String(key), filled);
    return json;
  }
  try {
    const root = copyJson(writtenSchemaOf(schema, "input"));
    if (json === undefined) return root.default;
    for (const node of allSubschemas<Record<string, unknown>>(root)) {
      delete node.format;
      delete node.pattern;
    }
    defaultFiller(new SchemaGraph(root), () => true)?.(json);
  } catch {
    // A schema that cannot be written does not tell its defaults.
  }
  return json;
}
