import { createHash } from "node:crypto";
import { cached } from "../../src/json/cached.js";
import { ALIAS_PREFIX, type Signature } from "../entry.js";

/** A type as pieces of source text and the types between them. Shapes may be shared, and may form cycles. */
export interface Shape {
  readonly parts: readonly (string | Shape)[];
  /** Whether the parts are the members of a union, in no particular order. */
  readonly isUnion?: boolean;
}

/** How many levels of the members of a union decide their order. */
const SORT_DEPTH = 12;

/** Writes a shape as a type. An object that is used more than once gets an alias, which also ends a cycle. */
export function shapeText(root: Shape): Signature {
  const uses = countUses(root);
  const aliases: string[] = [];
  const names = new Map<Shape, string>();
  const digests = Array.from({ length: SORT_DEPTH }, () => new Map<Shape, string>());

  // The checker orders a union by when it met each member, which an edit elsewhere can change.
  function digest(part: string | Shape, depth = 0): string {
    if (typeof part === "string") return part;
    const known = digests[depth];
    if (!known) return "";
    return cached(known, part, () => {
      const inner = part.parts.map((each) => digest(each, depth + 1));
      return createHash("sha1")
        .update((part.isUnion ? inner.sort() : inner).join())
        .digest("hex");
    });
  }

  function unionText({ parts }: Shape): string {
    const objects = parts.filter((part) => !isLeaf(part));
    if (objects.length > 1) objects.sort((a, b) => digest(a).localeCompare(digest(b), "en"));
    const leaves = new Set(parts.filter(isLeaf).map(write));
    if (leaves.has("true") && leaves.delete("false") && leaves.delete("true")) leaves.add("boolean");
    return [...objects.map(write), ...[...leaves].sort()].join(" | ") || "never";
  }

  function write(part: string | Shape): string {
    if (typeof part === "string") return part;
    if (part.isUnion) return unionText(part);
    if (uses.get(part) === 1 || isLeaf(part) || isPlainList(part)) return part.parts.map(write).join("");
    let name = names.get(part);
    if (name === undefined) {
      const count = aliases.push("");
      names.set(part, (name = `${ALIAS_PREFIX}${count}`));
      aliases[count - 1] = part.parts.map(write).join("");
    }
    return name;
  }

  return { type: write(root), aliases };
}

function countUses(root: Shape): Map<Shape, number> {
  const uses = new Map([[root, 1]]);
  for (const [shape] of uses) {
    for (const part of shape.parts) if (typeof part !== "string") uses.set(part, (uses.get(part) ?? 0) + 1);
  }
  return uses;
}

function isLeaf(part: string | Shape): boolean {
  return typeof part === "string" || (!part.isUnion && part.parts.length === 1);
}

/** As `Array<string>`, which is shorter than an alias. */
function isPlainList({ parts: [start, element] }: Shape): boolean {
  return (
    start === "Array<" &&
    typeof element === "object" &&
    element.parts.length === 1 &&
    element.parts.every(isLeaf)
  );
}
