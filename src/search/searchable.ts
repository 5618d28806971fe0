import type { DelegatingTool, ResolvedTool } from "../call/call.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import type { ToolContext } from "../call/tool-settings.js";
import { checkCount } from "../agent/check-count.js";
import { equalJson } from "../json/json.js";
import { OwnBox } from "../toolbox/own-box.js";
import { toOwnBox, type ToolSource } from "../toolbox/to-tool-box.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { callTool } from "./call-tool.js";
import { KeywordIndex } from "./keyword-index.js";
import { OfferedTools } from "./offered-tools.js";
import { searchTool } from "./search-tool.js";

const DEFAULT_LIMIT = 5;

/**
 * Gives the tools that fit a query, or their names, best first. `tools` is the same array for as long as the source's
 * tools are the same, so it can be the key of a cache.
 */
export type Ranker = (
  query: string,
  tools: readonly ToolDefinition[],
  options: { readonly limit: number; readonly signal?: AbortSignal | undefined },
) => readonly (ToolDefinition | string)[] | Promise<readonly (ToolDefinition | string)[]>;

/** The settings of `searchable`. */
export interface SearchOptions {
  /** The names of tools to offer directly too. */
  readonly always?: readonly string[] | undefined;
  /** How many hits a search gives. The default is 5. */
  readonly limit?: number | undefined;
  /** Tells the model what kinds of tool there are to find. It is added to the description of `search_tools`. */
  readonly description?: string | undefined;
  /** Replaces the keyword ranking, for example with embeddings. */
  readonly rank?: Ranker | undefined;
}

/** A toolbox that offers `search_tools` and `call_tool` in place of its source's tools. */
export interface SearchableToolBox extends ToolBox {
  /** The definitions that fit a query, best first. */
  search(query: string, limit?: number): Promise<ToolDefinition[]>;
}

/** Keeps a source's tools out of the prompt. The model finds them with `search_tools`, and runs them with `call_tool`. */
export function searchable(source: ToolSource, options: SearchOptions = {}): SearchableToolBox {
  return new SearchBox(toOwnBox(source), options);
}

/** @internal */
export class SearchBox extends OwnBox implements SearchableToolBox {
  readonly source: OwnBox;
  readonly offered: OfferedTools;
  readonly callTool: DelegatingTool;
  /** Not the source's, which grows with the number of its classes. */
  readonly description: string | undefined;
  readonly #limit: number;
  readonly #rank: Ranker | undefined;
  #tools: readonly ToolDefinition[] = [];
  #index: KeywordIndex | undefined;

  constructor(source: OwnBox, { always = [], limit = DEFAULT_LIMIT, description, rank }: SearchOptions) {
    super({ owner: "searchable()", isFixed: always?.length === 0 });
    checkCount("limit", limit, 1);
    if (rank !== undefined && typeof rank !== "function")
      throw new TypeError("searchable: `rank` must be a function.");
    this.source = source;
    this.description = description;
    this.#limit = limit;
    this.#rank = rank;
    this.callTool = callTool(source);
    const added = [this.searchTool("Gives their definitions, for use with call_tool."), this.callTool];
    this.offered = new OfferedTools("searchable", source, always, () => added);
  }

  definitions(): readonly ToolDefinition[] {
    return this.offered.definitions();
  }

  onChange(listener: () => void): () => void {
    return this.offered.onChange(listener);
  }

  async search(query: string, limit = this.#limit, signal?: AbortSignal): Promise<ToolDefinition[]> {
    if (typeof query !== "string") throw new TypeError("search: `query` must be a string.");
    checkCount("limit", limit, 0);
    const tools = this.#currentTools();
    const ranked = this.#rank
      ? await this.#rank(query, tools, { limit, signal })
      : (this.#index ??= new KeywordIndex(tools)).rank(query);
    if (!Array.isArray(ranked as unknown))
      throw new TypeError("searchable: `rank` must return an array of definitions or names.");
    const names = ranked.map((hit) => (typeof hit === "string" ? hit : hit.name));
    const hits: ToolDefinition[] = [];
    // The source has the last word: a ranker may be out of date, and the tools may have changed while it ran.
    for (const name of new Set([query.trim(), ...names])) {
      if (hits.length === limit) break;
      const found = this.source.resolveTool(name);
      if (found) hits.push(found.definition);
    }
    return hits;
  }

  /** A `search_tools` over this box. `usage` tells the model what it gets, and `render` writes that. */
  searchTool(usage: string, render?: (hits: readonly ToolDefinition[]) => string): ResolvedTool["tool"] {
    const lead =
      "Finds more tools than those listed here. Search before you decide that something cannot be done.";
    return searchTool({
      description: [lead, usage, this.description].filter(Boolean).join(" "),
      search: (query, { signal }: ToolContext) => this.search(query, undefined, signal),
      render,
    });
  }

  protected findTool(name: string): ResolvedTool | undefined {
    return this.offered.find(name);
  }

  /** A source may make new definitions for each listing. Comparing them is far quicker than indexing them. */
  #currentTools(): readonly ToolDefinition[] {
    const tools = this.source.definitions();
    if (!equalJson(this.#tools, tools)) [this.#tools, this.#index] = [tools, undefined];
    return this.#tools;
  }
}
