import { escapeToken } from "../json/json-pointer.js";
import { cached } from "../json/cached.js";
import { isObject, type JsonSchema } from "../json/json.js";
import { isDraft4, modernize } from "../schema/modernize.js";
import { isJavaScriptPattern } from "../schema/patterns.js";
import { REF_KEYWORDS, RefResolver } from "../schema/ref-resolver.js";
import { allSubschemas, mapSubschemas } from "../schema/subschemas.js";
import { checkSchema, metaSchemaAt } from "./check-schema.js";
import { intersection, union } from "./merge-schemas.js";
import {
  acceptsNothing,
  annotationsOf,
  AT,
  noteOf,
  type SchemaNode,
  type SchemaTree,
  typesOf,
  withNote,
  without,
} from "./schema-node.js";

/** Repeating larger parts could make a small schema grow exponentially. */
const MAX_INLINED_NODES = 200;
/** These only serve references. */
const DROPPED = ["definitions", "discriminator", "id"];
const APPLICATORS = ["allOf", "anyOf", "oneOf", "if", "dependentSchemas", "$ref"];
const ANNOTATION_TYPES = new Map([
  ["title", "string"],
  ["description", "string"],
  ["deprecated", "boolean"],
  ["readOnly", "boolean"],
  ["writeOnly", "boolean"],
]);

/** Whether a keyword is left out. An annotation of the wrong type harms no call, but would fail the request. */
function isDropped(keyword: string, value: unknown): boolean {
  if (keyword === "examples") return !Array.isArray(value);
  const type = ANNOTATION_TYPES.get(keyword);
  return type ? typeof value !== type : keyword.startsWith("$") || DROPPED.includes(keyword);
}

/** The JSON Pointer of each object in `root`. */
function pointersIn(root: object): Map<unknown, string> {
  const pointers = new Map<unknown, string>([[root, ""]]);
  for (const [parent, pointer] of pointers) {
    for (const [key, child] of Object.entries(parent as object)) {
      if (typeof child !== "object" || child === null) continue;
      pointers.set(child, `${pointer}/${escapeToken(key)}`);
    }
  }
  return pointers;
}

/** Rewrites `items: false` as `maxItems`, and `unevaluatedProperties` as `additionalProperties` where they mean the same. */
function simplifyExtras(node: SchemaNode): SchemaNode {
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

/** Removes repeated entries and empty lists, which providers refuse. */
function tidyLists(node: SchemaNode): SchemaNode {
  const types = typesOf(node);
  if (types) {
    const distinct = [...new Set(types)];
    node = { ...node, type: distinct.length === 1 ? distinct[0] : distinct };
  }
  if (node.prefixItems?.length === 0) node = without(node, "prefixItems");
  if (node.enum?.length === 0 || types?.length === 0) return { ...annotationsOf(node), not: {} };
  return node.required ? { ...node, required: [...new Set(node.required)] } : node;
}

/** A provider may refuse a pattern in another language's syntax, so that goes into the description. */
function withStandardPattern(node: SchemaNode): SchemaNode {
  const { pattern } = node;
  if (typeof pattern !== "string" || isJavaScriptPattern(pattern)) return node;
  return withNote(without(node, "pattern"), noteOf("pattern", pattern));
}

/**
 * Brings a schema of any draft into normal form. Unlike the dispatcher's form, this one is for a model to read: it
 * keeps descriptions and inlines references. Throws a `SchemaProblem` if the schema is not valid.
 */
export function toTree(parameters: JsonSchema): SchemaTree {
  checkSchema(parameters);
  const resolver = new RefResolver(parameters, metaSchemaAt);
  const pointers = pointersIn(parameters);
  const defs = new Map<string, SchemaNode>();
  const finished = new Map<unknown, SchemaNode>();
  const started = new Set<unknown>();
  const refs = new Map<unknown, string>();

  function refTo(target: unknown): string {
    return cached(refs, target, () => {
      const name = pointers.get(target)?.split("/").at(-1) || "Arguments";
      let ref = `#/$defs/${name.replace(/[^\w-]/g, "_")}`;
      while ([...refs.values()].includes(ref)) ref += "_";
      return ref;
    });
  }

  function visitTarget(target: unknown): SchemaNode {
    if (started.has(target)) return finished.get(target) ?? { $ref: refTo(target) };
    started.add(target);
    let node = visit(target, "");
    if (refs.has(target) || (target !== parameters && allSubschemas(node).length > MAX_INLINED_NODES)) {
      defs.set(refTo(target), node);
      node = { $ref: refTo(target) };
    }
    finished.set(target, node);
    return node;
  }

  /** `near` stands in for the pointer of a schema that has none of its own, such as `true`. */
  function visit(source: unknown, near: string): SchemaNode {
    if (!isObject(source)) return source ? { [AT]: near } : { not: {}, [AT]: near };
    const pointer = pointers.get(source) ?? near;
    const modern = Object.entries(modernize(source, isDraft4(parameters)));
    const kept = Object.fromEntries(modern.filter(([keyword, value]) => !isDropped(keyword, value)));
    const converted = mapSubschemas(kept, (child) => visit(child, pointer), { withBooleans: true });
    const node = withStandardPattern(tidyLists({ ...converted, [AT]: pointer }));
    const refTargets = REF_KEYWORDS.flatMap((keyword) => {
      const ref = source[keyword];
      return typeof ref === "string" ? [visitTarget(resolver.resolve(ref, source))] : [];
    });
    const own = without(node, "allOf", "anyOf", "unevaluatedProperties");
    const members = node.anyOf ? [union(node.anyOf)] : [];
    const merged = intersection([simplifyExtras(own), ...refTargets, ...(node.allOf ?? []), ...members]);
    // `unevaluatedProperties` depends on all the parts, so it is added after they are merged.
    const { unevaluatedProperties } = node;
    return unevaluatedProperties ? simplifyExtras({ ...merged, unevaluatedProperties }) : merged;
  }

  return { root: visitTarget(parameters), defs };
}
