import { equalJson } from "../json/json.js";
import { subschemasOf } from "../schema/subschemas.js";
import { isTagged, keepsFillerNull, takesNull } from "./compare-schemas.js";
import { intersection, mergeSchemas, union } from "./merge-schemas.js";
import type { ObjectRoot } from "./object-root.js";
import {
  acceptsAll,
  acceptsNothing,
  annotationsOf,
  AT,
  constraintsOf,
  mapParts,
  noteOf,
  propertyOf,
  type SchemaNode,
  SchemaProblem,
  type SchemaTree,
  withNote,
  without,
} from "./schema-node.js";
import { splitTypes } from "./split-types.js";

/** Spreading an object over the members of nested unions multiplies it. */
const MAX_NODES = 20_000;
const SHAPE_KEYWORDS = ["type", "$ref", "properties", "items", "prefixItems", "enum", "const", "anyOf"];

const OBSTACLES = {
  mixed: [
    "its arguments are a union of objects",
    "Put the union in a property, or make a tool of each member.",
  ],
  untyped: ["it takes a value of any type", "Give the value a type."],
  impossible: ["no value fits one of its parts", "Correct the schema."],
  unmerged: ["it combines schemas that cannot be written as one", "Write them as one type."],
  open: [
    "it takes an object with properties that it does not list",
    "List the properties, or take an array of key and value pairs.",
  ],
  nullable: [
    "a property is both optional and nullable, and strict mode cannot tell null from absent",
    "Make the property only optional or only nullable, or give it the default null.",
  ],
  ambiguous: [
    "in one of its unions, null for a property left out would be a value of another member",
    "Give the members a required property that tells them apart.",
  ],
  huge: ["its unions make it too large", "Simplify the unions."],
} as const;

function obstacle(node: SchemaNode, kind: keyof typeof OBSTACLES): SchemaProblem {
  const [message, remedy] = OBSTACLES[kind];
  return new SchemaProblem(node[AT] ?? "", message, remedy);
}

/** The property names that `node` or its conditions mention. */
function namesUsed(node: SchemaNode): string[] {
  const conditions = subschemasOf(without(node, "not"), "value");
  return [
    ...Object.keys(node.properties ?? {}),
    ...(node.required ?? []),
    ...(Object.values(node.dependentRequired ?? {}).flat() as string[]),
    ...conditions.flatMap(namesUsed),
  ];
}

/** Whether closing `node` would take away something that its author meant to allow. */
function needsExtraProperties(node: SchemaNode, isRoot: boolean): boolean {
  if (node.patternProperties) return true;
  if (namesUsed(node).some((name) => !propertyOf(node, name))) return true;
  if (node.additionalProperties !== undefined) return node.additionalProperties !== false;
  const unevaluated = node.unevaluatedProperties as SchemaNode | undefined;
  if (unevaluated) return !acceptsNothing(unevaluated);
  const count = Object.keys(node.properties ?? {}).length;
  // An empty list at the root is how a tool says that it takes no arguments.
  if (count === 0 && !(isRoot && node.properties)) return true;
  return "propertyNames" in node || Number(node.minProperties ?? 0) > count;
}

/** A strict property that takes `null` too. */
function orNull(node: SchemaNode): SchemaNode {
  return { ...annotationsOf(node), anyOf: [...(node.anyOf ?? [constraintsOf(node)]), { type: "null" }] };
}

/**
 * Rewrites `tree` with closed objects and a type everywhere. With `requireAll`, an optional property becomes a
 * required one that takes `null`. Throws a `SchemaProblem` where that would change what the tool can be sent.
 */
export function makeStrict(tree: ObjectRoot, requireAll: boolean): SchemaTree {
  const { defs } = tree;
  const done = new Map<SchemaNode, { strict: SchemaNode; size: number }>();
  let visited = 0;

  function strictProperty(property: SchemaNode, isRequired: boolean): SchemaNode {
    const strict = visit(property);
    if (isRequired || !requireAll) return strict;
    if (!takesNull(property, defs)) return orNull(strict);
    // The dispatcher fills this default in, so absent and null are the same to the tool.
    if (property.default === null) return strict;
    throw obstacle(property, "nullable");
  }

  function strictObject(node: SchemaNode, isRoot = false): SchemaNode {
    if (needsExtraProperties(node, isRoot)) throw obstacle(node, "open");
    const required = node.required ?? [];
    const properties = Object.entries(node.properties ?? {})
      .filter(([name, property]) => required.includes(name) || !acceptsNothing(property))
      .map(([name, property]) => [name, strictProperty(property, required.includes(name))] as const);
    return {
      ...without(node, "unevaluatedProperties"),
      properties: Object.fromEntries(properties),
      required: requireAll ? properties.map(([name]) => name) : required,
      additionalProperties: false,
    };
  }

  function strictArray(node: SchemaNode): SchemaNode {
    const { prefixItems = [], items = { [AT]: node[AT] }, maxItems = Infinity } = node;
    const kinds = maxItems <= prefixItems.length && maxItems > 0 ? prefixItems : [...prefixItems, items];
    const all = union(kinds);
    const strict = { ...without(node, "prefixItems"), items: visit(all) };
    const isUniform = kinds.every((kind) => equalJson(kind, all));
    return isUniform ? strict : withNote(strict, noteOf("prefixItems", prefixItems));
  }

  function strictUnion(node: SchemaNode, anyOf: readonly SchemaNode[]): SchemaNode {
    const base = constraintsOf(without(node, "anyOf"));
    const addsShape = anyOf.some((member) => SHAPE_KEYWORDS.some((keyword) => keyword in member));
    if (!addsShape && base.type !== undefined) {
      if (base.properties && needsExtraProperties(node, false)) throw obstacle(node, "open");
      return withNote(visit(without(node, "anyOf")), noteOf("anyOf", anyOf));
    }
    const members = anyOf
      .map((member) => {
        const target = defs.get(member.$ref ?? "");
        if (acceptsAll(base) || (target && equalJson(mergeSchemas(target, base), target))) return member;
        return intersection([member, base]);
      })
      .filter((member) => !acceptsNothing(member));
    if (members.length === 0) throw obstacle(node, "impossible");
    const strict = members.map(visit);
    const mayConfuse = requireAll && !isTagged(members, defs);
    if (mayConfuse && members.some((a) => members.some((b) => a !== b && keepsFillerNull(a, b, defs)))) {
      throw obstacle(node, "ambiguous");
    }
    return { ...annotationsOf(node), anyOf: strict };
  }

  /** A part that is repeated is rewritten once, but counts each time. */
  function visit(source: SchemaNode): SchemaNode {
    const before = visited;
    const known = done.get(source);
    visited += known?.size ?? 1;
    if (visited > MAX_NODES) throw obstacle(tree.root, "huge");
    if (known) return known.strict;
    const strict = rewrite(source);
    done.set(source, { strict, size: visited - before });
    return strict;
  }

  function rewrite(source: SchemaNode): SchemaNode {
    if (source.$ref !== undefined) return source;
    if (source.allOf) throw obstacle(source, "unmerged");
    const node = source.anyOf ? source : splitTypes(source);
    if (acceptsNothing(node)) throw obstacle(source, "impossible");
    if (node.anyOf) return strictUnion(node, node.anyOf);
    if (node.type === undefined) throw obstacle(node, "untyped");
    if (node.type === "object") return strictObject(node);
    return node.type === "array" ? strictArray(node) : node;
  }

  if (tree.mixesMembers) throw obstacle(tree.root, "mixed");
  return mapParts(tree, (part) => (part === tree.root ? strictObject(part, true) : visit(part)));
}
