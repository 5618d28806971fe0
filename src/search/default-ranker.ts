import type { ToolDefinition } from "../call/tool-definition.js";
import { cached } from "../json/cached.js";
import { head } from "../json/shorten.js";
import { EmbeddingIndex, type Embed } from "./embedding-index.js";
import { KeywordIndex, type Scores } from "./keyword-index.js";

const MAX_QUERY_CHARS = 10_000;
/** The share of the keywords in a fused score. */
const KEYWORD_WEIGHT = 0.4;

/** Ranks by keywords, and with `embed` by meaning too. It is a `Ranker`. */
export function defaultRanker(embed: Embed | undefined) {
  const keywordIndexes = new WeakMap<readonly ToolDefinition[], KeywordIndex>();
  const embeddings = embed && new EmbeddingIndex(embed);
  return async (
    query: string,
    tools: readonly ToolDefinition[],
    { signal }: { readonly signal?: AbortSignal | undefined },
  ): Promise<string[]> => {
    const text = head(query, MAX_QUERY_CHARS).trim();
    const byKeywords = cached(keywordIndexes, tools, () => new KeywordIndex(tools)).scores(text);
    // Embedding APIs refuse an empty text.
    const scores =
      embeddings && text ? fused(byKeywords, await embeddings.scores(text, tools, signal)) : byKeywords;
    return [...scores].sort((left, right) => right[1] - left[1]).map(([name]) => name);
  };
}

/** A weighted sum, after each kind of score is scaled to run from 0 to 1. Cosines have another range in each model. */
function fused(byKeywords: Scores, cosines: Scores): Scores {
  const best = [...byKeywords.values()].reduce((most, score) => Math.max(most, score), 0);
  const high = [...cosines.values()].reduce((most, cosine) => Math.max(most, cosine), -1);
  const low = [...cosines.values()].reduce((least, cosine) => Math.min(least, cosine), 1);
  const sum = (name: string, cosine: number): number =>
    (KEYWORD_WEIGHT * (byKeywords.get(name) ?? 0)) / (best || 1) +
    ((1 - KEYWORD_WEIGHT) * (cosine - low)) / (high - low || 1);
  return new Map([...cosines].map(([name, cosine]) => [name, sum(name, cosine)]));
}
