import { cached } from "../json/cached.js";
import { isObject, setOwn, type JsonSchema } from "../json/json.js";
import { shorten } from "../json/shorten.js";
import { regExpOf, type SchemaObject, type Schema } from "./schema-object.js";
import { SchemaGraph, unionsOf } from "./schema-graph.js";
import { RefResolver } from "./ref-resolver.js";

type Source = Record<string, unknown>;
/** The dynamic anchors in force, by name: the outermost of each. */
type Scope = ReadonlyMap<string, unknown>;
type Check = readonly [expected: string, test: (value: unknown) => boolean];

const TYPES: readonly unknown[] = ["null", "boolean", "integer", "number", "string", "array", "object"];
const NUMBER: Check = ["a number", Number.isFinite];
const COUNT: Check = ["a whole number, 0 or more", (value) => Number.isInteger(value) && Number(value) >= 0];
const NAMES: Check = [
  "an array of strings",
  (value) => Array.isArray(value) && value.every((name) => typeof name === "string"),
];
const PATTERN: Check = ["a regular expression", isPattern];
const ANYTHING: Check = ["a JSON value", () => true];
const PLAIN_KEYWORDS: Readonly<Record<string, Check>> = {
  type: [
    `one or more of ${TYPES.join(", ")}`,
    (value) => [value].flat().every((type) => TYPES.includes(type)),
  ],
  enum: ["an array", Array.isArray],
  const: ANYTHING,
  default: ANYTHING,
  minimum: NUMBER,
  maximum: NUMBER,
  exclusiveMinimum: NUMBER,
  exclusiveMaximum: NUMBER,
  multipleOf: ["a number above 0", (value) => Number.isFinite(value) && Number(value) > 0],
  minLength: COUNT,
  maxLength: COUNT,
  pattern: PATTERN,
  format: ["a string", (value) => typeof value === "string"],
  minItems: COUNT,
  maxItems: COUNT,
  minContains: COUNT,
  maxContains: COUNT,
  uniqueItems: ["true or false", (value) => typeof value === "boolean"],
  required: NAMES,
  minProperties: COUNT,
  maxProperties: COUNT,
};
const ONE_SCHEMA = [
  "not",
  "if",
  "then",
  "else",
  "items",
  "contains",
  "unevaluatedItems",
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
];
const SCHEMA_LISTS = ["allOf", "anyOf", "oneOf", "prefixItems"];
const SCHEMA_MAPS = ["properties", "patternProperties", "dependentSchemas"];

/**
 * Rewrites a schema of any draft as draft 2020-12 with only the keywords that validate, and every reference
 * pointing into the root's `$defs`. So one ajv class serves all drafts, and no `$id` can clash with another
 * tool's. Throws on a broken schema, naming the place.
 */
export function normalize(
  schema: JsonSchema,
  builtIn: (uri: string) => unknown,
  ignored: readonly string[] = [],
): SchemaObject {
  const normalizer = new Normalizer(
    new RefResolver(schema, builtIn),
    /draft-0[34]/.test(String(schema.$schema)),
    ignored,
  );
  const root = normalizer.schema(schema, "#", new Map()) as SchemaObject;
  if (Object.keys(normalizer.defs).length === 0) return root;
  root.$defs = normalizer.defs;
  refuseEndlessReferences(new SchemaGraph(root), Object.values(normalizer.defs));
  return root;
}

class Normalizer {
  readonly defs: Record<string, Schema> = {};
  private readonly names = new Map<string, string>();
  private readonly numbers = new Map<unknown, number>();

  constructor(
    private readonly resources: RefResolver,
    private readonly isDraft4: boolean,
    private readonly ignored: readonly string[],
  ) {}

  schema(node: unknown, at: string, outer: Scope): Schema {
    if (typeof node === "boolean") return node;
    if (!isObject(node)) throw broken(at, "a schema", node);
    const own = this.resources.resourceOf(node)?.dynamicAnchors;
    const scope = own?.size ? new Map([...own, ...outer]) : outer;
    const rules: Source = {};
    for (const [keyword, value] of Object.entries(this.modernize(node))) {
      const copy =
        value === undefined || this.ignored.includes(keyword)
          ? undefined
          : this.keyword(keyword, value, `${at}/${keyword}`, scope);
      if (copy !== undefined) rules[keyword] = copy;
    }
    for (const keyword of ["$ref", "$dynamicRef", "$recursiveRef"]) {
      if (node[keyword] === undefined) continue;
      const $ref = this.reference(node, keyword, at, scope);
      if (rules.$ref === undefined) rules.$ref = $ref;
      else rules.allOf = [...((rules.allOf ?? []) as Schema[]), { $ref }];
    }
    return rules;
  }

  private keyword(keyword: string, value: unknown, at: string, scope: Scope): unknown {
    if (Object.hasOwn(PLAIN_KEYWORDS, keyword))
      return checked(PLAIN_KEYWORDS[keyword] ?? ANYTHING, value, at);
    if (ONE_SCHEMA.includes(keyword)) return this.schema(value, at, scope);
    if (SCHEMA_LISTS.includes(keyword)) {
      if (!Array.isArray(value) || (value.length === 0 && keyword.endsWith("Of")))
        throw broken(at, "an array of schemas", value);
      return value.map((item, index) => this.schema(item, `${at}/${index}`, scope));
    }
    if (!SCHEMA_MAPS.includes(keyword) && keyword !== "dependentRequired") return undefined;
    if (!isObject(value)) throw broken(at, "an object", value);
    const map: Source = {};
    for (const [name, item] of Object.entries(value)) {
      if (item === undefined) continue;
      if (keyword === "patternProperties") checked(PATTERN, name, at);
      const place = `${at}/${name}`;
      setOwn(
        map,
        name,
        keyword === "dependentRequired" ? checked(NAMES, item, place) : this.schema(item, place, scope),
      );
    }
    return map;
  }

  /** The node with older drafts' and OpenAPI's spellings replaced. */
  private modernize(node: Source): Source {
    const modern = { ...node };
    if (Array.isArray(node.items))
      Object.assign(modern, { prefixItems: node.items, items: node.additionalItems });
    if (node.nullable === true && node.type) modern.type = [...new Set([node.type, "null"].flat())];
    if (isObject(node.dependencies)) {
      const entries = Object.entries(node.dependencies);
      modern.dependentRequired ??= Object.fromEntries(entries.filter(([, value]) => Array.isArray(value)));
      modern.dependentSchemas ??= Object.fromEntries(entries.filter(([, value]) => !Array.isArray(value)));
    }
    for (const [flag, bound] of this.isDraft4
      ? [["exclusiveMinimum", "minimum"] as const, ["exclusiveMaximum", "maximum"] as const]
      : []) {
      if (typeof node[flag] === "boolean") modern[flag] = node[flag] ? node[bound] : undefined;
    }
    return modern;
  }

  private reference(node: Source, keyword: string, at: string, scope: Scope): string {
    const ref = node[keyword];
    let target = typeof ref === "string" ? this.resources.resolve(ref, node) : undefined;
    if (typeof ref !== "string" || target === undefined) {
      throw broken(`${at}/${keyword}`, "a reference into this schema (none is ever fetched)", ref);
    }
    const anchor = ref.split("#")[1] ?? "";
    if (keyword !== "$ref" && this.resources.resourceOf(target)?.dynamicAnchors.get(anchor) === target) {
      target = scope.get(anchor) ?? target;
    }
    // The same target means something else under other dynamic anchors.
    const numberOf = (part: unknown): number => cached(this.numbers, part, () => this.numbers.size);
    const key = `${numberOf(target)}:${[...scope.values()].map(numberOf).sort().join()}`;
    let name = this.names.get(key);
    if (name === undefined) {
      this.names.set(key, (name = `d${this.names.size}`));
      this.defs[name] = this.schema(target, ref, scope);
    }
    return `#/$defs/${name}`;
  }
}

function refuseEndlessReferences(graph: SchemaGraph, defs: readonly Schema[]): void {
  const finished = new Map<Schema, boolean>();
  const visit = (schema: Schema | undefined): void => {
    if (typeof schema !== "object" || finished.get(schema)) return;
    if (finished.has(schema))
      throw new Error("a $ref leads back to itself without entering a property or an item");
    finished.set(schema, false);
    const conditional = [
      schema.not,
      schema.if,
      schema.then,
      schema.else,
      ...Object.values(schema.dependentSchemas ?? {}),
    ];
    [...graph.conjuncts(schema), ...unionsOf(schema).flat(), ...conditional].forEach(visit);
    finished.set(schema, true);
  };
  defs.forEach(visit);
}

function isPattern(value: unknown): boolean {
  try {
    return typeof value === "string" && Boolean(regExpOf(value));
  } catch {
    return false;
  }
}

function checked([expected, test]: Check, value: unknown, at: string): unknown {
  if (!test(value)) throw broken(at, expected, value);
  return value;
}

function broken(at: string, expected: string, value: unknown): Error {
  return new Error(`${at} must be ${expected}, but is ${shorten(String(JSON.stringify(value)), 100)}`);
}
