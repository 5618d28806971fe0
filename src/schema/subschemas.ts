// The keywords that hold subschemas, and the functions that visit them. All code that walks a schema uses these.
import { toPointer } from "../json/json-pointer.js";
import { isObject, mapValues } from "../json/json.js";

/** What one keyword holds, and what its subschemas apply to. */
export interface SubschemaKeyword {
  readonly holds: "one" | "list" | "map";
  /** The same `value` as the parent schema, a `member` of it (a property, its name or an item), or `nothing`. */
  readonly appliesTo: "value" | "member" | "nothing";
  /** True if draft 2020-12 has replaced the keyword. */
  readonly isLegacy?: true;
}

/** Every keyword that holds subschemas, in any draft. Before 2020-12, `items` may hold a list too. */
export const SUBSCHEMA_KEYWORDS: ReadonlyMap<string, SubschemaKeyword> = /* @__PURE__ */ new Map([
  ["allOf", { holds: "list", appliesTo: "value" }],
  ["anyOf", { holds: "list", appliesTo: "value" }],
  ["oneOf", { holds: "list", appliesTo: "value" }],
  ["not", { holds: "one", appliesTo: "value" }],
  ["if", { holds: "one", appliesTo: "value" }],
  ["then", { holds: "one", appliesTo: "value" }],
  ["else", { holds: "one", appliesTo: "value" }],
  ["dependentSchemas", { holds: "map", appliesTo: "value" }],
  ["dependencies", { holds: "map", appliesTo: "value", isLegacy: true }],
  ["properties", { holds: "map", appliesTo: "member" }],
  ["patternProperties", { holds: "map", appliesTo: "member" }],
  ["additionalProperties", { holds: "one", appliesTo: "member" }],
  ["unevaluatedProperties", { holds: "one", appliesTo: "member" }],
  ["propertyNames", { holds: "one", appliesTo: "member" }],
  ["prefixItems", { holds: "list", appliesTo: "member" }],
  ["items", { holds: "one", appliesTo: "member" }],
  ["additionalItems", { holds: "one", appliesTo: "member", isLegacy: true }],
  ["unevaluatedItems", { holds: "one", appliesTo: "member" }],
  ["contains", { holds: "one", appliesTo: "member" }],
  ["contentSchema", { holds: "one", appliesTo: "nothing" }],
  ["$defs", { holds: "map", appliesTo: "nothing" }],
  ["definitions", { holds: "map", appliesTo: "nothing", isLegacy: true }],
]);

/** The way from a schema to one directly inside it: `["items"]`, `["anyOf", "0"]` or `["properties", "id"]`. */
export type Steps = readonly [keyword: string, ...key: string[]];

/**
 * A shallow copy of `schema` with each subschema directly inside it replaced. References are not followed.
 * Malformed values are kept as they are, and so are `true` and `false` unless `withBooleans` is set.
 */
export function mapSubschemas<Node extends object>(
  schema: Node,
  change: (subschema: Node, steps: Steps) => unknown,
  { withBooleans = false } = {},
): Node {
  const visit = (child: unknown, ...steps: Steps): unknown =>
    isObject(child) || (withBooleans && typeof child === "boolean") ? change(child as Node, steps) : child;
  const copy = { ...schema } as Record<string, unknown>;
  for (const [keyword, value] of Object.entries(copy)) {
    const holds = SUBSCHEMA_KEYWORDS.get(keyword)?.holds;
    if (holds === undefined) continue;
    if (Array.isArray(value)) copy[keyword] = value.map((child, at) => visit(child, keyword, String(at)));
    else if (holds !== "map" || !isObject(value)) copy[keyword] = visit(value, keyword);
    else copy[keyword] = mapValues(value, (child, key) => visit(child, keyword, key));
  }
  return copy as Node;
}

/** The subschemas directly inside `schema`: all of them, or those that apply to one thing. */
export function subschemasOf<Node extends object>(
  schema: Node,
  appliesTo?: SubschemaKeyword["appliesTo"],
): Node[] {
  const found: Node[] = [];
  mapSubschemas(schema, (child, [keyword]) => {
    if (!appliesTo || SUBSCHEMA_KEYWORDS.get(keyword)?.appliesTo === appliesTo) found.push(child);
  });
  return found;
}

/** `schema` and every subschema in it, each with its JSON Pointer, parents first. */
export function subschemasByPointer<Node extends object>(schema: Node, pointer = ""): [string, Node][] {
  const found: [string, Node][][] = [[[pointer, schema]]];
  mapSubschemas(schema, (child, steps) => found.push(subschemasByPointer(child, pointer + toPointer(steps))));
  return found.flat();
}

/** `schema` and every subschema in it, at any depth, parents first. */
export function allSubschemas<Node extends object>(schema: Node): Node[] {
  return [schema, ...subschemasOf(schema).flatMap(allSubschemas)];
}
