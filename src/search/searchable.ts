import { checkCount } from "../agent/check-count.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { equalJson } from "../json/json.js";
import { checkOptionKeys } from "../json/option-keys.js";
import type { AddedTool, InnerTools } from "../toolbox/added-tool.js";
import { toToolBox, type ToolSource } from "../toolbox/to-tool-box.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { wrapped } from "../toolbox/wrapped.js";
import { checkAlways } from "./always.js";
import { callTool } from "./call-tool.js";
import { defaultRanker } from "./default-ranker.js";
import type { Embed } from "./embedding-index.js";
import { searchTool } from "./search-tool.js";

const LEAD =
  "Finds more tools than those listed here. Search before you decide that something cannot be done.";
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
  /** Makes embeddings, so that tools are ranked by meaning as well as by keywords. */
  readonly embed?: Embed | undefined;
  /** Replaces the whole ranking. */
  readonly rank?: Ranker | undefined;
}

/** A toolbox that offers `search_tools` and `call_tool` in place of its source's tools. */
export interface SearchableToolBox extends ToolBox {
  /** The definitions that fit a query, best first. */
  search(query: string, limit?: number): Promise<ToolDefinition[]>;
}

/** What a searchable box is made of, so that `codeMode` can offer the same search in its own words. */
export interface SearchParts {
  readonly source: ToolBox;
  readonly always: readonly string[];
  readonly description: string | undefined;
  /** A `search_tools` over the source. `usage` tells the model what it gets, and `render` writes that. */
  searchTool(usage: string, render?: (hits: readonly ToolDefinition[]) => string): AddedTool;
}

const PARTS = /* @__PURE__ */ Symbol.for("toolcrib.searchParts");

/**
 * Keeps a source's tools out of the prompt. The model finds them with `search_tools`, and runs them with `call_tool`.
 *
 * @example
 * new Agent({ model, tools: searchable(manyTools) });
 */
export function searchable(given: ToolSource, options: SearchOptions = {}): SearchableToolBox {
  checkOptionKeys(options, ["always", "limit", "description", "embed", "rank"], "searchable");
  const { always = [], limit = DEFAULT_LIMIT, description, embed, rank } = options;
  const source = toToolBox(given);
  checkAlways("searchable", source, always);
  checkCount("limit", limit, 1);
  for (const [option, value] of Object.entries({ embed, rank }))
    if (value !== undefined && typeof value !== "function")
      throw new TypeError(`searchable: \`${option}\` must be a function.`);
  if (embed && rank) throw new TypeError("searchable: `rank` replaces all ranking, so leave out `embed`.");

  const search = searchIn(source, rank ?? defaultRanker(embed));
  const parts: SearchParts = {
    source,
    always,
    description,
    searchTool: (usage, render) => ({
      ...searchTool({
        description: [LEAD, usage, description].filter(Boolean).join(" "),
        search: (query, { tools, signal }) => search(query, limit, tools.show, signal),
        render,
      }),
      mentions: ["call_tool", "run_code"],
    }),
  };
  const tools = [parts.searchTool("Gives their definitions, for use with call_tool."), callTool];
  // The source's own description grows with the number of its classes, so it is not passed on.
  return Object.assign(wrapped(source, { offer: always, tools, description }), {
    search: (query: string, count = limit) => search(query, count, (tool) => tool),
    [PARTS]: parts,
  });
}

/** The parts of a box that `searchable` made, unless its `call` has been replaced since. */
export function searchPartsOf(box: object): SearchParts | undefined {
  return Object.hasOwn(box, "call") ? undefined : (box as { [PARTS]?: SearchParts })[PARTS];
}

/** The source's own tools are ranked, so that one index serves every caller, whatever `show` hides from each. */
function searchIn(
  source: ToolBox,
  rank: Ranker,
): (
  query: string,
  limit: number,
  show: InnerTools["show"],
  signal?: AbortSignal,
) => Promise<ToolDefinition[]> {
  let known = { tools: [] as readonly ToolDefinition[], byName: new Map<string, ToolDefinition>() };
  // A source may make new definitions for each listing. Comparing them is far quicker than indexing them.
  const current = (): typeof known => {
    const tools = source.definitions();
    if (equalJson(known.tools, tools)) return known;
    return (known = { tools, byName: new Map(tools.map((tool) => [tool.name, tool])) });
  };

  return async (query, limit, show, signal) => {
    if (typeof query !== "string") throw new TypeError("search: `query` must be a string.");
    checkCount("limit", limit, 0);
    const { tools } = current();
    const shown = tools.map((tool) => show(tool));
    const ranked = await rank(query, tools, { limit: limit + shown.filter((tool) => !tool).length, signal });
    if (!Array.isArray(ranked as unknown))
      throw new TypeError("searchable: `rank` must return an array of definitions or names.");
    const named = tools[shown.findIndex((tool) => tool?.name === query.trim())]?.name ?? query.trim();
    // The source has the last word: a ranker may be out of date, and the tools may have changed while it ran.
    const { byName } = current();
    const hits: ToolDefinition[] = [];
    for (const name of new Set([named, ...ranked.map((hit) => (typeof hit === "string" ? hit : hit.name))])) {
      if (hits.length === limit) break;
      const tool = byName.get(name);
      const hit = tool && show(tool);
      if (hit) hits.push(hit);
    }
    return hits;
  };
}
