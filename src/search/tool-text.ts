import { isObject, type JsonSchema } from "../json/json.js";
import { subschemasOf } from "../schema/subschemas.js";

/** A name with spaces between its words. */
export function wordsOfName(name: string): string {
  return name.replace(/(?<=\p{Ll})(?=\p{Lu})|[_.-]+/gu, " ").trim();
}

/** The property names, descriptions and listed strings of a schema, at any depth. */
export function textOfSchema(root: JsonSchema): string {
  const schemas = new Set([root]);
  for (const schema of schemas) for (const inner of subschemasOf(schema)) schemas.add(inner);
  return [...schemas]
    .filter(isObject)
    .flatMap(({ description, properties, enum: values, const: value }) =>
      [description, isObject(properties) && Object.keys(properties), values, value].flat(),
    )
    .filter((text) => typeof text === "string")
    .join(" ");
}
