import MiniSearch from "minisearch";
import type { ToolDefinition } from "../call/tool-definition.js";
import { cached } from "../json/cached.js";
import { termsOf } from "./terms.js";
import { textOfSchema, wordsOfName } from "./tool-text.js";

/** How often a term is counted, by where it occurs. One field ranks better than MiniSearch's sum over three. */
const WEIGHTS = { name: 6, description: 2, parameters: 1 };
/** The usual k of 1.2, doubled because a term of the description counts twice. */
const BM25 = { k: 2.4, b: 0.75, d: 0 };
/** What a tool gains, as a share of its score, if the query has every word of its name. */
const NAME_BONUS = 0.3;

/** Scores by tool name. */
export type Scores = Map<string, number>;

/** Shared by all indexes, so that one for a changed list, or for one user's tools, splits only new definitions. */
const documents = /* @__PURE__ */ new WeakMap<ToolDefinition, string>();

/** Scores a fixed list of tools by BM25 over their names, descriptions, example requests and parameters. */
export class KeywordIndex {
  readonly #index = new MiniSearch<{ id: string; terms: string }>({
    fields: ["terms"],
    tokenize: (terms) => terms.split(" "),
    processTerm: (term) => term,
    searchOptions: { bm25: BM25 },
  });
  readonly #nameTerms = new Map<string, string[]>();

  constructor(tools: readonly ToolDefinition[]) {
    for (const tool of tools) {
      if (!this.#index.has(tool.name))
        this.#index.add({ id: tool.name, terms: cached(documents, tool, () => documentOf(tool)) });
    }
  }

  /** The scores of the tools that share a term with the query. */
  scores(query: string): Scores {
    const terms = new Set(termsOf(query));
    const scores: Scores = new Map();
    // Term by term, since MiniSearch multiplies by the number of matched terms, which favours long descriptions.
    for (const term of terms)
      for (const { id, score } of this.#index.search(term))
        scores.set(id as string, (scores.get(id as string) ?? 0) + score);
    for (const [name, score] of scores) {
      const words = cached(this.#nameTerms, name, () => termsOf(wordsOfName(name)));
      const share = words.filter((word) => terms.has(word)).length / (words.length || 1);
      scores.set(name, score * (1 + NAME_BONUS * share ** 2));
    }
    return scores;
  }
}

function documentOf({ name, description, parameters, annotations, exampleRequests }: ToolDefinition): string {
  const repeated = (text: string, times: number): string => `${termsOf(text).join(" ")} `.repeat(times);
  return (
    repeated(name, WEIGHTS.name) +
    repeated([annotations?.title, description, exampleRequests].flat().join(" "), WEIGHTS.description) +
    repeated(textOfSchema(parameters), WEIGHTS.parameters)
  );
}
