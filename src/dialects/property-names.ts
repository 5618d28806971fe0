import { allNodes, mapNodes, type SchemaNode, type SchemaTree, withNote } from "./schema-node.js";
import { mapNames, type NameRule } from "./tool-names.js";

/** The names that stand in for properties that a provider refuses, by the properties' own names. */
export type Renames = ReadonlyMap<string, string>;

/** Gives each property of `tree` a name that `rule` takes. Its description keeps the real one, which feedback uses. */
export function renameProperties(tree: SchemaTree, rule: NameRule): { tree: SchemaTree; renames: Renames } {
  const names = allNodes(tree).flatMap((node) => Object.keys(node.properties ?? {}));
  const { toWire } = mapNames(names, rule);
  const renames = new Map(names.map((name) => [name, toWire(name)] as const).filter(([a, b]) => a !== b));
  if (renames.size === 0) return { tree, renames };

  const rename = (name: string): string => renames.get(name) ?? name;
  const rekey = <T>(record: unknown, change: (value: T, name: string) => T): Record<string, T> =>
    Object.fromEntries(
      Object.entries(record as Record<string, T>).map(([name, value]) => [rename(name), change(value, name)]),
    );
  const label = (property: SchemaNode, name: string): SchemaNode =>
    renames.has(name) ? withNote(property, `real name: ${JSON.stringify(name)}`) : property;

  const renamed = mapNodes(tree, (node) => ({
    ...node,
    ...(node.properties && { properties: rekey(node.properties, label) }),
    ...(node.required && { required: node.required.map(rename) }),
    ...("dependentSchemas" in node && { dependentSchemas: rekey(node.dependentSchemas, (schema) => schema) }),
    ...("dependentRequired" in node && {
      dependentRequired: rekey<string[]>(node.dependentRequired, (needed) => needed.map(rename)),
    }),
  }));
  return { tree: renamed, renames };
}

/**
 * Renames the keys in JSON text and leaves all the rest as it is, so that the dispatcher still sees text that was
 * cut off, an integer that is too large, or a property sent under both of its names.
 */
export function renameKeys(text: string, renames: Renames): string {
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
