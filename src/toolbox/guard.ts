import { copyJson, equalJson, isObject } from "../json/json.js";
import { lazyParser, type LazyParser } from "../arguments/lazy-parser.js";
import { OWN_DEFAULTS } from "../arguments/validate/standard-schema.js";
import { dispatch } from "../call/dispatch.js";
import { brokenSchema, unavailable } from "../call/failures.js";
import { argumentsSourceOf, inputSourceOf } from "./input-source.js";
import { notFound } from "../call/not-found.js";
import { OwnBox, ownerName, sameItems } from "./own-box.js";
import type { CallOptions, ToolCall } from "../call/policy.js";
import type { Runnable } from "../call/resolved-tool.js";
import type { Display, ToolDefinition } from "../call/tool-definition.js";
import type { ToolBox } from "./tool-box.js";
import { ToolError } from "../call/tool-error.js";
import { asToolResult, type ToolResult } from "../call/tool-result.js";
import type { ToolContext } from "../call/tool-settings.js";

interface GuardSettings {
  /** `false` leaves defaults to the box, as for a remote server. */
  readonly fillDefaults?: boolean;
  /** What to call the box in a message to the developer. */
  readonly owner?: string;
}

/** Puts the dispatcher in front of a hand-written box, so that its `call` gets parsed, valid, approved arguments. */
export function guard(box: ToolBox, settings: GuardSettings = {}): ToolBox {
  return new GuardedBox(box, settings);
}

class GuardedBox extends OwnBox {
  readonly #box: ToolBox;
  readonly #fillsDefaults: boolean;
  #list: readonly ToolDefinition[] = [];
  #byName = new Map<string, ToolDefinition>();
  readonly #inputs = new Map<string, { parameters: unknown; input: LazyParser }>();

  constructor(box: ToolBox, { fillDefaults = true, owner = ownerName(box) }: GuardSettings) {
    super({ owner, isFixed: false });
    this.#box = box;
    this.#fillsDefaults = fillDefaults;
  }

  /** The box is asked every time, since it may change its list without a word. */
  definitions(): readonly ToolDefinition[] {
    const list = this.#box.definitions();
    if (!Array.isArray(list) || !sameItems(list, this.#list)) {
      if (
        !Array.isArray(list) ||
        !list.every((one) => isObject(one) && typeof one.name === "string" && one.name !== "")
      ) {
        throw new ToolError(
          "invalid-definition",
          `definitions() of ${ownerName(this.#box)} must return an array of definitions, each with a name.`,
        );
      }
      this.#list = Object.freeze([...list]);
      this.#byName = new Map(this.#list.toReversed().map((definition) => [definition.name, definition]));
      for (const name of this.#inputs.keys()) if (!this.#byName.has(name)) this.#inputs.delete(name);
    }
    return this.#list;
  }

  call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult> {
    try {
      const list = this.definitions();
      const definition = this.#byName.get(name);
      if (!definition)
        return notFound(
          name,
          list.map((one) => one.name),
        );
      return dispatch(this.#runnableOf(definition), args, options);
    } catch (cause) {
      return Promise.resolve(unavailable(name, cause, options ?? {}));
    }
  }

  onChange(listener: () => void): () => void {
    return this.#box.onChange?.(listener) ?? (() => undefined);
  }

  display(name: string): Display | undefined {
    return this.#box.display?.(name);
  }

  #runnableOf(definition: ToolDefinition): Runnable {
    const { name } = definition;
    return {
      definition,
      input: this.#inputOf(definition),
      options: {},
      bind: (value, context) => [value, context],
      invoke: async ([args, context], options, isApproved) => {
        const inner = innerOptions({ name, args }, context as ToolContext, options, isApproved);
        return asToolResult(await this.#box.call(name, args, inner), `call() of ${ownerName(this.#box)}`);
      },
    };
  }

  /** A box may build its definitions anew each time; an equal schema is not compiled again. */
  #inputOf({ name, parameters }: ToolDefinition): LazyParser {
    const known = this.#inputs.get(name);
    if (known && equalJson(known.parameters, parameters)) return known.input;
    try {
      // A copy, because the box may change a list inside its schema in place.
      const copy = copyJson(parameters);
      const source = argumentsSourceOf(inputSourceOf(copy));
      const input = lazyParser({
        ...source,
        fillsDefaults: this.#fillsDefaults && !(OWN_DEFAULTS in parameters),
      });
      this.#inputs.set(name, { parameters: copy, input });
      return input;
    } catch (cause) {
      throw brokenSchema(name, cause);
    }
  }
}

/**
 * The box may hand the call on to another dispatcher. That one must not run the middleware again or ask twice about
 * the same call, but its own approvers still have their say, and a call that it has changed is judged anew.
 */
function innerOptions(
  { name, args }: { name: string; args: unknown },
  context: ToolContext,
  options: CallOptions,
  isApproved: boolean,
): CallOptions {
  const { middleware: _middleware, needsApproval, approve, onProgress, ...rest } = options;
  const judged = needsApproval ? copyJson(args) : undefined;
  const isSame = (call: ToolCall): boolean => call.name === name && equalJson(call.args, judged);
  const demands =
    typeof needsApproval === "function"
      ? (call: ToolCall) => !isSame(call) && needsApproval(call)
      : needsApproval;
  return {
    ...rest,
    signal: context.signal,
    needsApproval: isApproved || demands,
    approve: approve && ((call) => (isApproved && isSame(call)) || approve(call)),
    onProgress: onProgress && (({ progress, total, message }) => context.progress(progress, total, message)),
  };
}
