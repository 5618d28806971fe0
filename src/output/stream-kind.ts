// The kinds of value that deliver their content over time. They are recognised by shape, which holds across realms.

/** The kind of stream that a value is, or nothing for ordinary data. */
export function streamKindOf(
  value: unknown,
): "stream" | "iterable" | "observable" | "response" | "blob" | "file" | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  const members = value as Record<string | symbol, unknown>;
  if (typeof members.getReader === "function") return "stream";
  if (typeof members[Symbol.asyncIterator] === "function")
    return typeof members.pipe === "function" ? "stream" : isPage(members) ? undefined : "iterable";
  if (typeof members.subscribe === "function")
    return "@@observable" in value || Reflect.get(Symbol, "observable") in value ? "observable" : undefined;
  // NestJS's `StreamableFile`.
  if (typeof members.getStream === "function") return "getHeaders" in value ? "file" : undefined;
  if (typeof members.arrayBuffer !== "function") return undefined;
  return "headers" in value && "status" in value ? "response" : "stream" in value ? "blob" : undefined;
}

/** One page of an SDK's list. It holds its data, and iterating over it would fetch every further page. */
function isPage(members: Record<string, unknown>): boolean {
  return "hasNextPage" in members || "toJSON" in members || Array.isArray(members.data);
}
