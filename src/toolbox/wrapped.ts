import type { ResolvedTool } from "../call/call.js";
import { checkPolicy } from "../call/check-policy.js";
import type { Policy } from "../call/policy.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { cached } from "../json/cached.js";
import { equalJson } from "../json/json.js";
import { factsOf, OwnBox, sameItems } from "./own-box.js";
import { toOwnBox, type ToolSource } from "./to-tool-box.js";
import type { ToolBox } from "./tool-box.js";

/** What a wrapper changes about its source. Its policy sees each tool as the wrapper lists it. */
export interface WrapperOptions extends Policy {
  /** Gives a copy of a definition with another name, description or annotations, or nothing to hide the tool. */
  readonly mapTool?: ((tool: ToolDefinition) => ToolDefinition | undefined) | undefined;
  /** The source's name for one of the wrapper's names, or nothing if there is none. Needed if `mapTool` renames. */
  readonly sourceName?: ((name: string) => string | undefined) | undefined;
  /** True if `mapTool` is pure, so that its results can be cached. Otherwise it is asked on each listing and call. */
  readonly isPure?: boolean | undefined;
}

/** Wraps a source, to hide, rename or describe its tools, or to put a policy around them. */
export function wrapped(source: ToolSource, options: WrapperOptions): ToolBox {
  for (const key of ["mapTool", "sourceName"] as const) {
    if (options[key] !== undefined && typeof options[key] !== "function")
      throw new TypeError(`wrapped: \`${key}\` must be a function.`);
  }
  return new Wrapper(toOwnBox(source), options);
}

class Wrapper extends OwnBox {
  readonly #source: OwnBox & ToolBox;
  readonly #options: WrapperOptions;
  readonly #mapped: WeakMap<ToolDefinition, ToolDefinition | undefined> | undefined;
  #sourceList: readonly ToolDefinition[] | undefined;
  #definitions: readonly ToolDefinition[] = [];

  constructor(source: OwnBox, options: WrapperOptions) {
    const { owner, isFixed } = factsOf(source);
    const isPure = options.isPure === true || !options.mapTool;
    super({ owner, isFixed: isFixed && isPure }, checkPolicy(options, "wrapped"));
    this.#source = source;
    this.#options = options;
    this.#mapped = isPure ? new WeakMap() : undefined;
  }

  get description(): string | undefined {
    return this.#source.description;
  }

  definitions(): readonly ToolDefinition[] {
    const list = this.#source.definitions();
    if (this.#mapped && list === this.#sourceList) return this.#definitions;
    const shown = list.flatMap((definition) => this.#show(definition) ?? []);
    if (!sameItems(shown, this.#definitions)) this.#definitions = Object.freeze(shown);
    this.#sourceList = list;
    return this.#definitions;
  }

  override isIndexable(): boolean {
    return this.#mapped !== undefined && this.#source.isIndexable();
  }

  onChange(listener: () => void): () => void {
    return this.#source.onChange?.(listener) ?? (() => undefined);
  }

  protected findTool(name: string): ResolvedTool | undefined {
    const sourceName = this.#sourceName(name);
    const found = sourceName === undefined ? undefined : this.#source.resolveTool(sourceName);
    const definition = found && this.#show(found.definition);
    return found && definition?.name === name
      ? { definition, tool: found.tool, levels: found.levels }
      : undefined;
  }

  #sourceName(name: string): string | undefined {
    return this.#options.sourceName ? this.#options.sourceName(name) : name;
  }

  #show(tool: ToolDefinition): ToolDefinition | undefined {
    return this.#mapped ? cached(this.#mapped, tool, () => this.#map(tool)) : this.#map(tool);
  }

  #map(tool: ToolDefinition): ToolDefinition | undefined {
    const shown = this.#options.mapTool ? this.#options.mapTool(tool) : tool;
    if (!shown) return undefined;
    const refuse = (problem: string): never => {
      throw new TypeError(`wrapped: for the tool \`${tool.name}\`, ${problem}.`);
    };
    if (typeof shown.name !== "string")
      refuse("`mapTool` must return a definition or undefined, and not a promise");
    if (this.#sourceName(shown.name) !== tool.name)
      refuse(`\`sourceName\` must turn the new name \`${shown.name}\` back into the old one`);
    if (!equalJson(shown.parameters, tool.parameters))
      refuse("`mapTool` changed `parameters`, which would not be enforced. Write a ToolBox by hand for that");
    return shown;
  }
}
