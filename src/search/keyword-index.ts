import MiniSearch from "minisearch";
import type { ToolDefinition } from "../call/tool-definition.js";
import { cached } from "../json/cached.js";
import { isObject, type JsonSchema } from "../json/json.js";
import { head } from "../json/shorten.js";
import { subschemasOf } from "../schema/subschemas.js";
import { isPartial, termsOf } from "./terms.js";

/** How often a term is counted, by where it occurs. One field ranks better than MiniSearch's sum over three. */
const WEIGHTS = { name: 6, description: 2, parameters: 1 };
/** The usual k of 1.2, doubled because a term of the description counts twice. */
const BM25 = { k: 2.4, b: 0.75, d: 0 };
const PARTIAL_WEIGHT = 0.5;
const MAX_QUERY_CHARS = 10_000;

/** Shared by all indexes, so that one for a changed list, or for one user's tools, splits only new definitions. */
const documents = /* @__PURE__ */ new WeakMap<ToolDefinition, string>();

/** Ranks a fixed list of tools by BM25 over their names, descriptions and parameters. */
export class KeywordIndex {
  readonly #index = new MiniSearch<{ id: string; terms: string }>({
    fields: ["terms"],
    tokenize: (terms) => terms.split(" "),
    processTerm: (term) => term,
    searchOptions: { bm25: BM25, boostTerm: (term) => (isPartial(term) ? PARTIAL_WEIGHT : 1) },
  });

  constructor(tools: readonly ToolDefinition[]) {
    for (const tool of tools) {
      if (!this.#index.has(tool.name))
        this.#index.add({ id: tool.name, terms: cached(documents, tool, () => documentOf(tool)) });
    }
  }

  /** The names of the tools that share a term with the query, best first. */
  rank(query: string): string[] {
    const terms = new Set(termsOf(head(query, MAX_QUERY_CHARS)));
    return (
      this.#index
        .search([...terms].join(" "))
        // MiniSearch multiplies by the number of matched terms, which favours long descriptions for long queries.
        .map((hit) => ({ name: hit.id as string, score: hit.score / hit.queryTerms.length }))
        .sort((left, right) => right.score - left.score)
        .map(({ name }) => name)
    );
  }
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
