import { setOwn, type Json } from "../json/json.js";
import { base64Of, isContent, placeholderOf, type Content } from "./content.js";
import { streamKindOf, tagOf } from "./streams.js";

/** Deeper than this, a value takes the path that notices cycles. */
const PLAIN_DEPTH = 32;

/** Whether a value is its own JSON form, as most results are. It allocates nothing. */
export function isPlainJson(value: unknown, depth = 0): value is Json {
  if (typeof value === "string" || typeof value === "boolean" || value === null) return true;
  if (typeof value !== "object") return Number.isFinite(value);
  if (depth > PLAIN_DEPTH) return false;
  if (Array.isArray(value)) {
    for (const item of value) if (!isPlainJson(item, depth + 1)) return false;
    return !("toJSON" in value);
  }
  if (Object.getPrototypeOf(value) !== Object.prototype || isContent(value)) return false;
  for (const key in value) if (!isPlainJson((value as Record<string, unknown>)[key], depth + 1)) return false;
  return true;
}

/**
 * The JSON form of any value. Unlike `JSON.stringify` it keeps what a `bigint`, a `Map`, a `Set` and bytes hold,
 * and it moves content into `media`. Throws on a circular value.
 */
export function jsonFormOf(root: unknown, media: Content[] = []): Json | undefined {
  const ancestors = new Set<object>();

  function convert(value: unknown): Json | undefined {
    if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
    if (typeof value === "number") return Number.isFinite(value) ? value : null;
    if (typeof value === "bigint") return String(value);
    if (typeof value !== "object") return undefined;
    if (ancestors.has(value))
      throw new TypeError(
        "The result is circular, so it has no JSON form. Return plain data, or set toText.",
      );
    ancestors.add(value);
    const json = convertObject(value);
    ancestors.delete(value);
    return json;
  }

  function convertObject(value: object): Json | undefined {
    if (isContent(value)) {
      media.push(value);
      return placeholderOf(value);
    }
    const tag = tagOf(value);
    if (tag === "Uint8Array" || tag === "ArrayBuffer") return base64Of(value as Uint8Array);
    const { toJSON } = value as { toJSON?: () => unknown };
    const own = typeof toJSON === "function" ? toJSON.call(value) : value;
    if (own !== value) return convert(own);
    if (tag === "Promise") throw new TypeError("The result holds a promise. Await it before returning.");
    // Only the returned value itself is drained.
    if (streamKindOf(value)) return "[a stream or file that was not read]";
    if (tag === "Map") {
      const entries = [...(value as Map<unknown, unknown>)];
      return entries.every(([key]) => typeof key === "string")
        ? fromEntries(entries as [string, unknown][])
        : convert(entries);
    }
    if (Array.isArray(value) || /^Set$|Array$|Generator$|Iterator$/.test(tag)) {
      return Array.from(value as Iterable<unknown>, (item) => convert(item) ?? null);
    }
    // An error's other properties often hold a request with its credentials.
    if (tag === "Error") return { name: (value as Error).name, message: (value as Error).message };
    if (tag === "RegExp" || tag === "URLSearchParams") return String(value);
    if (/^(?:String|Number|Boolean)$/.test(tag)) return convert(value.valueOf());
    return fromEntries(Object.entries(value));
  }

  function fromEntries(entries: readonly [string, unknown][]): Json {
    const object: Record<string, Json> = {};
    for (const [key, item] of entries) {
      const json = convert(item);
      if (json !== undefined) setOwn(object, key, json);
    }
    return object;
  }

  return convert(root);
}
