import type { ResolvedTool } from "../call/call.js";
import type { SideKind, ToolDefinition } from "../call/tool-definition.js";
import { cached } from "../json/cached.js";
import { equalJson } from "../json/json.js";
import { toolOver, type AddedTool } from "./added-tool.js";
import { describedBy, mentioning } from "./described.js";
import { factsOf, OwnBox } from "./own-box.js";
import type { ToolBox } from "./tool-box.js";

/** The tools of a source that a wrapper offers, and then the tools that it adds. */
export class ExtendedBox extends OwnBox {
  readonly #source: OwnBox & ToolBox;
  readonly #offer: readonly string[] | undefined;
  readonly #added = new Map<string, () => ResolvedTool>();
  #definitions: readonly ToolDefinition[] = [];

  /** Without `offer`, all of the source's tools are offered. */
  constructor(source: OwnBox, offer: readonly string[] | undefined, tools: readonly AddedTool[]) {
    const { owner, isFixed } = factsOf(source);
    super({ owner, isFixed: isFixed || (offer?.length === 0 && !tools.some((tool) => tool.describe)) });
    this.#source = source;
    this.#offer = offer && [...new Set(offer)];
    const made = tools.map((added) => ({ added, tool: toolOver(source, added) }));
    const named = new WeakMap<ToolDefinition, ToolDefinition>();
    for (const { added, tool } of made) {
      const mentioned = made.flatMap((other) =>
        added.mentions?.includes(other.added.name) ? other.tool.definition : [],
      );
      const described = added.describe && describedBy(tool.definition, added.describe.bind(added));
      const definition = (): ToolDefinition => {
        const own = described?.(source.definitions()) ?? tool.definition;
        return mentioned.length > 0 ? cached(named, own, () => mentioning(own, mentioned)) : own;
      };
      this.#added.set(added.name, () => ({ definition: definition(), tool, levels: [] }));
    }
  }

  get description(): string | undefined {
    return this.#source.description;
  }

  /** The same array for as long as its content is the same, so that prompt caches hold. */
  definitions(): readonly ToolDefinition[] {
    const offered = this.#offer
      ? this.#offer.flatMap((name) => this.#source.resolveTool(name)?.definition ?? [])
      : this.#source.definitions();
    const current = [
      ...offered.filter(({ name }) => !this.#added.has(name)),
      ...Array.from(this.#added.values(), (resolve) => resolve().definition),
    ];
    if (!equalJson(current, this.#definitions)) this.#definitions = Object.freeze(current);
    return this.#definitions;
  }

  /** Passes on only those changes of the source that change what is offered. */
  onChange(listener: () => void): () => void {
    let known = this.#tryListing();
    const stop = this.#source.onChange?.(() => {
      const before = known;
      known = this.#tryListing();
      if (!known || known !== before) listener();
    });
    return stop ?? (() => undefined);
  }

  protected findTool(name: string): ResolvedTool | undefined {
    const added = this.#added.get(name);
    if (added) return added();
    return !this.#offer || this.#offer.includes(name) ? this.#source.resolveTool(name) : undefined;
  }

  protected override makeSideBox(kind: SideKind): ToolBox | undefined {
    return this.#source.sideBox(kind);
  }

  #tryListing(): readonly ToolDefinition[] | undefined {
    try {
      return this.definitions();
    } catch {
      // The listener meets the error itself when it lists the tools.
      return undefined;
    }
  }
}
