import { counted, listed, shorten } from "../../json/shorten.js";
import { SchemaInterpreter } from "../../schema/interpreter.js";
import { ownLiterals, type SchemaObject, type Schema } from "../../schema/schema-object.js";
import { forbidsAll, unionsOf, type SchemaGraph } from "../../schema/schema-graph.js";

const FORMAT_EXAMPLES: Readonly<Record<string, string>> = {
  "date-time": "2030-01-31T09:00:00Z",
  date: "2030-01-31",
  time: "09:00:00Z",
  duration: "PT1H30M",
  uri: "https://example.com/",
};

/** What a schema takes, in words that follow "expected": `an integer (at least 1)`, `one of "a", "b"`. */
export function describeSchema(graph: SchemaGraph, schema: Schema): string {
  const interpreter = new SchemaInterpreter(graph);
  const phrases = new Set<string>();
  const literals = new Set<unknown>();
  const open = new Set([schema]);
  for (const member of open) {
    if (forbidsAll(member)) continue;
    const parts = graph.parts(member);
    const values = parts.map(ownLiterals).find((list) => list !== undefined);
    const [union] = parts.flatMap(unionsOf);
    if (values)
      values.filter((value) => interpreter.accepts(member, value)).forEach((value) => literals.add(value));
    else if (
      union &&
      !parts.some((part) => part.type && constraints(part).length > 0) &&
      !parts.some(isObjectType)
    ) {
      union.forEach((inner) => open.add(inner));
    } else phrases.add(phrase(parts));
  }
  const list = listed([...literals], (value) => shorten(JSON.stringify(value), 100));
  const choices = [...phrases, ...(list ? [literals.size > 1 ? `one of ${list}` : list] : [])];
  return shorten(choices.join(" or "), 1000) || "no value";
}

function isObjectType(node: SchemaObject): boolean {
  return node.type === "object";
}

function phrase(parts: readonly SchemaObject[]): string {
  const types = [parts.find((part) => part.type)?.type ?? []].flat();
  const names = types.map((type) =>
    type === "null" ? type : `${/^[aeiou]/.test(type) ? "an" : "a"} ${type}`,
  );
  const details = parts.flatMap(constraints).join(", ");
  return (names.join(" or ") || "a value") + (details && ` (${details})`);
}

function constraints(node: SchemaObject): string[] {
  const { format, pattern } = node;
  const example =
    format && Object.hasOwn(FORMAT_EXAMPLES, format) ? ` such as "${FORMAT_EXAMPLES[format]}"` : "";
  return [
    range(node.minimum, node.maximum, String),
    node.exclusiveMinimum !== undefined && `greater than ${node.exclusiveMinimum}`,
    node.exclusiveMaximum !== undefined && `less than ${node.exclusiveMaximum}`,
    node.multipleOf !== undefined && `a multiple of ${node.multipleOf}`,
    range(node.minLength, node.maxLength, (count) => counted(count, "character")),
    format && `format ${format}${example}`,
    pattern !== undefined && `matching the pattern ${shorten(pattern, 200)}`,
    range(node.minItems, node.maxItems, (count) => counted(count, "item")),
    node.uniqueItems && "unique items, no duplicates",
    range(node.minProperties, node.maxProperties, (count) => counted(count, "property", "properties")),
  ].filter((text) => typeof text === "string");
}

/** "at least 1", "at most 3 items", "from 1 to 14". */
export function range(
  least: number | undefined,
  most: number | undefined,
  unit: (count: number) => string,
): string | undefined {
  if (most === undefined) return least === undefined ? undefined : `at least ${unit(least)}`;
  if (least === undefined) return `at most ${unit(most)}`;
  return least === most ? `exactly ${unit(most)}` : `from ${least} to ${unit(most)}`;
}

/** A schema as short JSON text, for the keywords that have no description in words. */
export function schemaText(schema: unknown): string {
  return shorten(JSON.stringify(schema), 300);
}
