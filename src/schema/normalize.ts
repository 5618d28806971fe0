import { cached } from "../json/cached.js";
import { isObject, setOwn, type JsonSchema } from "../json/json.js";
import { checked, malformed, PATTERN, VALUE_KEYWORDS } from "./keyword-values.js";
import { isDraft4, modernize } from "./modernize.js";
import { withoutForeignPatterns } from "./patterns.js";
import { REF_KEYWORDS, RefResolver } from "./ref-resolver.js";
import { SchemaGraph } from "./schema-graph.js";
import type { Schema, SchemaObject } from "./schema-object.js";
import { SUBSCHEMA_KEYWORDS, subschemasOf } from "./subschemas.js";

/** The dynamic anchors in force, by name: the outermost of each. */
type Scope = ReadonlyMap<string, unknown>;

/** The checks that someone else makes, and that are left out of the normalized schema. */
export interface SkippedChecks {
  /** Whether to leave out a pattern that JavaScript cannot run, instead of throwing. */
  readonly foreignPatterns?: boolean | undefined;
}

/**
 * Rewrites a schema of any draft as draft 2020-12 with only the keywords that validate, and every reference
 * pointing into the root's `$defs`. So one ajv class serves all drafts, and no `$id` can clash with another
 * tool's. Throws on a malformed schema, naming the place. `builtIn` gives the schemas that a `$ref` may name by URI.
 */
export function normalize(
  schema: JsonSchema,
  builtIn: (uri: string) => unknown,
  skipped: SkippedChecks = {},
): SchemaObject {
  const normalizer = new Normalizer(new RefResolver(schema, builtIn), isDraft4(schema), skipped);
  const root = normalizer.schema(schema, "#", new Map()) as SchemaObject;
  if (Object.keys(normalizer.defs).length === 0) return root;
  root.$defs = normalizer.defs;
  refuseEndlessReferences(new SchemaGraph(root), Object.values(normalizer.defs));
  return root;
}

class Normalizer {
  readonly defs: Record<string, Schema> = {};
  private readonly defNames = new Map<string, string>();
  private readonly ids = new Map<unknown, number>();

  constructor(
    private readonly resolver: RefResolver,
    private readonly isDraft4: boolean,
    private readonly skipped: SkippedChecks,
  ) {}

  schema(source: unknown, at: string, outer: Scope): Schema {
    if (typeof source === "boolean") return source;
    if (!isObject(source)) throw malformed(at, "a schema", source);
    const anchors = this.resolver.resourceOf(source)?.dynamicAnchors;
    const scope = anchors?.size ? new Map([...anchors, ...outer]) : outer;
    const checkable = this.skipped.foreignPatterns ? withoutForeignPatterns(source) : source;
    const node: Record<string, unknown> = {};
    for (const [keyword, value] of Object.entries(modernize(checkable, this.isDraft4))) {
      const normalized = this.keyword(keyword, value, `${at}/${keyword}`, scope);
      if (normalized !== undefined) node[keyword] = normalized;
    }
    for (const keyword of REF_KEYWORDS) {
      if (source[keyword] === undefined) continue;
      const $ref = this.reference(source, keyword, at, scope);
      if (node.$ref === undefined) node.$ref = $ref;
      else node.allOf = [...((node.allOf ?? []) as Schema[]), { $ref }];
    }
    return node;
  }

  /** The normalized value of a keyword, or `undefined` if the keyword does not validate. */
  private keyword(keyword: string, value: unknown, at: string, scope: Scope): unknown {
    const expectation = Object.hasOwn(VALUE_KEYWORDS, keyword) && VALUE_KEYWORDS[keyword];
    if (expectation) return checked(expectation, value, at);
    const { holds, appliesTo = "nothing" } = SUBSCHEMA_KEYWORDS.get(keyword) ?? {};
    if (appliesTo === "nothing") return undefined;
    if (holds === "one") return this.schema(value, at, scope);
    if (holds === "list") {
      if (!Array.isArray(value) || (value.length === 0 && appliesTo === "value"))
        throw malformed(at, "an array of schemas", value);
      return value.map((item, index) => this.schema(item, `${at}/${index}`, scope));
    }
    if (!isObject(value)) throw malformed(at, "an object", value);
    const map: Record<string, Schema> = {};
    for (const [name, item] of Object.entries(value)) {
      if (keyword === "patternProperties") checked(PATTERN, name, at);
      if (item !== undefined) setOwn(map, name, this.schema(item, `${at}/${name}`, scope));
    }
    return map;
  }

  /** Normalizes the target of a reference into `defs`, once, and gives the `$ref` to it. */
  private reference(source: JsonSchema, keyword: string, at: string, scope: Scope): string {
    const ref = source[keyword];
    let target = typeof ref === "string" ? this.resolver.resolve(ref, source) : undefined;
    if (typeof ref !== "string" || target === undefined) {
      throw malformed(`${at}/${keyword}`, "a reference into this schema (none is ever fetched)", ref);
    }
    const anchor = ref.split("#")[1] ?? "";
    if (keyword !== "$ref" && this.resolver.resourceOf(target)?.dynamicAnchors.get(anchor) === target) {
      target = scope.get(anchor) ?? target;
    }
    // The same target means something else under other dynamic anchors.
    const idOf = (part: unknown): number => cached(this.ids, part, () => this.ids.size);
    const key = `${idOf(target)}:${[...scope.values()].map(idOf).sort().join()}`;
    let name = this.defNames.get(key);
    if (name === undefined) {
      this.defNames.set(key, (name = `d${this.defNames.size}`));
      this.defs[name] = this.schema(target, ref, scope);
    }
    return `#/$defs/${name}`;
  }
}

function refuseEndlessReferences(graph: SchemaGraph, defs: readonly Schema[]): void {
  const finished = new Map<Schema, boolean>();
  const visit = (schema: Schema): void => {
    if (typeof schema !== "object" || finished.get(schema)) return;
    if (finished.has(schema))
      throw new Error("a $ref leads back to itself without entering a property or an item");
    finished.set(schema, false);
    [...graph.conjuncts(schema), ...subschemasOf(schema, "value")].forEach(visit);
    finished.set(schema, true);
  };
  defs.forEach(visit);
}
