import { isObject, type JsonSchema } from "../src/json/json.js";
import { subschemasOf } from "../src/schema/subschemas.js";
import type { ToolDefinition } from "../src/call/tool-definition.js";

const LIMITS = [
  ...["format", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
  ...["minLength", "maxLength", "pattern", "minItems", "maxItems", "default"],
];

const schemasIn = (list: unknown): JsonSchema[] => (Array.isArray(list) ? list.filter(isObject) : []);
const membersOf = (schema: JsonSchema): JsonSchema[] => schemasIn(schema.anyOf ?? schema.oneOf);
const indent = (lines: string[]): string[] => lines.map((line) => line && `  ${line}`);

/** Roughly what a definition adds to each request: one token for four bytes of its JSON. */
export function tokenCost({ name, description, parameters }: ToolDefinition): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify({ name, description, parameters })) / 4);
}

function typeOf(schema: unknown): string {
  const fields = isObject(schema) ? schema : {};
  const limits = LIMITS.filter((key) => key in fields).map((key) => `${key} ${JSON.stringify(fields[key])}`);
  return limits.length > 0 ? `${bareTypeOf(schema)} (${limits.join(", ")})` : bareTypeOf(schema);
}

function bareTypeOf(schema: unknown): string {
  if (!isObject(schema)) return schema === false ? "never" : "any";
  if (typeof schema.$ref === "string") return schema.$ref.replace(/^.*\//, "");
  if ("const" in schema) return JSON.stringify(schema.const);
  if (Array.isArray(schema.enum)) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  const members = membersOf(schema);
  if (members.length > 0) return [...new Set(members.map(typeOf))].join(" | ");
  const values = schema.properties ? undefined : schema.additionalProperties;
  const object = isObject(values) ? `Record<string, ${typeOf(values)}>` : "object";
  return [schema.type ?? "any"]
    .flat()
    .map((type) => (type === "array" ? arrayTypeOf(schema) : type === "object" ? object : String(type)))
    .join(" | ");
}

function arrayTypeOf(schema: JsonSchema): string {
  const tuple = schema.prefixItems ?? schema.items;
  if (Array.isArray(tuple)) return `[${tuple.map(typeOf).join(", ")}]`;
  const item = typeOf(schema.items);
  return / [|(]/.test(item) ? `(${item})[]` : `${item}[]`;
}

function propertyLines(name: string, schema: unknown): string[] {
  const fields = isObject(schema) ? schema : {};
  const description = typeof fields.description === "string" ? fields.description.split("\n") : [];
  return [`${name}: ${typeOf(schema)}`, ...indent([...description, ...linesInside(fields)])];
}

/** The properties of an object, of an array's or a record's items, or of each member of a union. */
function linesInside(schema: JsonSchema): string[] {
  const { items, additionalProperties, allOf } = schema;
  const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
  const own = Object.entries(isObject(schema.properties) ? schema.properties : {}).flatMap(
    ([name, property]) => propertyLines(required.includes(name) ? name : `${name}?`, property),
  );
  const members = membersOf(schema)
    .map(linesInside)
    .filter((lines) => lines.length > 0);
  const choices =
    members.length > 1
      ? members.flatMap((lines, i) => [i ? "or" : "either", ...indent(lines)])
      : members.flat();
  const parts = subschemasOf({ items, additionalProperties, allOf } as JsonSchema).flatMap(linesInside);
  return [...own, ...choices, ...parts];
}

/** The name, cost, description and parameters of a tool, for people. A resource or a prompt costs a request nothing. */
export function describeTool(definition: ToolDefinition): string {
  const { name, description, parameters, annotations = {}, kind, uri } = definition;
  const hints = Object.entries(annotations).flatMap(([hint, value]) => (value === true ? [hint] : []));
  const facts = kind ? [uri ? `${kind} ${uri}` : kind] : [`~${tokenCost(definition)} tokens`, ...hints];
  const shared = parameters.$defs ?? parameters.definitions;
  const types = Object.entries(isObject(shared) ? shared : {});
  return [
    `${name} (${facts.join(", ")})`,
    ...indent(description ? description.split("\n") : []),
    ...indent(indent(linesInside(parameters))),
    ...indent(indent(types.flatMap(([type, schema]) => propertyLines(`type ${type}`, schema)))),
  ].join("\n");
}
