import { setOwn } from "../json/json.js";
import { mapSubschemas } from "../schema/subschemas.js";
import type { Dialect } from "./dialect.js";
import { union } from "./merge-schemas.js";
import {
  acceptsAll,
  acceptsNothing,
  ANNOTATIONS,
  AT,
  noteOf,
  NOTES,
  type SchemaNode,
  type SchemaTree,
  typesOf,
  without,
  withRemark,
} from "./schema-node.js";

/** A schema as the SDKs type it. */
export type WireSchema = { type: "object"; [keyword: string]: unknown };

/** Constraints of one node that only its description states. */
export interface Moved {
  readonly pointer: string;
  readonly notes: readonly string[];
}

const FLAGS = ["uniqueItems", "deprecated", "readOnly", "writeOnly"];

/** Whether a keyword tells a model nothing, so that it needs no place in the description. */
function isUninformative(keyword: string, value: unknown): boolean {
  if (keyword === "default") return value === null;
  if (keyword === "propertyNames") return acceptsAll(without(value as SchemaNode, "type"));
  return keyword.startsWith("x-") || (value === false && FLAGS.includes(keyword));
}

/** Rewrites a node with keywords that the dialect has. The result accepts the same values, or more. */
function toDialectKeywords(node: SchemaNode, dialect: Dialect): SchemaNode {
  if (dialect.constAsEnum && "const" in node) {
    node = { ...without(node, "const"), enum: [node.const as null] };
  }
  if (typesOf(node)?.includes("array") && !node.items) {
    const { prefixItems = [], maxItems = Infinity } = node;
    // OpenAI wants `items` even where no item can reach it.
    node = { ...node, items: maxItems > 0 && maxItems <= prefixItems.length ? union(prefixItems) : {} };
  }
  const { patternProperties, additionalProperties } = node;
  if (patternProperties && additionalProperties !== undefined && !dialect.takes("patternProperties", {})) {
    // Without the patterns, the properties that match them count as additional ones.
    const rules = [...Object.values(patternProperties), additionalProperties || { not: {} }];
    node = { ...node, additionalProperties: union(rules) };
  }
  return node;
}

/** Writes `tree` in a dialect. Each keyword that the dialect lacks moves into the description of its node. */
export function writeSchema(tree: SchemaTree, dialect: Dialect): { schema: WireSchema; moved: Moved[] } {
  const moved: Moved[] = [];

  function write(source: SchemaNode): Record<string, unknown> {
    const node = toDialectKeywords(source, dialect);
    const taken: Record<string, unknown> = {};
    const constraints = [...(node[NOTES] ?? [])];
    const remarks: string[] = [];
    for (const [keyword, value] of Object.entries(node)) {
      if (keyword === "description" || dialect.takes(keyword, value)) {
        setOwn(taken, keyword, value);
      } else if (keyword === "not" && acceptsNothing(node)) constraints.push("no value is allowed here");
      else if (isUninformative(keyword, value)) continue;
      else (ANNOTATIONS.includes(keyword) ? remarks : constraints).push(noteOf(keyword, value));
    }
    if (taken.additionalProperties && Object.keys(taken.additionalProperties).length === 0)
      taken.additionalProperties = true;
    const written = mapSubschemas(taken, write);
    if (constraints.length > 0) moved.push({ pointer: node[AT] ?? "", notes: constraints });
    const notes = [...constraints, ...remarks].join("; ");
    if (notes) written.description = withRemark(node, notes).description;
    const { $ref, ...beside } = written;
    return dialect.bareRefs && $ref && Object.keys(beside).length > 0
      ? { ...beside, anyOf: [{ $ref }] }
      : written;
  }

  // OpenAI refuses a root without `properties`.
  const root = write({ ...tree.root, properties: tree.root.properties ?? {} });
  const defs = [...tree.defs].map(([ref, def]) => [ref.slice(ref.lastIndexOf("/") + 1), write(def)] as const);
  const schema = {
    ...root,
    type: "object" as const,
    ...(defs.length > 0 && { $defs: Object.fromEntries(defs) }),
  };
  return { schema, moved };
}
