import { isObject } from "../../../src/json/json.js";
import type { Kind } from "../docs/tag-names.js";
import type { Draft } from "./model.js";

/** The definitions of one schema, by the `$ref` that points at each. */
export type Definitions = ReadonlyMap<string, Draft>;

const ALL_KINDS: readonly Kind[] = ["string", "number", "boolean", "null", "array", "object"];
const SINGLE = new Set(["items", "additionalProperties", "propertyNames"]);
const LISTS = new Set(["anyOf", "prefixItems"]);
const MAPS = new Set(["properties", "patternProperties", "$defs"]);

/** A copy of `schema` with each schema directly inside it replaced. `steps` is the way there. */
export function mapSubschemas(schema: Draft, map: (inner: Draft, steps: string[]) => Draft): Draft {
  const copy: Draft = { ...schema };
  for (const [keyword, value] of Object.entries(schema)) {
    if (SINGLE.has(keyword) && isObject(value)) copy[keyword] = map(value, [keyword]);
    if (LISTS.has(keyword))
      copy[keyword] = (value as Draft[]).map((each, i) => map(each, [keyword, String(i)]));
    if (MAPS.has(keyword)) {
      const entries = Object.entries(value as Record<string, Draft>);
      copy[keyword] = Object.fromEntries(entries.map(([key, each]) => [key, map(each, [keyword, key])]));
    }
  }
  return copy;
}

/** The schemas that `schema` is a union of, through references. */
export function alternativesOf(schema: Draft, definitions: Definitions): Draft[] {
  const target = schema.$ref === undefined ? undefined : definitions.get(schema.$ref);
  if (target) return alternativesOf(target, definitions);
  return schema.anyOf?.flatMap((member) => alternativesOf(member, definitions)) ?? [schema];
}

/** The kinds of JSON value that a schema may accept. */
export function kindsOf(schema: Draft, definitions: Definitions): Kind[] {
  const kinds = alternativesOf(schema, definitions).flatMap(({ type, not }) => {
    if (type === undefined) return not ? [] : ALL_KINDS;
    return [type].flat().map((name) => (name === "integer" ? "number" : (name as Kind)));
  });
  return [...new Set(kinds)];
}
