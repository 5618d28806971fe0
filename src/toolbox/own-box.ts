import { hasMark } from "../call/mark.js";
import type { CallOptions } from "../call/policy.js";
import type { Display, ToolDefinition } from "../call/tool-definition.js";
import type { ToolBox } from "./tool-box.js";
import type { ToolResult } from "../call/tool-result.js";

const FACTS = /* @__PURE__ */ Symbol.for("toolcrib.box");

/** The method that `@toolbox` and `functionTool` add. It returns a box that dispatches. */
export const TOOLBOX = /* @__PURE__ */ Symbol.for("toolcrib.toolbox");

export interface BoxFacts {
  /** What to call the box in a message to the developer. */
  readonly owner: string;
  /** Whether its list of tools can never change. */
  readonly isFixed: boolean;
}

/**
 * A box whose every call ends in our dispatcher, so that it needs none in front of it. The mark is inherited:
 * a user's `{ ...box, call }` does not get it.
 */
export abstract class OwnBox implements ToolBox {
  readonly #facts: BoxFacts;

  constructor(facts: BoxFacts) {
    this.#facts = facts;
  }

  /** @internal */
  get [FACTS](): BoxFacts {
    return this.#facts;
  }

  abstract definitions(): readonly ToolDefinition[];
  abstract call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult>;
  abstract display(name: string): Display | undefined;
}

export function isOwnBox(value: unknown): value is OwnBox {
  return hasMark(value, FACTS);
}

export function factsOf(box: ToolBox): BoxFacts {
  return isOwnBox(box) ? box[FACTS] : { owner: ownerName(box), isFixed: false };
}

/** The name of an object's class, if it has one of its own. */
export function ownerName(object: object, otherwise = "a hand-written ToolBox"): string {
  const name: unknown = object.constructor?.name;
  return typeof name === "string" && name !== "" && name !== "Object" ? name : otherwise;
}

/** Whether two lists hold the same items. A box returns its earlier list while that holds, so others can cache. */
export function sameItems<T>(left: readonly T[], right: readonly T[]): boolean {
  return left === right || (left.length === right.length && left.every((item, at) => item === right[at]));
}
