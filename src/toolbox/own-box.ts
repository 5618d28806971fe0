import { notFoundText } from "../arguments/feedback/not-found-text.js";
import type { CallSettings, CallStart, Level, LevelPolicy, ResolvedTool } from "../call/call.js";
import { checkCallOptions } from "../call/check-policy.js";
import { failureFromError, unavailable } from "../call/failures.js";
import { hasMark } from "../call/mark.js";
import type { CallOptions } from "../call/policy.js";
import { refuseCall, runCall, unknownTool } from "../call/start-call.js";
import type { Display, SideKind, ToolDefinition } from "../call/tool-definition.js";
import { failed, type ToolFailure, type ToolResult } from "../call/tool-result.js";
import { passingOn, withParent } from "./pass-on.js";
import type { ToolBox } from "./tool-box.js";

/** Copies with this mark resolve names in each other's boxes. A release that changes `ResolvedTool` or `Call` changes it. */
const FACTS = /* @__PURE__ */ Symbol.for("toolcrib.box.3");

/** The method that `@toolbox` and `functionTool` add. It returns a box that dispatches. */
export const TOOLBOX = /* @__PURE__ */ Symbol.for("toolcrib.toolbox");

/** What a set or a wrapper asks of a box. */
export interface BoxFacts {
  /** What to call the box in a message to the developer. */
  readonly owner: string;
  /** Whether its list of tools can never change. */
  readonly isFixed: boolean;
}

/** Tells apart resources that have one name, by the definition that a box lists for each. */
export type Match = (definition: ToolDefinition) => boolean;

/** The base of all our boxes. A subclass lists tools and resolves a name, and `call` does the rest. */
export abstract class OwnBox implements ToolBox {
  readonly #facts: BoxFacts;
  readonly #policy: LevelPolicy | undefined;
  #sideBoxes: Partial<Record<SideKind, ToolBox | undefined>> | undefined;

  constructor(facts: BoxFacts, policy?: LevelPolicy) {
    this.#facts = facts;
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
   * Only a box that can hold several of one name needs `match`.
   * @internal
   */
  protected abstract findTool(name: string, match?: Match): ResolvedTool | undefined;

  /**
   * Whether its tools change only by `ToolBoxSet.add`, so that a set can index them.
   * @internal
   */
  isIndexable(): boolean {
    return this.#facts.isFixed;
  }

  /**
   * What a name stands for. If a subclass or an assignment has replaced `call`, that is reached like a hand-written box.
   * @internal
   */
  resolveTool(name: string, match?: Match): ResolvedTool | undefined {
    const found = this.#resolve(name, match);
    if (found && match?.(found.definition) === false) return undefined;
    if (!found || !this.#hasOtherCall()) return found;
    const { definition, tool } = found;
    return {
      definition,
      tool: passingOn(this, definition, "parser" in tool ? tool.parser : undefined),
      levels: [],
    };
  }

  /** Runs a tool on the model's JSON text, or on a value already parsed. It never rejects. */
  call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult> {
    return this.#run({ name, input: args, options: options ?? undefined }, this.#resolve);
  }

  /**
   * `call`, for an agent, a server or an adapter, which knows more about a call than its options say.
   * @internal
   */
  start(start: CallStart): Promise<ToolResult> {
    return this.#run(start, this.resolveTool);
  }

  /**
   * Ends a call without going to a tool. The instruments of its caller and of this box still see it.
   * @internal
   */
  refuse(start: CallStart, failure: (settings: CallSettings) => ToolFailure): Promise<ToolResult> {
    const definition = unknownTool(start.name);
    return refuseCall(withParent(start, definition), this.levelsFor(definition), failure);
  }

  /** A tool's own rendering for people. */
  display(name: string): Display | undefined {
    return this.findTool(String(name))?.tool.options.display as Display | undefined;
  }

  /** Its resources, its prompts or their completions, as a box of their own. They would get round a replaced `call`. */
  sideBox(kind: SideKind): ToolBox | undefined {
    return this.#hasOtherCall() ? undefined : ((this.#sideBoxes ??= {})[kind] ??= this.makeSideBox?.(kind));
  }

  /** @internal */
  protected makeSideBox?(kind: SideKind): ToolBox | undefined;

  /**
   * The names to suggest after a call to an unknown one.
   * @internal
   */
  protected suggestibleNames(): string[] {
    return this.definitions().map((definition) => definition.name);
  }

  /**
   * The levels that this box puts above a tool that it lists as `definition`.
   * @internal
   */
  protected levelsFor(definition: ToolDefinition): readonly Level[] {
    return this.#policy ? [{ policy: this.#policy, definition }] : [];
  }

  #hasOtherCall(): boolean {
    return this.call !== OwnBox.prototype.call;
  }

  #resolve(name: string, match?: Match): ResolvedTool | undefined {
    const found = this.findTool(name, match);
    if (!found || !this.#policy) return found;
    const { definition, tool, levels } = found;
    return { definition, tool, levels: [{ policy: this.#policy, definition }, ...levels] };
  }

  #run(start: CallStart, resolve: OwnBox["resolveTool"]): Promise<ToolResult> {
    const { name, options } = start;
    try {
      if (options) checkCallOptions(options);
    } catch (cause) {
      const { onError } = typeof options?.onError === "function" ? options : (this.#policy ?? {});
      return Promise.resolve(failureFromError(name, cause, { onError }));
    }
    try {
      const resolved = typeof name === "string" ? resolve.call(this, name) : undefined;
      if (resolved) return runCall(withParent(start, resolved.definition), resolved);
      return this.refuse(start, () => notFound(name, this.suggestibleNames()));
    } catch (cause) {
      return this.refuse(start, (settings) => unavailable(name, cause, settings));
    }
  }
}

/** The failure for an unknown name, with the nearest names to choose from. */
export function notFound(name: string, knownNames: Iterable<string>): ToolFailure {
  return failed(name, "not-found", notFoundText(typeof name === "string" ? name : "", knownNames));
}

/** Whether a box was made by this release, which may be loaded twice. */
export function isOwnBox(value: unknown): value is OwnBox {
  return hasMark(value, FACTS);
}

/** Whether a set can index a box. A set of another copy does not say when it gains tools. */
export function isIndexable(box: OwnBox): boolean {
  return factsOf(box).isFixed || (box instanceof OwnBox && box.isIndexable());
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
