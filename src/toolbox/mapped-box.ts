import type { LevelPolicy, ResolvedTool, View } from "../call/call.js";
import type { SideKind, ToolDefinition } from "../call/tool-definition.js";
import { cached } from "../json/cached.js";
import { equalJson } from "../json/json.js";
import { showDescribed } from "./described.js";
import { factsOf, isIndexable, OwnBox, type Match } from "./own-box.js";
import type { ToolBox } from "./tool-box.js";
import { ownBoxOf } from "./tool-source.js";

/** How a wrapper hides, renames or describes the tools of its source. */
export interface Mapping {
  /** Gives a copy of a definition with another name, description or annotations, or nothing to hide the tool. */
  readonly mapTool?: ((tool: ToolDefinition) => ToolDefinition | undefined) | undefined;
  /** The source's name for one of the wrapper's names, or nothing if there is none. Needed if `mapTool` renames. */
  readonly sourceName?: ((name: string) => string | undefined) | undefined;
  /** True if `mapTool` is pure, so that its results can be cached. Otherwise it is asked on each listing and call. */
  readonly isPure?: boolean | undefined;
}

const NO_POLICY: LevelPolicy = {};

/** A source's tools as a mapping shows them, under a policy. */
export class MappedBox extends OwnBox {
  readonly #source: OwnBox & ToolBox;
  readonly #mapping: Mapping & { readonly description?: string | undefined };
  readonly #policy: LevelPolicy | undefined;
  readonly #view: View;
  readonly #isPure: boolean;
  #sourceList: readonly ToolDefinition[] | undefined;
  #definitions: readonly ToolDefinition[] = [];

  constructor(source: OwnBox, mapping: Mapping, policy?: LevelPolicy) {
    const { owner, isFixed } = factsOf(source);
    const isPure = mapping.isPure === true || !mapping.mapTool;
    super({ owner, isFixed: isFixed && isPure }, policy);
    this.#source = source;
    this.#mapping = mapping;
    this.#policy = policy;
    this.#isPure = isPure;
    const shown = new WeakMap<ToolDefinition, ToolDefinition | undefined>();
    const show: View["show"] = (tool) => showDescribed(tool, (one) => this.#map(one));
    this.#view = {
      show: isPure ? (tool) => cached(shown, tool, () => show(tool)) : show,
      sourceName: (name) => (mapping.sourceName ? mapping.sourceName(name) : name),
    };
  }

  get description(): string | undefined {
    return "description" in this.#mapping ? this.#mapping.description : this.#source.description;
  }

  definitions(): readonly ToolDefinition[] {
    const list = this.#source.definitions();
    if (this.#isPure && list === this.#sourceList) return this.#definitions;
    const shown = list.flatMap((definition) => this.#view.show(definition) ?? []);
    if (!equalJson(shown, this.#definitions)) this.#definitions = Object.freeze(shown);
    this.#sourceList = list;
    return this.#definitions;
  }

  override isIndexable(): boolean {
    return this.#isPure && isIndexable(this.#source);
  }

  onChange(listener: () => void): () => void {
    return this.#source.onChange?.(listener) ?? (() => undefined);
  }

  protected findTool(name: string, match?: Match): ResolvedTool | undefined {
    const view = this.#view;
    const sourceName = view.sourceName(name);
    const matchShown: Match | undefined =
      match &&
      ((tool) => {
        const shown = view.show(tool);
        return shown !== undefined && match(shown);
      });
    const found = sourceName === undefined ? undefined : this.#source.resolveTool(sourceName, matchShown);
    const definition = found && view.show(found.definition);
    if (!found || definition?.name !== name) return undefined;
    const { tool, levels } = found;
    return {
      definition,
      tool,
      levels: this.#mapping.mapTool ? [{ policy: NO_POLICY, definition, view }, ...levels] : levels,
    };
  }

  protected override makeSideBox(kind: SideKind): ToolBox | undefined {
    const side = this.#source.sideBox(kind);
    return side && new MappedBox(ownBoxOf(side), this.#mapping, this.#policy);
  }

  #map(tool: ToolDefinition): ToolDefinition | undefined {
    const shown = this.#mapping.mapTool ? this.#mapping.mapTool(tool) : tool;
    if (!shown) return undefined;
    const refuse = (problem: string): never => {
      throw new TypeError(`wrapped: for the tool \`${tool.name}\`, ${problem}.`);
    };
    if (typeof shown.name !== "string")
      refuse("`mapTool` must return a definition or undefined, and not a promise");
    if (this.#view.sourceName(shown.name) !== tool.name)
      refuse(`\`sourceName\` must turn the new name \`${shown.name}\` back into the old one`);
    if (!this.#policy?.around && !equalJson(shown.parameters, tool.parameters))
      refuse("`mapTool` changed `parameters`, which would not be enforced. Enforce the change in `around`");
    return shown;
  }
}
