import type { Kind } from "../docs/tag-names.js";
import type { Draft } from "./model.js";

/** The definitions of one schema, by the `$ref` that points at each. */
export type Definitions = ReadonlyMap<string, Draft>;

const ALL_KINDS: readonly Kind[] = ["string", "number", "boolean", "null", "array", "object"];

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
