import { canonicalText, equalJson, type Json } from "../json/json.js";
import {
  acceptsAll,
  acceptsNothing,
  ANNOTATIONS,
  annotationsOf,
  AT,
  constraintsOf,
  NOTES,
  propertyOf,
  type SchemaNode,
  typesOf,
} from "./schema-node.js";

/** Keywords whose meaning depends on their neighbours, so that each group must come from one side. */
const GROUPS = [
  ["prefixItems", "items", "unevaluatedItems"],
  ["if", "then", "else"],
  ["contains", "minContains", "maxContains"],
];

/** Whether `b` declares properties that `a` constrains through `additionalProperties`. */
function hidesProperties(a: SchemaNode, b: SchemaNode): boolean {
  const rule = a.additionalProperties ?? (a.unevaluatedProperties as SchemaNode | undefined) ?? {};
  if (rule && acceptsAll(rule)) return false;
  return (
    b.patternProperties !== undefined || Object.keys(b.properties ?? {}).some((name) => !propertyOf(a, name))
  );
}

/** Whether merging the keywords of the two would change what they accept. */
function cannotMerge(a: SchemaNode, b: SchemaNode): boolean {
  if (acceptsAll(a) || acceptsAll(b)) return false;
  if (a.$ref !== undefined || b.$ref !== undefined) return a.$ref !== b.$ref;
  const splitsGroup = (group: string[]): boolean =>
    [a, b].every((side) => group.some((keyword) => keyword in side)) &&
    group.some((keyword) => keyword in a !== keyword in b);
  return hidesProperties(a, b) || hidesProperties(b, a) || GROUPS.some(splitsGroup);
}

function commonTypes(a: readonly string[], b: readonly string[]): string[] {
  const within = (types: readonly string[], others: readonly string[]): string[] =>
    types.filter((type) => others.includes(type) || (type === "integer" && others.includes("number")));
  return [...new Set([...within(a, b), ...within(b, a)])];
}

/** The value of a keyword that both sides have, or `undefined` if no single value expresses both. */
function mergeKeyword(keyword: string, a: SchemaNode, b: SchemaNode): unknown {
  const [left, right] = [a[keyword], b[keyword]];
  if (ANNOTATIONS.includes(keyword) || equalJson(left, right)) return left;
  if (typeof left === "number" && typeof right === "number") {
    if (/^(min|exclusiveMin)/.test(keyword)) return Math.max(left, right);
    if (/^(max|exclusiveMax)/.test(keyword)) return Math.min(left, right);
  }
  switch (keyword) {
    case "type": {
      const types = commonTypes(typesOf(a) ?? [], typesOf(b) ?? []);
      return types.length === 1 ? types[0] : types;
    }
    case "enum":
      return a.enum?.filter((value: Json) => b.enum?.some((other) => equalJson(value, other)));
    case "required":
      return [...new Set([...(a.required ?? []), ...(b.required ?? [])])];
    case "items":
      return intersection([a.items ?? {}, b.items ?? {}]);
    case "additionalProperties":
      return left && right && intersection([left as SchemaNode, right as SchemaNode]);
    case "properties": {
      const names = Object.keys({ ...a.properties, ...b.properties });
      const both = (name: string): SchemaNode[] =>
        [a, b].flatMap<SchemaNode>((side) => propertyOf(side, name) ?? []);
      return Object.fromEntries(names.map((name) => [name, intersection(both(name))]));
    }
    default:
      return undefined;
  }
}

/** One schema for the values that both accept, or `undefined` if that takes an `allOf`. `a`'s annotations win. */
export function mergeSchemas(a: SchemaNode, b: SchemaNode): SchemaNode | undefined {
  if (cannotMerge(a, b)) return undefined;
  const shared = Object.keys(a).filter((keyword) => Object.hasOwn(b, keyword));
  const values = shared.map((keyword) => [keyword, mergeKeyword(keyword, a, b)] as const);
  if (values.some(([, value]) => value === undefined)) return undefined;
  const merged: SchemaNode = {
    ...a,
    ...b,
    ...Object.fromEntries(values),
    [AT]: a[AT] ?? b[AT],
    [NOTES]: [...new Set([...(a[NOTES] ?? []), ...(b[NOTES] ?? [])])],
  };
  return merged.type?.length === 0 || merged.enum?.length === 0
    ? { ...annotationsOf(merged), not: {} }
    : merged;
}

/** The schema of the values that all of `parts` accept, with `allOf` only for what cannot be merged. */
export function intersection(parts: readonly SchemaNode[]): SchemaNode {
  // The same object, so that results cached for it stay valid.
  if (parts.length === 1 && parts[0]) return parts[0];
  let merged: SchemaNode = {};
  const apart: SchemaNode[] = [];
  for (const part of parts) {
    const next = mergeSchemas(merged, part);
    if (next) merged = next;
    else apart.push(part);
  }
  if (apart.length === 0) return merged;
  if (merged.$ref === undefined) return { ...merged, allOf: [...(merged.allOf ?? []), ...apart] };
  return { ...annotationsOf(merged), allOf: [constraintsOf(merged), ...apart] };
}

/** The schema of the values that any of `members` accepts. */
export function union(members: readonly SchemaNode[]): SchemaNode {
  const possible = members.filter((member) => !acceptsNothing(member));
  if (possible.length <= 1) return possible[0] ?? { not: {} };
  const distinct = [...new Map(possible.map((member) => [canonicalText(member), member])).values()];
  return distinct.length > 1 ? { anyOf: distinct, [AT]: distinct[0]?.[AT] } : (distinct[0] ?? { not: {} });
}
