/** The name of a value's built-in class. Unlike `instanceof`, it holds for values of another realm. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** Whether this is the prototype of a plain object, in any realm. */
export function isPlainPrototype(prototype: object | null): boolean {
  return prototype === Object.prototype || !prototype || !Reflect.getPrototypeOf(prototype);
}

/** Whether a value is an error of any realm, or derives from one. */
export function isError(value: object): boolean {
  return value instanceof Error || tagOf(value) === "Error";
}

/** Whether the values with this tag are written as arrays. */
export function isList(tag: string): boolean {
  return tag === "Array" || (tag !== "Object" && /^Set$|Array$|(?<!Async)Generator$|Iterator$/.test(tag));
}

/** The original of each copy that `visibleCopy` has made, and of each prototype that it has made for them. */
export const originals: WeakMap<object, object> = /* @__PURE__ */ new WeakMap();

/** The key under which a copy of a decimal, an id or the like holds its JSON, so that a serializer carries that along. */
export const SCALAR_KEY = "$toolcribScalar";
