import { hasMark } from "../call/mark.js";
import { cached } from "../json/cached.js";
import { isObject } from "../json/json.js";
import { boxOfTool } from "./define-tool.js";
import { HandWrittenBox } from "./hand-written-box.js";
import { isOwnBox, ownerName, TOOLBOX, type BoxFacts, type OwnBox } from "./own-box.js";
import type { ToolBox } from "./tool-box.js";
import type { Tool } from "./tool.js";

/**
 * Anything that supplies tools: an instance of a `@toolbox` class, a `Tool`, a `ToolBox`, or an array of these.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets a literal's `execute` name its own argument type
export type ToolSource = Tool<any> | ToolBox | ToolboxInstance | readonly ToolSource[];

/** A decorator cannot change its class's type, so any object fits but a date, a promise, a class and a function. */
interface ToolboxInstance {
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- only `any` lets an instance of a class fit
  readonly [member: string]: any;
  readonly then?: never;
  readonly [Symbol.toPrimitive]?: never;
  readonly [Symbol.hasInstance]?: never;
  /** An array must fit as a list of sources. */
  readonly [Symbol.unscopables]?: never;
}

/** Every box of an older release has this mark. */
const OLDER_BOX = /* @__PURE__ */ Symbol.for("toolcrib.box");

const adapters = /* @__PURE__ */ new WeakMap<object, OwnBox>();

/** Whether a value supplies tools. */
export function isToolSource(value: unknown): value is ToolSource {
  if (Array.isArray(value)) return value.every(isToolSource);
  return (
    isObject(value) && (TOOLBOX in value || isBox(value) || (isTool(value) && typeof value.name === "string"))
  );
}

/** The box of a source that is not an array. */
export function ownBoxOf(source: unknown): OwnBox {
  if (isObject(source)) {
    if (TOOLBOX in source) return ownBoxOf((source[TOOLBOX] as () => ToolBox)());
    if (isOwnBox(source)) return source;
    if (hasMark(source, OLDER_BOX)) {
      throw new TypeError(
        `The tools of ${(source[OLDER_BOX as never] as BoxFacts).owner} were made with an older copy of toolcrib. Update the package that has them, or run \`npm dedupe\`; \`npm ls toolcrib\` shows the copies.`,
      );
    }
    if (isBox(source))
      return cached(adapters, source, () => new HandWrittenBox(source as unknown as ToolBox));
    if (isTool(source)) return boxOfTool(source as unknown as Tool);
  }
  throw new TypeError(
    `Expected an instance of a @toolbox class, a Tool or a ToolBox, but got ${mistake(source)}.`,
  );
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
