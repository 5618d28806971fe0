// Measures the recall of `searchable` on public sets. docs/search.md has the usage and the results.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { JsonSchema } from "toolcrib";
import { searchable, type Embed } from "toolcrib/search";
import { readRows } from "./data-rows.js";

/** The least share of a query's relevant tools among the first five hits, in percent: by keywords, and with `embed`. */
const REQUIRED: Record<string, [number, number] | undefined> = { "bfcl-live": [88, 92], toole: [63, 75] };

const [data, embedModule] = process.argv.slice(2);
if (!data) throw new Error("Name the folder that holds the search/ folder.");
const folder = join(data, "search");
const embed = embedModule
  ? ((await import(pathToFileURL(embedModule).href)) as { default: Embed }).default
  : undefined;
const found = readdirSync(folder).flatMap((file) => /^(.+)-tools\.jsonl$/.exec(file)?.[1] ?? []);

for (const set of new Set([...Object.keys(REQUIRED), ...found])) {
  const rows = readRows<{ name: string; description: string; inputSchema: JsonSchema }>(
    folder,
    `${set}-tools.jsonl`,
  );
  const queries = readRows<{ query: string; relevant: string[] }>(folder, `${set}-queries.jsonl`);
  const tools = rows.map(({ inputSchema, ...row }) => ({ ...row, parameters: inputSchema, execute() {} }));
  const box = searchable(tools, { embed });
  let sum = 0;
  for (const { query, relevant } of queries) {
    const hits = await box.search(query, 5);
    sum += hits.filter(({ name }) => relevant.includes(name)).length / relevant.length;
  }
  const recall = (100 * sum) / queries.length;
  const required = REQUIRED[set]?.[embed ? 1 : 0] ?? 0;
  const demand = required ? `; ${required} is required` : "";
  console.log(`${set}: recall@5 is ${recall.toFixed(1)} over ${queries.length} queries${demand}`);
  if (!(recall >= required)) process.exitCode = 1;
}
