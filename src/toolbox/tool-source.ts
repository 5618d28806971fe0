import { cached } from "../json/cached.js";
import { isObject } from "../json/json.js";
import { boxOfTool } from "./define-tool.js";
import { ForeignBox } from "./foreign-box.js";
import { HandWrittenBox } from "./hand-written-box.js";
import { hasDispatcher, OwnBox, ownerName, TOOLBOX } from "./own-box.js";
import type { ToolBox } from "./tool-box.js";
import type { Tool } from "./tool.js";

/**
 * Anything that supplies tools: an instance of a `@toolbox` class, a `Tool`, a `ToolBox`, or an array of these.
 * A decorator cannot change its class's type, which is why any object fits.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets a literal's `execute` name its own argument type
export type ToolSource = Tool<any> | ToolBox | object | readonly ToolSource[];

const adapters = /* @__PURE__ */ new WeakMap<object, OwnBox>();

/** Whether a value supplies tools. */
export function isToolSource(value: unknown): value is ToolSource {
  if (Array.isArray(value)) return value.every(isToolSource);
  return (
    isObject(value) && (TOOLBOX in value || isBox(value) || (isTool(value) && typeof value.name === "string"))
  );
}

/** The box of a source that is not an array. */
export function boxOf(source: unknown): ToolBox {
  if (isObject(source)) {
    if (TOOLBOX in source) return (source[TOOLBOX] as () => ToolBox)();
    if (hasDispatcher(source)) return source;
    if (isBox(source))
      return cached(adapters, source, () => new HandWrittenBox(source as unknown as ToolBox));
    if (isTool(source)) return boxOfTool(source as unknown as Tool);
  }
  throw new TypeError(
    `Expected an instance of a @toolbox class, a Tool or a ToolBox, but got ${mistake(source)}.`,
  );
}

/** The box of a source that is not an array, in the form in which names can be resolved. */
export function ownBoxOf(source: unknown): OwnBox {
  const box = boxOf(source);
  // Resolving would skip the methods that a user's subclass overrides, or a `call` that has been replaced by now.
  const isUnchanged = Object.getPrototypeOf(box.constructor) === OwnBox && box.call === OwnBox.prototype.call;
  return isUnchanged ? (box as OwnBox) : cached(adapters, box, () => new ForeignBox(box));
}

function isBox(value: Record<string, unknown>): boolean {
  return typeof value.definitions === "function" && typeof value.call === "function";
}

function isTool(value: Record<string, unknown>): boolean {
  return "execute" in value && ("parameters" in value || "description" in value);
}

function mistake(source: unknown): string {
  if (typeof source === "function") {
    return isObject(source.prototype) && TOOLBOX in source.prototype
      ? `the class itself. Pass an instance: new ${source.name}(...)`
      : "a function. Wrap it with functionTool(...)";
  }
  if (!isObject(source)) return source === null ? "null" : typeof source;
  if (typeof source.then === "function") return "a promise. Await it first";
  const name = ownerName(source, "");
  return name
    ? `an instance of ${name}. Mark the class @toolbox and its methods @tool, then run \`npx toolcrib generate\``
    : "an object with neither `parameters` and `execute`, nor `definitions` and `call`";
}
