import type { ToolDefinition } from "../call/tool-definition.js";
import { head } from "../json/shorten.js";
import type { Scores } from "./keyword-index.js";
import { textOfSchema, wordsOfName } from "./tool-text.js";

/** Few enough texts for one request to the common embedding APIs. */
const BATCH_SIZE = 96;
/** About what a small model reads of a text. */
const MAX_TEXT_CHARS = 1000;

/**
 * Gives one vector for each text, in order. `kind` is for models that embed questions and documents differently.
 * Only a query has a `signal`, since searches share the work on the tools.
 */
export type Embed = (
  texts: string[],
  options: { readonly kind: "query" | "tool"; readonly signal?: AbortSignal | undefined },
) => readonly ArrayLike<number>[] | Promise<readonly ArrayLike<number>[]>;

type Entries = readonly (readonly [name: string, vectors: readonly Float32Array[]])[];

/** Scores tools by how near their texts are to a query. A text is embedded only once. */
export class EmbeddingIndex {
  readonly #embed: Embed;
  readonly #vectors = new Map<string, Float32Array>();
  #latest: { readonly tools: readonly ToolDefinition[]; readonly entries: Promise<Entries> } | undefined;

  constructor(embed: Embed) {
    this.#embed = embed;
  }

  /** The scores of all of `tools`, which is the same array until they change. */
  async scores(query: string, tools: readonly ToolDefinition[], signal?: AbortSignal): Promise<Scores> {
    const [entries, [asked = new Float32Array()]] = await Promise.all([
      this.#entriesOf(tools),
      this.#unitVectors([head(query, MAX_TEXT_CHARS)], { kind: "query", signal }),
    ]);
    return new Map(entries.map(([name, vectors]) => [name, similarity(asked, vectors)]));
  }

  #entriesOf(tools: readonly ToolDefinition[]): Promise<Entries> {
    if (this.#latest?.tools === tools) return this.#latest.entries;
    // One update at a time, so that each finds what the one before has embedded.
    const entries = Promise.allSettled([this.#latest?.entries]).then(() => this.#update(tools));
    this.#latest = { tools, entries };
    // The next search tries again, and keeps the batches that did succeed.
    entries.catch(() => {
      if (this.#latest?.entries === entries) this.#latest = undefined;
    });
    return entries;
  }

  async #update(tools: readonly ToolDefinition[]): Promise<Entries> {
    const texts = tools.map((tool) => [tool.name, textsOf(tool)] as const);
    const needed = new Set(texts.flatMap(([, own]) => own));
    for (const text of this.#vectors.keys()) if (!needed.has(text)) this.#vectors.delete(text);
    const missing = [...needed].filter((text) => !this.#vectors.has(text));
    for (let start = 0; start < missing.length; start += BATCH_SIZE) {
      const batch = missing.slice(start, start + BATCH_SIZE);
      const vectors = await this.#unitVectors(batch, { kind: "tool" });
      // There is a vector at the index of each text.
      batch.forEach((text, at) => this.#vectors.set(text, vectors[at] as Float32Array));
    }
    return texts.map(([name, own]) => [name, own.flatMap((text) => this.#vectors.get(text) ?? [])]);
  }

  async #unitVectors(texts: readonly string[], options: Parameters<Embed>[1]): Promise<Float32Array[]> {
    const given = await this.#embed.call(undefined, [...texts], options);
    if (!Array.isArray(given as unknown) || given.length !== texts.length)
      throw new TypeError(
        `searchable: \`embed\` must return an array of ${texts.length} vectors, one for each text.`,
      );
    return given.map((numbers) => {
      const vector = Float32Array.from(numbers ?? []);
      const length = Math.sqrt(dot(vector, vector));
      if (vector.length === 0 || !Number.isFinite(length))
        throw new TypeError("searchable: each vector from `embed` must be a flat array of finite numbers.");
      return vector.map((value) => value / (length || 1));
    });
  }
}

/** The parameters help in some sets of tools and mislead in others, so a tool is embedded with and without them. */
function textsOf({ name, description, parameters, exampleRequests }: ToolDefinition): string[] {
  const summary = `${wordsOfName(name)}: ${description}`;
  const examples = [exampleRequests ?? []].flat().filter((text) => text.trim());
  const texts = [summary, `${summary} ${textOfSchema(parameters)}`, ...examples];
  return texts.map((text) => head(text.trim(), MAX_TEXT_CHARS));
}

/** The mean of the cosines with a tool's first two texts, or that with an example request if it is higher. */
function similarity(query: Float32Array, vectors: readonly Float32Array[]): number {
  const [short = 0, long = 0, ...examples] = vectors.map((vector) => dot(query, vector));
  return Math.max((short + long) / 2, ...examples);
}

function dot(left: Float32Array, right: Float32Array): number {
  if (left.length !== right.length)
    throw new TypeError(
      `searchable: \`embed\` gave vectors of ${left.length} and ${right.length} numbers. Use one model.`,
    );
  let sum = 0;
  for (let at = 0; at < left.length; at++) sum += (left[at] ?? 0) * (right[at] ?? 0);
  return sum;
}
