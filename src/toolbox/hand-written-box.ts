import { lazyParser, type LazyParser } from "../arguments/lazy-parser.js";
import { OWN_DEFAULTS } from "../arguments/validate/standard-schema.js";
import type { ExecutableTool, ResolvedTool } from "../call/call.js";
import type { Policy } from "../call/policy.js";
import type { Display, ToolDefinition } from "../call/tool-definition.js";
import { asToolResult } from "../call/tool-result.js";
import type { ToolContext } from "../call/tool-settings.js";
import { copyJson, equalJson } from "../json/json.js";
import { DefinitionIndex } from "./definition-index.js";
import { forwardOptions } from "./forward-options.js";
import { argumentsSourceOf, inputSourceOf } from "./input-source.js";
import { OwnBox, ownerName } from "./own-box.js";
import type { ToolBox } from "./tool-box.js";

interface Settings {
  /** True for a server that checks its arguments too: defaults, and patterns that we cannot run, are left to it. */
  readonly isRemote?: boolean;
  /** What to call the box in a message to the developer. */
  readonly owner?: string;
  readonly policy?: Policy | undefined;
}

/** Puts the dispatcher in front of a user's box, so that its `call` gets parsed, valid and approved arguments. */
export class HandWrittenBox extends OwnBox {
  readonly #box: ToolBox;
  readonly #index: DefinitionIndex;
  readonly #isRemote: boolean;
  readonly #parsers = new Map<string, { parameters: unknown; parser: LazyParser }>();
  #list: readonly ToolDefinition[] = [];

  constructor(box: ToolBox, { isRemote = false, owner = ownerName(box), policy }: Settings = {}) {
    super({ owner, isFixed: false }, policy);
    this.#box = box;
    this.#index = new DefinitionIndex(box);
    this.#isRemote = isRemote;
  }

  get description(): string | undefined {
    const { description } = this.#box;
    return typeof description === "string" ? description : undefined;
  }

  definitions(): readonly ToolDefinition[] {
    const list = this.#index.list();
    if (list !== this.#list && this.#parsers.size > 0) {
      const names = new Set(list.map(({ name }) => name));
      for (const name of this.#parsers.keys()) if (!names.has(name)) this.#parsers.delete(name);
    }
    return (this.#list = list);
  }

  onChange(listener: () => void): () => void {
    return this.#box.onChange?.(listener) ?? (() => undefined);
  }

  protected findTool(name: string): ResolvedTool | undefined {
    const definition = this.#index.find(name);
    if (!definition) return undefined;
    const box = this.#box;
    const tool: ExecutableTool = {
      definition,
      parser: () => this.#parserOf(definition)(),
      options: {
        get display(): Display | undefined {
          return box.display?.(name);
        },
      },
      bind: (value, context) => [value, context],
      async invoke([args, context], call) {
        const result = await box.call(name, args, forwardOptions(call, args, context as ToolContext));
        return asToolResult(result, `call() of ${ownerName(box)}`);
      },
    };
    return { definition, tool, levels: [] };
  }

  /** A box may build its definitions anew each time; an equal schema is not compiled again. */
  #parserOf({ name, parameters }: ToolDefinition): LazyParser {
    const known = this.#parsers.get(name);
    if (known && equalJson(known.parameters, parameters)) return known.parser;
    // A copy, because the box may change a list inside its schema in place.
    const copy = copyJson(parameters);
    const parser = lazyParser({
      ...argumentsSourceOf(inputSourceOf(copy)),
      isRemote: this.#isRemote,
      fillsDefaults: !this.#isRemote && !(OWN_DEFAULTS in parameters),
    });
    this.#parsers.set(name, { parameters: copy, parser });
    return parser;
  }
}
