import MiniSearch, { type SearchResult } from "minisearch";
import type { ToolDefinition } from "../call/tool-definition.js";
import { cached } from "../json/cached.js";
import { isObject, type JsonSchema } from "../json/json.js";
import { subschemasOf } from "../schema/subschemas.js";
import { parseQuery } from "./query.js";
import { isPartial, termsOf, weightOf } from "./terms.js";

/** How often a term is counted, by where it occurs. One field ranks better than MiniSearch's sum over three. */
const WEIGHTS = { name: 6, description: 2, parameters: 1 };
/** The usual k of 1.2, doubled because a term of the description counts twice. */
const BM25 = { k: 2.4, b: 0.75, d: 0 };
/** What a tool gains, as a share of its score, if the query has every word of its name. */
const NAME_BONUS = 0.3;
/** What the best tool for one clause of a task gains, at most, as a share of the best score. */
const CLAUSE_BONUS = 0.5;

/** Scores by tool name. */
type Scores = Map<string, number>;

/** Shared by all indexes, so that one for a changed list, or for one user's tools, splits only new definitions. */
const documents = /* @__PURE__ */ new WeakMap<ToolDefinition, string>();

/** Ranks a fixed list of tools by BM25 over their names, descriptions and parameters. */
export class KeywordIndex {
  readonly #index = new MiniSearch<{ id: string; terms: string }>({
    fields: ["terms"],
    tokenize: (terms) => terms.split(" "),
    processTerm: (term) => term,
    searchOptions: { bm25: BM25, boostTerm: weightOf },
  });
  readonly #nameWords = new Map<string, string[]>();

  constructor(tools: readonly ToolDefinition[]) {
    for (const tool of tools) {
      if (!this.#index.has(tool.name))
        this.#index.add({ id: tool.name, terms: cached(documents, tool, () => documentOf(tool)) });
    }
  }

  /** The names of the tools that share a term with the query, best first. */
  rank(query: string): string[] {
    const { terms, clauses } = parseQuery(query);
    // Term by term, since MiniSearch multiplies by the number of matched terms, which favours long descriptions.
    const hits = new Map([...terms].map((term) => [term, this.#index.search(term)]));
    const whole = this.#scores(terms, hits);
    const best = highest(whole);
    // Without this, the tools for the wordiest step of a task would take all the places.
    const bonuses: Scores = new Map();
    for (const clause of clauses) {
      const scores = this.#scores(clause, hits);
      const top = highest(scores);
      const full = CLAUSE_BONUS * Math.sqrt(top * best);
      for (const [name, score] of scores)
        bonuses.set(name, Math.max(bonuses.get(name) ?? 0, full * (score / top) ** 2));
    }
    return [...whole]
      .map(([name, score]) => ({ name, score: score + (bonuses.get(name) ?? 0) }))
      .sort((left, right) => right.score - left.score)
      .map(({ name }) => name);
  }

  #scores(terms: ReadonlySet<string>, hits: ReadonlyMap<string, SearchResult[]>): Scores {
    const scores: Scores = new Map();
    for (const term of terms)
      for (const { id, score } of hits.get(term) ?? [])
        scores.set(id as string, (scores.get(id as string) ?? 0) + score);
    for (const [name, score] of scores) {
      const words = cached(this.#nameWords, name, () => wordsOfName(name));
      const share = words.filter((word) => terms.has(word)).length / (words.length || 1);
      scores.set(name, score * (1 + NAME_BONUS * share ** 2));
    }
    return scores;
  }
}

function highest(scores: Scores): number {
  return [...scores.values()].reduce((most, score) => Math.max(most, score), 0);
}

function wordsOfName(name: string): string[] {
  return termsOf(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")).filter((term) => !isPartial(term));
}

function documentOf({ name, description, parameters, annotations }: ToolDefinition): string {
  const repeated = (text: string, times: number): string => `${termsOf(text).join(" ")} `.repeat(times);
  // Numbers in a schema are examples and limits, which match a query's numbers only by chance.
  const parameterText = textOfSchema(parameters).replace(/\b\d+\b/g, " ");
  return (
    repeated(name, WEIGHTS.name) +
    repeated([annotations?.title, description].join(" "), WEIGHTS.description) +
    repeated(parameterText, WEIGHTS.parameters)
  );
}

/** The property names, descriptions and listed strings of a schema, at any depth. */
function textOfSchema(root: JsonSchema): string {
  const schemas = new Set([root]);
  for (const schema of schemas) for (const inner of subschemasOf(schema)) schemas.add(inner);
  return [...schemas]
    .filter(isObject)
    .flatMap(({ description, properties, enum: values, const: value }) =>
      [description, isObject(properties) && Object.keys(properties), values, value].flat(),
    )
    .filter((text) => typeof text === "string")
    .join(" ");
}
