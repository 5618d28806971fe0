import { isObject, type Json } from "../json/json.js";
import { allNodes, AT, mapNodes, type SchemaNode, type SchemaTree, withRemark } from "./schema-node.js";
import { mapNames, type NameRule } from "./tool-names.js";

/** The names that stand in for properties that a provider refuses, by the properties' own names. */
export type Renames = ReadonlyMap<string, string>;

/** A schema whose properties have names that a provider takes. */
export interface Renamed {
  readonly tree: SchemaTree;
  readonly renames: Renames;
  /** The own name of each property that was renamed, with its pointer. */
  readonly refused: readonly { readonly name: string; readonly pointer: string }[];
}

/** Gives each property of `tree` a name that `rule` takes. Its description keeps the real one, which feedback uses. */
export function renameProperties(tree: SchemaTree, rule: NameRule | undefined): Renamed {
  const refused: Renamed["refused"][number][] = [];
  if (!rule) return { tree, renames: new Map(), refused };
  const names = allNodes(tree).flatMap((node) => Object.keys(node.properties ?? {}));
  const { toWire } = mapNames(names, rule);
  const renames = new Map(names.map((name) => [name, toWire(name)] as const).filter(([a, b]) => a !== b));

  const rename = (name: string): string => renames.get(name) ?? name;
  const rekey = <T>(record: unknown, change: (value: T, name: string) => T): Record<string, T> =>
    Object.fromEntries(
      Object.entries(record as Record<string, T>).map(([name, value]) => [rename(name), change(value, name)]),
    );
  const label = (property: SchemaNode, name: string): SchemaNode => {
    if (!renames.has(name)) return property;
    refused.push({ name, pointer: property[AT] ?? "" });
    return withRemark(property, `real name: ${JSON.stringify(name)}`);
  };

  const renamed = mapNodes(tree, (node) => ({
    ...node,
    ...(node.properties && { properties: rekey(node.properties, label) }),
    ...(node.required && { required: node.required.map(rename) }),
    ...("dependentSchemas" in node && { dependentSchemas: rekey(node.dependentSchemas, (schema) => schema) }),
    ...("dependentRequired" in node && {
      dependentRequired: rekey<string[]>(node.dependentRequired, (needed) => needed.map(rename)),
    }),
  }));
  return { tree: renamed, renames, refused };
}

/**
 * Renames the keys in JSON text and leaves all the rest as it is, so that the dispatcher still sees text that was
 * cut off, an integer that is too large, or a property sent under both of its names.
 */
function renameInText(text: string, renames: Renames): string {
  return text.replace(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g, (whole, quoted: string, colon?: string) => {
    if (colon === undefined) return whole;
    try {
      const renamed = renames.get(JSON.parse(quoted) as string);
      return renamed === undefined ? whole : JSON.stringify(renamed) + colon;
    } catch {
      return whole;
    }
  });
}

/** Renames the keys in a call's arguments, which are JSON text or a value that an SDK has parsed. */
export function renameKeys<Args extends Json>(args: Args, renames: Renames): Args | string {
  if (typeof args === "string") return renameInText(args, renames);
  let collided = false;
  const visit = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(visit);
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(
      ([key, member]) => [renames.get(key) ?? key, visit(member)] as const,
    );
    const renamed = Object.fromEntries(entries);
    collided ||= Object.keys(renamed).length < entries.length;
    return renamed;
  };
  const renamed = visit(args) as Args;
  // Only text can show the dispatcher a key that is there twice.
  return collided ? renameInText(JSON.stringify(args), renames) : renamed;
}
