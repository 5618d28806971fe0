// These comparisons are conservative: when in doubt, two schemas overlap and a schema accepts null.
import { cached } from "../json/cached.js";
import { canonicalText, equalJson } from "../json/json.js";
import { mergeSchemas } from "./merge-schemas.js";
import {
  acceptsAll,
  acceptsNothing,
  propertyOf,
  type SchemaNode,
  type SchemaTree,
  valuesOf,
  without,
} from "./schema-node.js";
import { byType } from "./split-types.js";

type Defs = SchemaTree["defs"];

/** How far into two objects the search for a property that tells them apart goes. */
const MAX_DEPTH = 3;
/** Unions inside unions multiply, so a small schema could otherwise take hours. */
const MAX_ALTERNATIVES = 256;
const MAX_PAIRS = 2000;
/** Marks a node that stands for many alternatives, and keeps only their type. */
const SUMMARY = "$summary";
const ANYTHING: SchemaNode = {};
const NOTHING: SchemaNode = { not: {} };

/** The members of a union are compared in pairs, so their alternatives are cached. A node belongs to one tree only. */
const known = new WeakMap<SchemaNode, SchemaNode[]>();

/** The kinds of value that `node` takes, each with at most one type, and neither a reference nor a union. */
function alternativesOf(node: SchemaNode, defs: Defs): SchemaNode[] {
  return cached(known, node, () => findAlternatives(node, defs));
}

function findAlternatives(node: SchemaNode, defs: Defs): SchemaNode[] {
  if (node.$ref !== undefined) return alternativesOf(defs.get(node.$ref) ?? {}, defs);
  const members = node.anyOf ?? node.oneOf;
  if (!members) return byType(node).filter((alternative) => !acceptsNothing(alternative));
  const base = without(node, node.anyOf ? "anyOf" : "oneOf");
  const inner = [...new Set(members.flatMap((member) => alternativesOf(member, defs)))];
  const all = acceptsAll(base)
    ? inner
    : inner.flatMap((member) => alternativesOf(mergeSchemas(member, base) ?? member, defs));
  if (all.length <= MAX_ALTERNATIVES + members.length) return all;
  return [...new Set(all.map(({ type }) => type))].map((type) => ({
    ...(type && { type }),
    [SUMMARY]: true,
  }));
}

/** Whether `node` accepts `null`. */
export function takesNull(node: SchemaNode, defs: Defs): boolean {
  return alternativesOf(node, defs).some(({ type }) => type === undefined || type === "null");
}

/** The schema that a property of `node` must fit, declared or not. */
function propertySchema(node: SchemaNode, name: string): SchemaNode {
  const extra = node.patternProperties ? ANYTHING : (node.additionalProperties ?? ANYTHING);
  return propertyOf(node, name) ?? (extra || NOTHING);
}

/** Whether a property that `a` requires rules out `b`. */
function rulesOut(a: SchemaNode, b: SchemaNode, defs: Defs, depth: number): boolean {
  return (a.required ?? []).some((name) =>
    areDisjoint(propertySchema(a, name), propertySchema(b, name), defs, depth + 1),
  );
}

/** The values that `node` takes, or those of its required property `key`, if it lists them all. */
function tagsOf(node: SchemaNode, defs: Defs, key?: string): (string | undefined)[] {
  return alternativesOf(node, defs).flatMap((each) => {
    if (key === undefined) return valuesOf(each)?.map(canonicalText) ?? [undefined];
    return each.type === "object" && each.required?.includes(key)
      ? tagsOf(propertySchema(each, key), defs)
      : [undefined];
  });
}

/** Whether listed values tell all the members of a union apart. That spares comparing a large one in pairs. */
export function isTagged(members: readonly SchemaNode[], defs: Defs): boolean {
  const keys = alternativesOf(members[0] ?? ANYTHING, defs)[0]?.required ?? [];
  return [undefined, ...keys].some((key) => {
    const tags = members.flatMap((member) => tagsOf(member, defs, key));
    return !tags.includes(undefined) && new Set(tags).size === tags.length;
  });
}

/** Whether no value fits both schemas. */
export function areDisjoint(left: SchemaNode, right: SchemaNode, defs: Defs, depth = 0): boolean {
  const kindOf = ({ type }: SchemaNode): unknown => (type === "integer" ? "number" : type);
  const differ = (a: SchemaNode, b: SchemaNode): boolean => {
    if (a.type === undefined || b.type === undefined) return false;
    if (kindOf(a) !== kindOf(b)) return true;
    const [ours, theirs] = [valuesOf(a), valuesOf(b)];
    if (ours && theirs) return !ours.some((value) => theirs.some((other) => equalJson(value, other)));
    return depth < MAX_DEPTH && (rulesOut(a, b, defs, depth) || rulesOut(b, a, defs, depth));
  };
  const others = alternativesOf(right, defs);
  return alternativesOf(left, defs).every((a) => others.every((b) => differ(a, b)));
}

/**
 * Whether `other` could accept a value of `member` that has `null` for a property left out. In a union of the two
 * such a value would be valid as it is, so the tool would get the `null`.
 */
export function keepsFillerNull(
  member: SchemaNode,
  other: SchemaNode,
  defs: Defs,
  seen = { pairs: new Map<SchemaNode, Set<SchemaNode>>(), count: 0 },
): boolean {
  // The unions inside one type are checked on their own.
  if (member === other || (member.$ref !== undefined && member.$ref === other.$ref)) return false;
  const compared = cached(seen.pairs, member, () => new Set());
  if (compared.has(other)) return false;
  compared.add(other);
  if (++seen.count > MAX_PAIRS) return true;
  const itemsOf = (node: SchemaNode): SchemaNode[] => [...(node.prefixItems ?? []), node.items ?? ANYTHING];
  const keeps = (a: SchemaNode, b: SchemaNode): boolean => {
    if (b.type !== undefined && b.type !== a.type) return false;
    if (a[SUMMARY] && (a.type === "object" || a.type === "array")) return true;
    if (a.type === "array") {
      return itemsOf(a).some((ours) =>
        itemsOf(b).some((theirs) => keepsFillerNull(ours, theirs, defs, seen)),
      );
    }
    if (!a.properties || rulesOut(a, b, defs, 0)) return false;
    const properties = Object.entries(a.properties);
    const fits =
      (b.required ?? []).every((name) => propertyOf(a, name)) &&
      !properties.some(([name]) => acceptsNothing(propertySchema(b, name)));
    return (
      fits &&
      properties.some(([name, property]) => {
        const isFilled = !a.required?.includes(name) && !takesNull(property, defs);
        const rule = propertySchema(b, name);
        return (isFilled && takesNull(rule, defs)) || keepsFillerNull(property, rule, defs, seen);
      })
    );
  };
  const others = alternativesOf(other, defs);
  return alternativesOf(member, defs).some((a) => others.some((b) => keeps(a, b)));
}
