// Empty objects that stand in for an instance. Its methods and getters run on the original, so they can use hidden
// members and `#private` fields.
import { cached } from "../json/cached.js";
import { transformerRulesOf } from "./class-transformer.js";
import { isPlainPrototype, originals } from "./value-kind.js";

const prototypes = /* @__PURE__ */ new WeakMap<object, object>();

/** An empty object of the same class. */
export function instanceLike(original: object): Record<string, unknown> {
  const prototype = Reflect.getPrototypeOf(original);
  const isPlain = !prototype || isPlainPrototype(prototype);
  const copy = (
    isPlain ? {} : Object.create(cached(prototypes, prototype, () => prototypeLike(prototype)))
  ) as Record<string, unknown>;
  originals.set(copy, original);
  return copy;
}

/** An empty array, with the methods that an ORM's collection has beyond an array's. */
export function arrayLike(original: object): unknown[] {
  const copy: unknown[] = [];
  if (Array.isArray(original)) return copy;
  originals.set(copy, original);
  for (const key of inheritedKeys(Reflect.getPrototypeOf(original)))
    if (!(key in copy) && key !== "toJSON") Object.defineProperty(copy, key, forwarded(key));
  return copy;
}

/** A property that reads the original's. */
export function forwarded(key: string | symbol): PropertyDescriptor {
  return {
    get(this: object): unknown {
      const original = originals.get(this) ?? {};
      const member: unknown = Reflect.get(original, key);
      return typeof member === "function" ? member.bind(original) : member;
    },
    set(this: object, value: unknown): void {
      define(this, key, value, true);
    },
  };
}

/** Sets an own property, whatever the prototype has under its name. */
export function define(target: object, key: string | symbol, value: unknown, enumerable: boolean): void {
  Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
}

function prototypeLike(prototype: object): object {
  const made = Object.create(prototype) as object;
  originals.set(made, prototype);
  for (const key of inheritedKeys(prototype)) Object.defineProperty(made, key, forwarded(key));
  const decorators = transformerRulesOf(prototype.constructor);
  if (decorators) define(made, "constructor", decorators.standIn(), false);
  return made;
}

function inheritedKeys(prototype: object | null): Set<string | symbol> {
  if (!prototype || isPlainPrototype(prototype)) return new Set();
  const own = Reflect.ownKeys(prototype).filter((key) => key !== "constructor");
  return new Set([...own, ...inheritedKeys(Reflect.getPrototypeOf(prototype))]);
}
