import { isObject, type JsonSchema } from "../arguments/json.js";
import { checkKeyword, invalidSchema, isBadAnnotation } from "./check-keyword.js";
import { intersection, union } from "./merge-schemas.js";
import { childPointer, refResolver } from "./resolve-ref.js";
import {
  acceptsNothing,
  AT,
  LIST_KEYWORDS,
  MAP_KEYWORDS,
  mapValues,
  nodesOf,
  SCHEMA_KEYWORDS,
  type SchemaNode,
  type SchemaTree,
  typesOf,
  without,
} from "./schema-node.js";

/** Repeating larger parts could make a small schema grow exponentially. */
const MAX_INLINED_NODES = 200;
const REFERENCES = ["$ref", "$dynamicRef", "$recursiveRef"];
/** These only serve references, or lead to them. */
const DROPPED = ["definitions", "discriminator", "id", "nullable", "additionalItems"];
const APPLICATORS = ["allOf", "anyOf", "oneOf", "if", "dependentSchemas", "$ref"];

/** Says in their shortest form what `false` and `unevaluatedProperties` say about extra items and properties. */
function settleExtras(node: SchemaNode): SchemaNode {
  if ("unevaluatedProperties" in node && !APPLICATORS.some((keyword) => keyword in node)) {
    const additionalProperties = node.additionalProperties ?? (node.unevaluatedProperties as SchemaNode);
    node = { ...without(node, "unevaluatedProperties"), additionalProperties };
  }
  if (node.additionalProperties && acceptsNothing(node.additionalProperties)) {
    node = { ...node, additionalProperties: false };
  }
  if (node.items && acceptsNothing(node.items)) {
    const maxItems = Math.min(node.maxItems ?? Infinity, node.prefixItems?.length ?? 0);
    node = { ...without(node, "items"), maxItems };
  }
  return node;
}

/** Rewrites what only older drafts and OpenAPI have. */
function modernize(node: SchemaNode, source: JsonSchema): SchemaNode {
  const types = typesOf(node);
  if (types) {
    const distinct = [...new Set(source.nullable === true ? [...types, "null"] : types)];
    node = { ...node, type: distinct.length === 1 ? distinct[0] : distinct };
  }
  return node.required ? { ...node, required: [...new Set(node.required)] } : node;
}

/** Brings a schema of any draft into normal form. Throws a `SchemaProblem` if it is not valid. */
export function normalize(parameters: JsonSchema): SchemaTree {
  const resolve = refResolver(parameters);
  const defs = new Map<string, SchemaNode>();
  const finished = new Map<string, SchemaNode>();
  const started = new Set<string>();
  const refs = new Map<string, string>();

  function refTo(pointer: string): string {
    const known = refs.get(pointer);
    if (known) return known;
    const name = pointer.slice(pointer.lastIndexOf("/") + 1).replace(/[^\w-]/g, "_") || "Arguments";
    let ref = `#/$defs/${name}`;
    while ([...refs.values()].includes(ref)) ref += "_";
    refs.set(pointer, ref);
    return ref;
  }

  function visitTarget(schema: unknown, pointer: string): SchemaNode {
    const known = finished.get(pointer);
    if (known) return known;
    if (started.has(pointer)) return { $ref: refTo(pointer) };
    started.add(pointer);
    let node = visit(schema, pointer);
    if (refs.has(pointer) || (pointer !== "" && nodesOf(node).length > MAX_INLINED_NODES)) {
      defs.set(refTo(pointer), node);
      node = { $ref: refTo(pointer) };
    }
    finished.set(pointer, node);
    return node;
  }

  function visitRef(ref: string, from: string): SchemaNode {
    const target = resolve(ref, from);
    if (!target)
      throw invalidSchema(from, `the reference ${JSON.stringify(ref)} leads nowhere in this schema`);
    return visitTarget(target.schema, target.pointer);
  }

  /** The entries that one keyword of `source` becomes. */
  function visitKeyword(source: JsonSchema, keyword: string, pointer: string): [string, unknown][] {
    const value = source[keyword];
    const here = childPointer(pointer, keyword);
    const visitIn = (child: unknown, key: string | number): SchemaNode =>
      visit(child, childPointer(here, key));
    if (value === undefined || isBadAnnotation(keyword, value)) return [];
    checkKeyword(keyword, value, pointer);
    if (keyword === "additionalItems" && Array.isArray(source.items)) return [["items", visit(value, here)]];
    if (keyword.startsWith("$") || DROPPED.includes(keyword)) return [];
    if (keyword === "items" && Array.isArray(value)) {
      return value.length > 0 ? [["prefixItems", value.map(visitIn)]] : [];
    }
    if (keyword === "dependencies") {
      const entries = Object.entries(value as JsonSchema);
      const names = entries.filter(([, needs]) => Array.isArray(needs));
      const schemas = entries.flatMap(([key, needs]) =>
        Array.isArray(needs) ? [] : [[key, visitIn(needs, key)]],
      );
      return Object.entries({ dependentRequired: names, dependentSchemas: schemas })
        .filter(([, list]) => list.length > 0)
        .map(([modern, list]) => [modern, Object.fromEntries(list)]);
    }
    if (SCHEMA_KEYWORDS.includes(keyword)) return [[keyword, visit(value, here)]];
    if (LIST_KEYWORDS.includes(keyword)) return [[keyword, (value as unknown[]).map(visitIn)]];
    return [[keyword, MAP_KEYWORDS.includes(keyword) ? mapValues(value as JsonSchema, visitIn) : value]];
  }

  function visit(source: unknown, pointer: string): SchemaNode {
    if (typeof source === "boolean") return source ? { [AT]: pointer } : { not: {}, [AT]: pointer };
    if (!isObject(source)) throw invalidSchema(pointer, "a schema must be an object, true or false");
    const entries = Object.keys(source).flatMap((keyword) => visitKeyword(source, keyword, pointer));
    const node = modernize({ ...Object.fromEntries(entries), [AT]: pointer }, source);
    const refTargets = REFERENCES.flatMap((keyword) => {
      const ref = source[keyword];
      return typeof ref === "string" ? [visitRef(ref, pointer)] : [];
    });
    const own = without(node, "allOf", "anyOf", "unevaluatedProperties");
    const members = node.anyOf ? [union(node.anyOf)] : [];
    const merged = intersection([settleExtras(own), ...refTargets, ...(node.allOf ?? []), ...members]);
    // It looks into all the parts, so it joins them only once they are merged.
    const { unevaluatedProperties } = node;
    return unevaluatedProperties ? settleExtras({ ...merged, unevaluatedProperties }) : merged;
  }

  return { root: visitTarget(parameters, ""), defs };
}
