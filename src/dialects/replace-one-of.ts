import { areDisjoint, isTagged } from "./compare-schemas.js";
import { mapNodes, type SchemaTree, withNote, without } from "./schema-node.js";

/**
 * Writes `oneOf` as `anyOf`, which every provider knows. That is exact if no value fits two members. Otherwise
 * it stays where the provider has it (`keepOverlapping`), and leaves a note where not.
 */
export function replaceOneOf(tree: SchemaTree, keepOverlapping: boolean): SchemaTree {
  return mapNodes(tree, (node) => {
    const { oneOf } = node;
    if (!oneOf || node.anyOf) return node;
    const replaced = { ...without(node, "oneOf"), anyOf: oneOf };
    if (isTagged(oneOf, tree.defs)) return replaced;
    if (oneOf.every((a, i) => oneOf.slice(0, i).every((b) => areDisjoint(a, b, tree.defs)))) return replaced;
    return keepOverlapping ? node : withNote(replaced, "oneOf: exactly one alternative must match");
  });
}
