import { cached } from "../json/cached.js";
import { isBigNumber } from "./orm-values.js";
import { streamKindOf } from "./stream-kind.js";

/** The name of a value's built-in class. Unlike `instanceof`, it holds for values of another realm. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** Whether this is the prototype of a plain object, in any realm. */
export function isPlainPrototype(prototype: object | null): boolean {
  return prototype === Object.prototype || !prototype || !Reflect.getPrototypeOf(prototype);
}

/** How the objects of a class are written. A `scalar` is one value, though it has no `toJSON` that gives that. */
export type ValueKind = "object" | "list" | "map" | "bytes" | "scalar" | "error" | "promise" | "stream";

/** The kind of a value, which is that of all values with its prototype. */
export function kindOf(value: object): ValueKind {
  if (isPlainPrototype(Reflect.getPrototypeOf(value))) return "object";
  const tag = tagOf(value);
  if (tag === "Error" || value instanceof Error) return "error";
  if (tag === "Uint8Array" || tag === "ArrayBuffer") return "bytes";
  if (/^(?:RegExp|URLSearchParams|String|Number|Boolean)$/.test(tag) || isBigNumber(value)) return "scalar";
  if (/^Set$|Array$|(?<!Async)Generator$|Iterator$/.test(tag)) return "list";
  if (tag === "Map") return "map";
  if (tag === "Promise") return "promise";
  return streamKindOf(value) ? "stream" : "object";
}

/** The primitive that a `scalar` stands for. */
export function scalarOf(value: object): unknown {
  return /^(?:Number|Boolean)$/.test(tagOf(value)) ? value.valueOf() : String(value);
}

const itemsRead = /* @__PURE__ */ new WeakMap<object, unknown[]>();

/** The items of a list. An iterator gives them only once, and a result may be written again after an edit. */
export function itemsOf(list: Iterable<unknown>): Iterable<unknown> {
  return isIterator(list) ? replay(list) : list;
}

/** Whether a value is a generator or another iterator, which does its work while it is read. */
export function isIterator(value: unknown): boolean {
  return (
    typeof (value as Partial<Iterator<unknown>> | null | undefined)?.next === "function" &&
    Symbol.iterator in (value as object)
  );
}

function* replay(iterator: Iterable<unknown>): Generator<unknown> {
  const read = cached(itemsRead, iterator, () => []);
  yield* read;
  for (const item of iterator) {
    read.push(item);
    yield item;
  }
}

/** The original of each copy that `visibleCopy` has made, and of each prototype that it has made for them. */
export const originals: WeakMap<object, object> = /* @__PURE__ */ new WeakMap();

/** The object that a copy was first made from, or else the object itself. */
export function originalOf(value: object): object {
  const original = originals.get(value);
  return original ? originalOf(original) : value;
}

/** The key under which a copy of a decimal, an id or the like holds its JSON, so that a serializer carries that along. */
export const SCALAR_KEY = "$toolcribScalar";
