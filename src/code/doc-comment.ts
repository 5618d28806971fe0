import type { JsonSchema } from "../json/json.js";

/** What a schema says and a TypeScript type cannot. */
const TAGS = [
  ...[
    "default",
    "format",
    "pattern",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
  ],
  ...["minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties"],
  ...["contentEncoding", "examples", "deprecated"],
];

/** A schema's description, followed by its constraints as tags. */
export function notesOf(schema: JsonSchema): string[] {
  const { description, type } = schema;
  const tags = TAGS.filter((tag) => schema[tag] !== undefined).map((tag) => {
    const value = schema[tag];
    return `@${tag} ${tag !== "default" && typeof value === "string" ? value : JSON.stringify(value)}`;
  });
  const isInteger = [type].flat().includes("integer");
  return [typeof description === "string" ? description : [], isInteger ? "@integer" : [], tags].flat();
}

/** A doc comment and its line break, or nothing if there are no notes. No text can end the comment early. */
export function docComment(notes: readonly (string | undefined)[]): string {
  const text = [...new Set(notes.map((note) => note?.trim()))].filter(Boolean).join(" ");
  const lines = text.split(/[\r\n]+/).map((line) => line.trim());
  return text && `/** ${lines.filter(Boolean).join("\n").replaceAll("*/", "*\\/")} */\n`;
}
