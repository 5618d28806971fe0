import { isObject, type JsonSchema } from "../json/json.js";
import { modernize } from "../schema/modernize.js";
import { docComment, notesOf } from "./doc-comment.js";

/** Deeper than this, a schema is written as `unknown`. */
const MAX_DEPTH = 40;
const PRIMITIVES = new Map([
  ["string", "string"],
  ["number", "number"],
  ["integer", "number"],
  ["boolean", "boolean"],
  ["null", "null"],
]);

/** A type as the members of a union. `[]` is `never`. */
type Union = readonly string[];
const UNKNOWN: Union = ["unknown"];

/** Gives the type that a schema's `$ref` stands for. */
export type RefWriter = (schema: JsonSchema) => string;

/**
 * A JSON Schema of any draft as a TypeScript type. What a type cannot say is left to the dispatcher, so the type may
 * allow more than the schema. Malformed parts become `unknown`.
 */
export function typeOf(schema: unknown, writeRef: RefWriter): string {
  return textOf(new TypeWriter(writeRef).union(schema, 0));
}

/** A property's name as it can stand in an object type. */
export function keyOf(name: string): string {
  // A bare `new(…)` would declare a constructor.
  return /^[A-Za-z_$][\w$]*$/.test(name) && name !== "new" ? name : literalOf(name);
}

function literalOf(value: unknown): string {
  return JSON.stringify(value).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

function textOf(union: Union): string {
  return union.join(" | ") || "never";
}

function unite(unions: readonly Union[]): Union {
  const members = [...new Set(unions.flat())];
  return members.includes("unknown") ? UNKNOWN : members;
}

function operandOf(union: Union): string {
  return union.length > 1 ? `(${textOf(union)})` : textOf(union);
}

function listOf(value: unknown): unknown[] | undefined {
  return Array.isArray(value) ? value : undefined;
}

class TypeWriter {
  constructor(private readonly writeRef: RefWriter) {}

  union(given: unknown, depth: number): Union {
    if (given === false) return [];
    if (!isObject(given) || depth > MAX_DEPTH) return UNKNOWN;
    const schema = modernize(given, false);
    const values = "const" in schema ? [schema.const] : listOf(schema.enum);
    if (values) return unite([values.map((value) => literalOf(value ?? null))]);

    const inner = (member: unknown): Union => this.union(member, depth + 1);
    const others = [
      ...(typeof schema.$ref === "string" ? [[this.writeRef(given)]] : []),
      ...(listOf(schema.allOf) ?? []).map(inner),
      ...[schema.anyOf, schema.oneOf].filter(Array.isArray).map((members) => unite(members.map(inner))),
    ].filter(([first]) => first !== "unknown");
    // `type: "object"` beside a union of objects adds nothing.
    const isImplied = others.length > 0 && schema.type === "object" && !schema.properties;
    const parts = [isImplied ? UNKNOWN : this.byType(schema, depth), ...others].filter(
      ([first]) => first !== "unknown",
    );
    return parts.length > 1 ? [`(${parts.map(operandOf).join(" & ")})`] : (parts[0] ?? UNKNOWN);
  }

  private byType(schema: JsonSchema, depth: number): Union {
    const isObjectLike = schema.properties ?? schema.additionalProperties;
    const type = schema.type ?? (isObjectLike ? "object" : (schema.items ?? schema.prefixItems) && "array");
    const write = (name: unknown): string =>
      name === "object"
        ? this.object(schema, depth)
        : name === "array"
          ? this.array(schema, depth)
          : (PRIMITIVES.get(name as string) ?? "unknown");
    return unite([[type].flat().map(write)]);
  }

  private array({ items, prefixItems, minItems, maxItems }: JsonSchema, depth: number): string {
    const rest = this.union(items, depth + 1);
    const first = listOf(prefixItems);
    if (!first) return `${operandOf(rest)}[]`;
    const members = first.map(
      (item, at) => operandOf(this.union(item, depth + 1)) + (at < Number(minItems ?? 0) ? "" : "?"),
    );
    const isClosed = rest.length === 0 || Number(maxItems) <= first.length;
    return `[${[...members, ...(isClosed ? [] : [`...${operandOf(rest)}[]`])].join(", ")}]`;
  }

  private object(schema: JsonSchema, depth: number): string {
    const { properties, patternProperties, additionalProperties } = schema;
    const required = new Set(listOf(schema.required));
    const members = Object.entries(isObject(properties) ? properties : {}).map(([name, property]) => {
      const comment = isObject(property) ? docComment(notesWithin(property)) : "";
      return `${comment}${keyOf(name)}${required.has(name) ? "" : "?"}: ${textOf(this.union(property, depth + 1))}`;
    });
    // An object is shown as open only if the schema says so, or names no properties at all.
    const more = Object.values(isObject(patternProperties) ? patternProperties : {});
    if (additionalProperties ?? (!properties && more.length === 0)) more.push(additionalProperties);
    if (more.length > 0) {
      // Named properties have to fit the index signature too.
      const type = members.length > 0 ? UNKNOWN : unite(more.map((value) => this.union(value, depth + 1)));
      members.push(`[key: string]: ${textOf(type)}`);
    }
    if (members.length === 0) return "{}";
    return members.some((member) => member.includes("\n"))
      ? `{\n${members.join(";\n")};\n}`
      : `{ ${members.join("; ")} }`;
  }
}

/** The members of a union and the items of an array have no place for a comment of their own. */
function notesWithin(schema: JsonSchema): string[] {
  const members = [schema.anyOf, schema.oneOf, schema.allOf].flat().filter(isObject);
  const ofItems = isObject(schema.items) ? notesOf(schema.items).join(" ") : "";
  return [...[schema, ...members].flatMap(notesOf), ofItems && `Each item: ${ofItems}`];
}
