import { mapSubschemas, subschemasOf } from "../../../src/schema/subschemas.js";
import { SOURCE, type Draft, type Format, type SharedType } from "./model.js";

/** Below this many characters, a copy is easier to read than a `$ref`, and hardly longer. */
const MIN_SIZE = 200;

/** The types that `root` uses more than once, and that are large enough to be worth a definition. */
export function repeatedTypes(root: Draft, format: Format): Set<SharedType> {
  const uses = new Map<SharedType, number>();
  const pending = [root];
  for (const draft of pending) {
    const type = draft.$recursive ?? draft[SOURCE];
    if (!type) pending.push(...subschemasOf(draft));
    else {
      if (!uses.has(type) && type.body) pending.push(format(type.body));
      uses.set(type, (uses.get(type) ?? 0) + 1);
    }
  }

  // The formatter caches, so drafts form a graph that is far smaller than the tree which it stands for.
  const sizes = new Map<Draft, number>();
  function sizeOf(draft: Draft): number {
    let size = sizes.get(draft);
    if (size !== undefined) return size;
    const { $docs = [], $recursive, ...keywords } = draft;
    size = $recursive ? 0 : JSON.stringify(mapSubschemas(keywords, () => 0)).length;
    size += $docs.find(({ description }) => description)?.description.length ?? 0;
    for (const inner of subschemasOf<Draft>(keywords)) size += sizeOf(inner);
    sizes.set(draft, size);
    return size;
  }
  const isWorthIt = (type: SharedType, count: number) =>
    count > 1 && type.body && sizeOf(format(type.body)) >= MIN_SIZE;
  return new Set([...uses].filter(([type, count]) => isWorthIt(type, count)).map(([type]) => type));
}
