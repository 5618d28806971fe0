import { lazyParser, type LazyParser } from "../arguments/lazy-parser.js";
import { OWN_DEFAULTS } from "../arguments/validate/standard-schema.js";
import type { ResolvedTool } from "../call/call.js";
import type { Policy } from "../call/policy.js";
import type { SideKind, ToolDefinition } from "../call/tool-definition.js";
import { copyJson, equalJson } from "../json/json.js";
import { DefinitionIndex } from "./definition-index.js";
import { argumentsSourceOf, inputSourceOf } from "./input-source.js";
import { OwnBox, ownerName } from "./own-box.js";
import { passingOn } from "./pass-on.js";
import type { ToolBox } from "./tool-box.js";

interface Settings {
  /** True for a server that checks its arguments too: defaults, and patterns that we cannot run, are left to it. */
  readonly isRemote?: boolean;
  /** What to call the box in a message to the developer. */
  readonly owner?: string;
  readonly policy?: Policy | undefined;
  /** Brings the box's list up to date, if it is not. A call waits for that before its arguments are checked. */
  readonly refresh?: () => Promise<void> | undefined;
}

/** Puts the dispatcher in front of a user's box, so that its `call` gets parsed, valid and approved arguments. */
export class HandWrittenBox extends OwnBox {
  readonly #box: ToolBox;
  readonly #index: DefinitionIndex;
  readonly #settings: Settings;
  readonly #parsers = new Map<string, { parameters: unknown; parser: LazyParser }>();
  #list: readonly ToolDefinition[] = [];

  constructor(box: ToolBox, settings: Settings = {}) {
    super({ owner: settings.owner ?? ownerName(box), isFixed: false }, settings.policy);
    this.#box = box;
    this.#index = new DefinitionIndex(box);
    this.#settings = settings;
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
    const current = (): ReturnType<LazyParser> => this.#parserOf(this.#index.find(name) ?? definition)();
    const parser: LazyParser = () =>
      this.#settings.refresh?.()?.then(current) ?? this.#parserOf(definition)();
    return { definition, tool: passingOn(this.#box, definition, parser), levels: [] };
  }

  protected override makeSideBox(kind: SideKind): ToolBox | undefined {
    const side = this.#box.sideBox?.(kind);
    return side && new HandWrittenBox(side, this.#settings);
  }

  /** A box may build its definitions anew each time; an equal schema is not compiled again. */
  #parserOf({ name, parameters }: ToolDefinition): LazyParser {
    const known = this.#parsers.get(name);
    if (known && equalJson(known.parameters, parameters)) return known.parser;
    // A copy, because the box may change a list inside its schema in place.
    const copy = copyJson(parameters);
    const { isRemote = false } = this.#settings;
    const parser = lazyParser({
      ...argumentsSourceOf(inputSourceOf(copy)),
      isRemote,
      fillsDefaults: !isRemote && !(OWN_DEFAULTS in parameters),
    });
    this.#parsers.set(name, { parameters: copy, parser });
    return parser;
  }
}
