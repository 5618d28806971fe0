import { canonicalText, equalJson, isObject, type JsonSchema } from "../../src/json/json.js";
import { isDraft4, modernize } from "../../src/schema/modernize.js";
import { RefResolver } from "../../src/schema/ref-resolver.js";
import { allSubschemas } from "../../src/schema/subschemas.js";

/** One member of a union: a single value, or the values of one type that pass its keywords. */
export interface Alternative {
  /** A JSON type. An integer's is `number`. */
  readonly kind: string;
  readonly keywords: JsonSchema;
}

/** Keywords that constrain nothing. */
export const NOTES = new Set(
  `title description default examples deprecated readOnly writeOnly $comment contentMediaType`.split(" "),
);
const BOOKKEEPING = new Set(["$schema", "$id", "$anchor", "$defs", "definitions"]);
const KINDS = ["string", "number", "boolean", "null", "array", "object"];
/** These depend on each other, so two schemas that each have one cannot be merged key by key. */
const GROUPS = [
  ["properties", "additionalProperties", "patternProperties"],
  ["items", "prefixItems"],
];

/** Reads the subschemas of one schema, whichever way its unions and references are written. */
export class SchemaDocument {
  readonly #resolver: RefResolver;

  constructor(readonly root: JsonSchema) {
    this.#resolver = new RefResolver(root);
  }

  /** `schema` as a flat union. What cannot be flattened stays in the keywords. */
  alternatives(schema: unknown, above: readonly unknown[] = []): Alternative[] {
    if (schema === false || above.includes(schema)) return [];
    const source = isObject(schema) ? schema : {};
    const entries = Object.entries(modernize(source, isDraft4(this.root)));
    const { $ref, anyOf, oneOf, allOf, ...own } = Object.fromEntries(
      entries.filter(([key]) => !BOOKKEEPING.has(key)),
    );
    const inner = (each: unknown): Alternative[] => this.alternatives(each, [...above, schema]);
    const target = typeof $ref === "string" ? this.#resolver.resolve($ref, source) : undefined;
    const parts = [
      ...($ref === undefined ? [] : [target === undefined ? split({ $ref }) : inner(target)]),
      ...(Array.isArray(anyOf) ? [anyOf.flatMap(inner)] : []),
      ...(Array.isArray(allOf) ? allOf.map(inner) : []),
    ];
    if (Array.isArray(oneOf)) {
      const members = oneOf.flatMap(inner);
      // Only if no value fits two members does it mean the same as `anyOf`.
      parts.push(
        this.areDistinct(members) ? members : split({ oneOf, type: members.map(({ kind }) => kind) }),
      );
    }
    // Two unions of one kind would multiply.
    if (parts.filter((part) => new Set(part.map(({ kind }) => kind)).size < part.length).length > 1)
      return split(source);
    return parts.reduce(
      (all, part) => all.flatMap((one) => part.flatMap((other) => merge(one, other))),
      split(own),
    );
  }

  /** The properties of an object that must have one value, as text, by name. They tell the members of a union apart. */
  tags({ keywords: { properties, required } }: Alternative): Map<string, string> {
    const names = (Array.isArray(required) ? required : []) as string[];
    return new Map(
      names.flatMap((name) => {
        const property = isObject(properties) ? properties[name] : undefined;
        const values = isObject(property) ? valuesOf(property) : undefined;
        return values?.length === 1 ? [[name, canonicalText(values[0])]] : [];
      }),
    );
  }

  /** Text that is equal for two values only if they, and all that they refer to, are. */
  fingerprint(value: unknown): string {
    const reached = new Set([value]);
    for (const each of reached) {
      for (const schema of [each].flat().filter(isObject).flatMap(allSubschemas)) {
        if (typeof schema.$ref === "string")
          reached.add(
            this.#resolver.resolve(schema.$ref, this.#resolver.resourceOf(schema) ? schema : this.root) ??
              null,
          );
      }
    }
    return canonicalText([...reached]);
  }

  private areDistinct(members: readonly Alternative[]): boolean {
    const tags = members.map((member) => this.tags(member));
    const differ = (one: Alternative, other: Alternative, left = new Map(), right = new Map()): boolean =>
      one.kind !== other.kind ||
      (isValue(one) && isValue(other) && !equalJson(one.keywords.const, other.keywords.const)) ||
      [...left].some(([name, value]) => right.has(name) && right.get(name) !== value);
    return members.every((one, i) =>
      members.slice(0, i).every((other, j) => differ(one, other, tags[i], tags[j])),
    );
  }
}

/** Whether an alternative is a single value. */
export function isValue({ keywords }: Alternative): boolean {
  return "const" in keywords;
}

function valuesOf(schema: JsonSchema): unknown[] | undefined {
  return "const" in schema ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : undefined;
}

function kindOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

function split(schema: JsonSchema): Alternative[] {
  const { type, enum: _, ...keywords } = schema;
  const types = type === undefined ? KINDS : ([type].flat() as string[]);
  const kinds = new Set(types.map((each) => (each === "integer" ? "number" : each)));
  const single = (value: unknown): Alternative => ({
    kind: kindOf(value),
    keywords: { ...keywords, const: value },
  });
  const values = valuesOf(schema);
  if (values) return values.map(single).filter(({ kind }) => kinds.has(kind));
  return [...kinds].flatMap((kind) => {
    if (kind === "boolean" || kind === "null") return (kind === "null" ? [null] : [true, false]).map(single);
    return {
      kind,
      keywords: kind === "number" && !types.includes(kind) ? { ...keywords, integer: true } : keywords,
    };
  });
}

/** The values that fit both. The notes of `one` win. */
function merge(one: Alternative, other: Alternative): Alternative[] {
  const [left, right] = [one.keywords, other.keywords];
  if (one.kind !== other.kind || (isValue(one) && isValue(other) && !equalJson(left.const, right.const)))
    return [];
  const clashes =
    Object.keys(left).some((key) => !NOTES.has(key) && key in right && !equalJson(left[key], right[key])) ||
    GROUPS.some((group) => [left, right].every((side) => group.some((key) => key in side)));
  const both = [...(Array.isArray(left.allOf) ? left.allOf : []), right];
  return [{ kind: one.kind, keywords: clashes ? { ...left, allOf: both } : { ...right, ...left } }];
}
