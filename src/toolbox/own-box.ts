import { notFoundText } from "../arguments/feedback/not-found-text.js";
import type { ResolvedTool } from "../call/call.js";
import { checkCallOptions } from "../call/check-policy.js";
import { failureFromError, unavailable } from "../call/failures.js";
import { instrumented } from "../call/instrument.js";
import { hasMark } from "../call/mark.js";
import { withPolicy } from "../call/merge-policy.js";
import type { CallOptions, Policy } from "../call/policy.js";
import { startCall } from "../call/start-call.js";
import type { Display, ToolDefinition } from "../call/tool-definition.js";
import { failed, type ToolFailure, type ToolResult } from "../call/tool-result.js";
import type { ToolBox } from "./tool-box.js";

const FACTS = /* @__PURE__ */ Symbol.for("toolcrib.box");
const NO_OPTIONS: CallOptions = {};

/** The method that `@toolbox` and `functionTool` add. It returns a box that dispatches. */
export const TOOLBOX = /* @__PURE__ */ Symbol.for("toolcrib.toolbox");

/** What any copy of the package can ask of a box. */
export interface BoxFacts {
  /** What to call the box in a message to the developer. */
  readonly owner: string;
  /** Whether its list of tools can never change. */
  readonly isFixed: boolean;
  /** Absent on a box of 0.1.0, which knows no `serialize` or `instrument`. */
  readonly protocol?: 2;
}

/** The base of all our boxes. A subclass lists tools and resolves a name, and `call` does the rest. */
export abstract class OwnBox implements ToolBox {
  readonly #facts: BoxFacts;
  readonly #policy: Policy | undefined;

  constructor(facts: BoxFacts, policy?: Policy) {
    this.#facts = { ...facts, protocol: 2 };
    this.#policy = policy;
  }

  /**
   * The mark is inherited, so a user's `{ ...box, call }` does not get it.
   * @internal
   */
  get [FACTS](): BoxFacts {
    return this.#facts;
  }

  /** The tools. It is the same array for as long as they are the same, so that others can cache by it. */
  abstract definitions(): readonly ToolDefinition[];

  /**
   * The tool that a name stands for, with the levels below this box. Its cost must not grow with the number of tools.
   * @internal
   */
  protected abstract findTool(name: string): ResolvedTool | undefined;

  /**
   * Whether its tools change only by `ToolBoxSet.add`, so that a set can index them.
   * @internal
   */
  isIndexable(): boolean {
    return this.#facts.isFixed;
  }

  /** @internal */
  resolveTool(name: string): ResolvedTool | undefined {
    const found = this.findTool(name);
    if (!found || !this.#policy) return found;
    const { definition, tool, levels } = found;
    return { definition, tool, levels: [{ policy: this.#policy, definition }, ...levels] };
  }

  /** Runs a tool on the model's JSON text, or on a value already parsed. It never rejects. */
  call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult> {
    const callerOptions = options ?? NO_OPTIONS;
    try {
      checkCallOptions(callerOptions);
    } catch (cause) {
      const { onError } = typeof callerOptions.onError === "function" ? callerOptions : (this.#policy ?? {});
      return Promise.resolve(failureFromError(name, cause, { onError }));
    }
    let failure: ToolFailure;
    try {
      const resolved = typeof name === "string" ? this.resolveTool(name) : undefined;
      if (resolved) return startCall({ resolved, input: args, callerOptions });
      failure = notFound(name, this.suggestibleNames());
    } catch (cause) {
      failure = unavailable(name, cause, withPolicy(callerOptions, this.#policy ?? {}));
    }
    const call = { name: String(name), input: args, options: withPolicy(callerOptions, this.#policy ?? {}) };
    return instrumented(call, () => Promise.resolve(failure));
  }

  /** A tool's own rendering for people. */
  display(name: string): Display | undefined {
    return this.findTool(String(name))?.tool.options.display as Display | undefined;
  }

  /**
   * The names to suggest after a call to an unknown one.
   * @internal
   */
  protected suggestibleNames(): string[] {
    return this.definitions().map((definition) => definition.name);
  }
}

/** The failure for an unknown name, with the nearest names to choose from. */
export function notFound(name: string, knownNames: Iterable<string>): ToolFailure {
  return failed(name, "not-found", notFoundText(typeof name === "string" ? name : "", knownNames));
}

/** Whether a box was made by any copy of this package, and so has a dispatcher behind it. */
export function hasDispatcher(value: unknown): value is ToolBox {
  return hasMark(value, FACTS);
}

/** The facts about any box. */
export function factsOf(box: ToolBox): BoxFacts {
  return (box as Partial<OwnBox>)[FACTS] ?? { owner: ownerName(box), isFixed: false };
}

/** The name of an object's class, if it has one of its own. */
export function ownerName(object: object, otherwise = "a hand-written ToolBox"): string {
  const name: unknown = object.constructor?.name;
  return typeof name === "string" && name !== "" && name !== "Object" ? name : otherwise;
}

/** Whether two lists hold the same items. */
export function sameItems<T>(left: readonly T[], right: readonly T[]): boolean {
  return left === right || (left.length === right.length && left.every((item, at) => item === right[at]));
}
