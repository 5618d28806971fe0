/** A key as one token of a JSON Pointer. */
export function escapeToken(key: string | number): string {
  return String(key).replaceAll("~", "~0").replaceAll("/", "~1");
}

/** The key that one token of a JSON Pointer stands for. */
export function unescapeToken(token: string): string {
  return token.replaceAll("~1", "/").replaceAll("~0", "~");
}

/** The JSON Pointer for a path of keys. */
export function toPointer(path: readonly (string | number)[]): string {
  return path.map((key) => `/${escapeToken(key)}`).join("");
}

/** The value that a JSON Pointer leads to. */
export function atPointer(root: unknown, pointer: string): unknown {
  let node = root;
  for (const key of pointer.split("/").slice(1).map(unescapeToken)) {
    if (typeof node !== "object" || node === null || !Object.hasOwn(node, key)) return undefined;
    node = (node as Record<string, unknown>)[key];
  }
  return node;
}
