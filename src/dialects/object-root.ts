import { cached } from "../json/cached.js";
import { mapValues } from "../json/json.js";
import { invalidSchema } from "./check-schema.js";
import { intersection, union } from "./merge-schemas.js";
import {
  acceptsNothing,
  allNodes,
  noteOf,
  NOTES,
  propertyOf,
  type SchemaNode,
  type SchemaTree,
  typesOf,
  withNote,
  without,
} from "./schema-node.js";

const BARRED_AT_ROOT = ["anyOf", "oneOf", "allOf", "enum", "const", "not"];

/** A root that providers take. */
export interface ObjectRoot extends SchemaTree {
  /** Whether it lists properties that only some members of a union have. */
  readonly mixesMembers: boolean;
}

const takesObjects = (node: SchemaNode): boolean =>
  !acceptsNothing(node) && (typesOf(node)?.includes("object") ?? true);

/** The members of `node` if it is only an `anyOf`, or else `node` itself. */
const choicesOf = (node: SchemaNode): readonly SchemaNode[] =>
  node.anyOf && Object.keys(node).length === 1 ? node.anyOf : [node];

/** One object that takes whatever any of `members` takes. */
function mergeUnionMembers(members: readonly SchemaNode[], base: SchemaNode): SchemaNode {
  const names = Object.keys(
    Object.assign(Object.create(null), ...members.map((member) => member.properties)),
  );
  // A member that does not declare a property of the base adds no constraint to it.
  const variants = (name: string): SchemaNode[] =>
    members.some((member) => !propertyOf(member, name)) && propertyOf(base, name)
      ? [{}]
      : members.flatMap<SchemaNode>((member) => propertyOf(member, name) ?? []);
  const extras = members.map((member) => (member.patternProperties ? {} : member.additionalProperties));
  return {
    properties: Object.fromEntries(names.map((name) => [name, union(variants(name).flatMap(choicesOf))])),
    required: members[0]?.required?.filter((name) => members.every((m) => m.required?.includes(name))) ?? [],
    ...(extras.every((extra) => extra === false) && { additionalProperties: false }),
    ...(extras.some(Boolean) && { additionalProperties: {} }),
  };
}

/** `node` with the properties of `part` too. */
function withPropertiesOf(node: SchemaNode, part: SchemaNode): SchemaNode {
  const properties = mapValues({ ...node.properties, ...part.properties }, (_, name) =>
    intersection([node, part].flatMap<SchemaNode>((side) => propertyOf(side, name) ?? [])),
  );
  const required = [...new Set([...(node.required ?? []), ...(part.required ?? [])])];
  const additionalProperties = node.additionalProperties ?? part.additionalProperties;
  return {
    ...node,
    properties,
    ...(required.length > 0 && { required }),
    ...(additionalProperties !== undefined && !part.patternProperties && { additionalProperties }),
  };
}

/** A union member for the root's description, without what the root's properties already state. */
function summarize(member: SchemaNode, root: SchemaNode): SchemaNode {
  if (!member.properties) return member;
  const properties = mapValues(member.properties, (property, name) =>
    JSON.stringify(property) === JSON.stringify(propertyOf(root, name))
      ? {}
      : without(property, "description"),
  );
  return { ...without(member, "type"), properties };
}

/** Gives `tree` a plain object as its root. What that cannot say, such as a union, moves into its description. */
export function objectRoot({ root, defs }: SchemaTree): ObjectRoot {
  let mixesMembers = false;
  // There can be exponentially many ways to one reference.
  const followed = new Map<string, SchemaNode>();

  function flatten(node: SchemaNode): SchemaNode {
    const { $ref } = node;
    if ($ref !== undefined) {
      return cached(followed, JSON.stringify(node), () =>
        flatten(intersection([without(node, "$ref"), defs.get($ref) ?? {}])),
      );
    }
    let flat = without(node, ...BARRED_AT_ROOT);
    for (const keyword of BARRED_AT_ROOT.filter((barred) => barred in node)) {
      let shown = node[keyword];
      if (keyword.endsWith("Of")) {
        const members = (shown as SchemaNode[]).map(flatten).filter(takesObjects);
        if (members.length === 0) return { not: {} };
        const parts = keyword === "allOf" ? members : [mergeUnionMembers(members, flat)];
        const before = Object.keys(flat.properties ?? {}).length;
        flat = parts.reduce(withPropertiesOf, flat);
        mixesMembers ||= Object.keys(flat.properties ?? {}).length > before;
        shown = members.map((member) => summarize(member, flat));
        flat = members.flatMap((member) => member[NOTES] ?? []).reduce(withNote, flat);
      }
      flat = withNote(flat, noteOf(keyword, shown));
    }
    return takesObjects(node) ? flat : { not: {} };
  }

  const flat = flatten(root);
  if (!takesObjects(flat)) throw invalidSchema("", "the arguments must be an object");
  const tree = { root: { ...flat, type: "object" }, defs };
  const used = new Set(allNodes(tree).map((node) => node.$ref));
  return { ...tree, defs: new Map([...defs].filter(([ref]) => used.has(ref))), mixesMembers };
}
