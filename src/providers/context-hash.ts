import { canonicalText } from "../json/json.js";

/** A short hash of a JSON value, whatever the order of its keys. A database may reorder those of a saved history. */
export async function contextHash(value: unknown): Promise<string> {
  const text = canonicalText(JSON.parse(JSON.stringify(value)));
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return btoa(String.fromCharCode(...new Uint8Array(digest, 0, 12)));
}

/** An entry of a request's history, with the `context` of the native turn that it comes from. */
export interface Written<Entry> {
  readonly entry: Entry;
  readonly context?: string | undefined;
}

/**
 * Claude's thinking is valid only after the very system prompt, tools and messages that it first followed; anything
 * else is a 400. This applies `withoutThinking` to each turn whose prefix has changed, and gives the hash of the
 * whole request, which is the prefix of the reply.
 */
export async function dropStaleThinking<Entry>(
  head: unknown,
  history: readonly Written<Entry>[],
  withoutThinking: (entry: Entry) => Entry[],
): Promise<{ entries: Entry[]; context: string }> {
  const entries: Entry[] = [];
  let prefix = await contextHash(head);
  for (const { entry, context = prefix } of history) {
    const kept = context === prefix ? [entry] : withoutThinking(entry);
    entries.push(...kept);
    if (kept.length > 0) prefix = await contextHash([prefix, kept]);
  }
  return { entries, context: prefix };
}
