import { LLMError, tool, toolbox, type Int, type ToolContext } from "toolcrib";
import { Settings } from "../../shared/settings.js";
import { brave } from "./brave.js";
import { cleanResults } from "./clean-results.js";
import { getJsonWithRetries } from "./rate-limit.js";
import type { SearchEngine, SearchResult } from "./search-engine.js";
import { searxng } from "./searxng.js";
import * as schemas from "./web-search-tool-box.tools.js";

/** The settings of a {@link WebSearchToolBox}: Brave with an API key, or a SearXNG server. */
export type WebSearchOptions = (
  | {
      provider: "brave";
      apiKey: string;
      /** For a gateway or a test. The default is `https://api.search.brave.com`. */
      baseUrl?: string | undefined;
    }
  | {
      provider: "searxng";
      /** The server, which must have `json` among its `search.formats`. */
      baseUrl: string;
      apiKey?: undefined;
    }
) & {
  /** How long one search may wait in all for a rate limit to pass. The default is 5,000. */
  maxWaitMs?: number | undefined;
  /** How long the service may take to answer a request. The default is 15,000. */
  timeoutMs?: number | undefined;
};

/** Searches the web with Brave or SearXNG. */
@toolbox(schemas.WebSearchToolBox)
export class WebSearchToolBox {
  readonly #engine: SearchEngine;
  readonly #maxWaitMs: number;
  readonly #timeoutMs: number;

  constructor(options: WebSearchOptions) {
    const known = ["provider", "apiKey", "baseUrl", "maxWaitMs", "timeoutMs"] as const;
    const settings = new Settings("WebSearchToolBox", options, known);
    this.#engine = chooseEngine(options, settings);
    this.#maxWaitMs = settings.integer("maxWaitMs", 5000, 0);
    this.#timeoutMs = settings.integer("timeoutMs", 15_000);
  }

  /**
   * Search the web. Gives the title, URL and a snippet of each result.
   * @param query What to search for, in a few words.
   */
  @tool({ annotations: { readOnly: true, openWorld: true }, toText: listResults, keepJson: true })
  async web_search(
    query: string,
    /** The most results to give. @minimum 1 @maximum 20 */ count: Int = 5,
    context?: ToolContext,
  ): Promise<SearchResult[]> {
    if (!query.trim()) throw new LLMError("The query is empty. Give a few words to search for.");
    const engine = this.#engine;
    const request = {
      service: engine.service,
      endpoint: engine.endpoint,
      query: engine.query(query.trim(), count),
      headers: engine.headers,
      timeoutMs: this.#timeoutMs,
      signal: context?.signal,
    };
    const answer = await getJsonWithRetries(request, this.#maxWaitMs);
    return cleanResults(engine.read(answer), count, engine.secret);
  }
}

function chooseEngine(options: WebSearchOptions, settings: Settings<WebSearchOptions>): SearchEngine {
  if (options.provider === "brave") {
    const endpoint = settings.endpoint(
      "baseUrl",
      "a URL",
      "/res/v1/web/search",
      "https://api.search.brave.com",
    );
    return brave(endpoint, settings.header("apiKey", "a Brave Search API key"));
  }
  if (options.provider === "searxng") {
    if (options.apiKey !== undefined) settings.refuse("apiKey", "is only for Brave: SearXNG takes no key.");
    return searxng(settings.endpoint("baseUrl", "the URL of a SearXNG server", "/search"));
  }
  return settings.refuse("provider", 'must be "brave" (with `apiKey`) or "searxng" (with `baseUrl`).');
}

function listResults(results: SearchResult[]): string {
  if (results.length === 0) return "No results were found. Try fewer or different words.";
  const entries = results.map(({ title, url, snippet }, index) =>
    [`${index + 1}. ${title}`, url, snippet].filter(Boolean).join("\n"),
  );
  return entries.map((entry) => entry.trimEnd()).join("\n\n");
}
