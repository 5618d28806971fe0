// Records each use of `@tool`, called a mark. Marks are stored on the prototype by method name. Another decorator
// may replace the function itself, and tsc leaves `context.metadata` undefined on Node 20.
import "reflect-metadata/lite";
import type { ToolOptions } from "../src/call/tool-settings.js";

/** Marks of `experimentalDecorators`, on the prototype that declares the method. */
const DECLARED = /* @__PURE__ */ Symbol.for("toolcrib.declaredMarks");
/** Marks of standard decorators, on the prototype of an instance, those of its base classes first. */
const INITIALIZED = /* @__PURE__ */ Symbol.for("toolcrib.initializedMarks");

/** One use of `@tool`. */
export interface Mark {
  readonly method: string;
  readonly options: ToolOptions;
  /** The function that the decorator saw. */
  readonly original: unknown;
}

function marksAt(key: symbol, prototype: object): Set<Mark> | undefined {
  return Reflect.getOwnMetadata(key, prototype) as Set<Mark> | undefined;
}

function add(key: symbol, prototype: object, mark: Mark): void {
  if (!marksAt(key, prototype)?.add(mark)) Reflect.defineMetadata(key, new Set([mark]), prototype);
}

/** An experimental decorator is given the prototype that declares the method. */
export function markPrototype(prototype: object, mark: Mark): void {
  add(DECLARED, prototype, mark);
}

/** A standard decorator is not told its class, so it marks the class of each instance that is built. */
export function markInstance(instance: object, mark: Mark): void {
  add(INITIALIZED, Object.getPrototypeOf(instance) as object, mark);
}

/** A count that rises when a class gains marks, as it does while its first instance is being built. */
export function markCounter(prototype: object): () => number {
  const marks = marksAt(INITIALIZED, prototype);
  return () => marks?.size ?? 0;
}

/** The marks of each tool of a class, by method. An override keeps the options that it does not set. */
export function marksOf(prototype: object): Map<string, Mark> {
  const chain: object[] = [];
  for (let link: unknown = prototype; link; link = Object.getPrototypeOf(link)) chain.unshift(link);
  // `Object.create(instance)` and class proxies add links that no constructor ran for.
  const waiting = new Set(chain.map((link) => marksAt(INITIALIZED, link)).findLast(Boolean));
  const merged = new Map<string, Mark>();
  const merge = (mark: Mark): void => {
    const set = Object.entries(mark.options).filter(([, value]) => value !== undefined);
    merged.set(mark.method, {
      ...mark,
      options: { ...merged.get(mark.method)?.options, ...Object.fromEntries(set) },
    });
  };
  for (const link of chain) {
    // A library's base class may use the other decorator mode, so both kinds are merged from the base up.
    const taken = new Set<string>();
    for (const mark of marksAt(DECLARED, link) ?? []) {
      taken.add(mark.method);
      merge(mark);
    }
    for (const mark of waiting) {
      if (taken.has(mark.method) || !Object.hasOwn(link, mark.method)) continue;
      taken.add(mark.method);
      waiting.delete(mark);
      merge(mark);
    }
  }
  waiting.forEach(merge);
  return merged;
}
