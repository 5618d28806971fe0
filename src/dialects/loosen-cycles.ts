import { mapValues } from "../json/json.js";
import { allSubschemas, mapSubschemas } from "../schema/subschemas.js";
import { annotationsOf, type SchemaNode, type SchemaTree, withNote, without } from "./schema-node.js";

/** Whether following references from `from` can lead to `to`. */
function leadsTo(from: string, to: string, defs: SchemaTree["defs"]): boolean {
  const reached = new Set([from]);
  for (const ref of reached) {
    for (const { $ref } of allSubschemas<SchemaNode>(defs.get(ref) ?? {}))
      if ($ref !== undefined) reached.add($ref);
  }
  return reached.has(to);
}

/**
 * Gemini takes recursion only through a property that is not required. This makes the innermost property on each
 * cycle optional, and cuts a cycle that passes none. Both leave a note.
 */
export function loosenCycles({ root, defs }: SchemaTree): SchemaTree {
  function loosen(own: string, def: SchemaNode): SchemaNode {
    const closesCycle = ({ $ref }: SchemaNode): boolean => $ref !== undefined && leadsTo($ref, own, defs);

    /** `onCycle` makes the nearest enclosing property optional. */
    function visit(node: SchemaNode, onCycle: (() => void) | undefined): SchemaNode {
      if (closesCycle(node)) {
        onCycle?.();
        return onCycle ? node : withNote(annotationsOf(node), `$ref: ${node.$ref}`);
      }
      const rest = without(node, "properties", "additionalProperties");
      const visited = { ...node, ...mapSubschemas(rest, (child) => visit(child, onCycle)) };
      if (!node.properties) return visited;
      const loosened = new Set<string>();
      const properties = mapValues(node.properties, (property, name) =>
        node.required?.includes(name) ? visit(property, () => loosened.add(name)) : property,
      );
      if (loosened.size === 0) return { ...visited, properties };
      const required = node.required?.filter((name) => !loosened.has(name));
      return withNote({ ...visited, properties, required }, `required: ${JSON.stringify([...loosened])}`);
    }
    return visit(def, undefined);
  }
  return { root, defs: new Map([...defs].map(([ref, def]) => [ref, loosen(ref, def)])) };
}
