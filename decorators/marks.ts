// Records each use of `@tool`, `@resource` or `@prompt`, called a mark. Marks are stored on the prototype by method
// name. Another decorator may replace the function itself, and tsc leaves `context.metadata` undefined on Node 20.
import "reflect-metadata/lite";
import type { ExecutableTool } from "../src/call/call.js";
import type { SideKind } from "../src/call/tool-definition.js";
import type { ToolOptions } from "../src/call/tool-settings.js";

/** Marks of `experimentalDecorators`, on the prototype that declares the method. */
const DECLARED = /* @__PURE__ */ Symbol.for("toolcrib.declaredMarks");
/** Marks of standard decorators, on the prototype of an instance, those of its base classes first. */
const INITIALIZED = /* @__PURE__ */ Symbol.for("toolcrib.initializedMarks");

/** What a mark makes of a method, without an instance. */
export interface PreparedTool extends Omit<ExecutableTool, "invoke"> {
  readonly method: string;
  /** The side box that it belongs in, if it is no tool. */
  readonly side?: SideKind;
  /** Runs in place of the method. */
  readonly run?: (instance: object, params: unknown[]) => unknown;
}

/** One use of a decorator on a method. */
export interface Mark {
  readonly kind: "tool" | "resource" | "prompt";
  /** Makes the method what `kind` says. It comes with the mark, so that a bundle of only tools lacks that code. */
  adapt?(tool: PreparedTool): PreparedTool[];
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

/** What a method decorator is called with, in either mode. */
export type DecoratorArguments = [target: object, context: unknown, descriptor?: PropertyDescriptor];

/** Marks the method that a decorator was called on. Throws if it is anything else. */
export function markMethod(
  about: Omit<Mark, "method" | "original">,
  ...[target, context, descriptor]: DecoratorArguments
): void {
  const checkedName = (name: unknown, isInstanceMethod: boolean): string => {
    if (typeof name === "string" && isInstanceMethod) return name;
    throw new TypeError(
      `@${about.kind} cannot mark \`${String(name)}\`. Put it on an instance method that is not static or #private.`,
    );
  };
  // An experimental decorator is given the prototype that declares the method.
  if (typeof context !== "object") {
    const method = checkedName(context, typeof target !== "function" && descriptor !== undefined);
    return add(DECLARED, target, { ...about, method, original: descriptor?.value });
  }
  const standard = context as ClassMethodDecoratorContext<object>;
  const method = checkedName(
    standard.name,
    standard.kind === "method" && !standard.static && !standard.private,
  );
  const mark = { ...about, method, original: target };
  // A standard decorator is not told its class, so it marks the class of each instance that is built.
  standard.addInitializer(function () {
    add(INITIALIZED, Object.getPrototypeOf(this) as object, mark);
  });
}

/** A count that rises when a class gains marks, as it does while its first instance is being built. */
export function markCounter(prototype: object): () => number {
  const marks = marksAt(INITIALIZED, prototype);
  return () => marks?.size ?? 0;
}

/** A class's marks of one kind, by method. An override keeps the options that it does not set. */
export function marksOf(prototype: object, kind: Mark["kind"]): Map<string, Mark> {
  const ofKind = (marks: Iterable<Mark> = []): Mark[] => [...marks].filter((mark) => mark.kind === kind);
  const chain: object[] = [];
  for (let link: unknown = prototype; link; link = Object.getPrototypeOf(link)) chain.unshift(link);
  // `Object.create(instance)` and class proxies add links that no constructor ran for.
  const waiting = new Set(ofKind(chain.map((link) => marksAt(INITIALIZED, link)).findLast(Boolean)));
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
    for (const mark of ofKind(marksAt(DECLARED, link))) {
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
