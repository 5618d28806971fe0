// Works out which members of a union a model had in mind for a value that fits none.
import { cached } from "../json/cached.js";
import { isObject } from "../json/json.js";
import type { SchemaInterpreter } from "./interpreter.js";
import { kindOf, type Kind, type SchemaObject, type Schema } from "./schema-object.js";
import { unionsOf, type SchemaGraph } from "./schema-graph.js";
import { fold } from "../json/spelling.js";

/** The keywords that add no constraint to a schema's union. */
const BESIDE_A_UNION = /^(?:\$\w+|(?:all|any|one)Of|type|title|description|default|examples|deprecated)$/;

const OPEN_KINDS: readonly Kind[] = ["string", "number", "boolean", "object", "array"];

/** The members that take the value's kind, with nested unions flattened. */
export function membersOfKind(
  interpreter: SchemaInterpreter,
  members: readonly Schema[],
  value: unknown,
): Schema[] {
  const { graph } = interpreter;
  const open = new Set(members);
  const found: Schema[] = [];
  for (const member of open) {
    if (!graph.takes(member, kindOf(value))) continue;
    const parts = graph.parts(member);
    const [inner, second] = parts.flatMap(unionsOf);
    const isOnlyUnion =
      inner &&
      !second &&
      !inner.some((schema) => interpreter.accepts(schema, value)) &&
      parts.every((part) => Object.keys(part).every((keyword) => BESIDE_A_UNION.test(keyword)));
    if (isOnlyUnion) inner.forEach((schema) => open.add(schema));
    else found.push(member);
  }
  return found;
}

/** The values that a member lists for one key. */
export interface Tag {
  readonly values: readonly unknown[];
  /** Their forms as folded text, which a repair could still turn into one of them. */
  readonly folded: ReadonlySet<string>;
}

const tags = /* @__PURE__ */ new WeakMap<SchemaObject, Map<string, Tag>>();

/** A member's properties that allow only listed values. */
export function tagsOf(graph: SchemaGraph, member: Schema): ReadonlyMap<string, Tag> {
  if (typeof member === "boolean") return new Map();
  return cached(tags, member, () => {
    const found = new Map<string, Tag>();
    for (const [key, schema] of graph
      .parts(member)
      .flatMap((part) => Object.entries(part.properties ?? {}))) {
      const values = graph.literals(schema);
      if (values.length === 0 || OPEN_KINDS.some((kind) => graph.takes(schema, kind))) continue;
      found.set(key, { values, folded: new Set(values.map((value) => fold(String(value).trim()))) });
    }
    return found;
  });
}

/** The keys that tell members apart: two or more of them list values for it, and not the same ones. */
export function tagKeys(graph: SchemaGraph, members: readonly Schema[]): string[] {
  return [...new Set(members.flatMap((member) => graph.declaredKeys(member)))].filter((key) => {
    const lists = members
      .map((member) => tagsOf(graph, member).get(key)?.values)
      .filter((values) => values !== undefined);
    return lists.some((values) => String(values) !== String(lists[0]));
  });
}

/**
 * The members that the value's tags do not rule out. An exact tag beats one that is spelt differently, and a tag
 * that no member knows rules out nothing.
 */
export function membersByTag(
  graph: SchemaGraph,
  members: readonly Schema[],
  value: unknown,
): readonly Schema[] {
  if (!isObject(value) || members.length < 2) return members;
  let left = members;
  for (const key of Object.keys(value)) {
    const given = value[key];
    if (typeof given === "object") continue;
    const known = left.map((member) => tagsOf(graph, member).get(key));
    if (!known.some(Boolean)) continue;
    const folded = fold(String(given).trim());
    const tests = [(tag: Tag) => tag.values.includes(given), (tag: Tag) => tag.folded.has(folded)];
    const test = tests.find((matches) => known.some((tag) => tag && matches(tag)));
    if (test) left = left.filter((_, at) => !known[at] || test(known[at]));
  }
  return left;
}

/** The member that the value comes closest to; the first of equals. */
export function closestMember(
  interpreter: SchemaInterpreter,
  members: readonly Schema[],
  value: unknown,
): Schema | undefined {
  if (members.length < 2) return members[0];
  const scores = members.map((member) => closeness(interpreter, member, value));
  return members[scores.indexOf(Math.max(...scores))];
}

function closeness(interpreter: SchemaInterpreter, member: Schema, value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const { graph } = interpreter;
  const parts = graph.parts(member);
  const known = new Set(graph.declaredKeys(member).map(fold));
  let score = 0;
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const schemas = parts.flatMap((part) => interpreter.childSchemas(part, value, key));
    if (typeof key === "string" && known.has(fold(key))) score += 4;
    if (schemas.length === 0) continue;
    if (schemas.every((schema) => interpreter.accepts(schema, child))) score += 2;
    else if (schemas.every((schema) => graph.takes(schema, kindOf(child)))) score += 1;
  }
  return (
    score - parts.flatMap((part) => part.required ?? []).filter((key) => !Object.hasOwn(value, key)).length
  );
}
