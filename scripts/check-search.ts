// Measures the recall of `searchable` on public sets: npx tsx scripts/check-search.ts <data folder>
import { join } from "node:path";
import type { JsonSchema } from "toolcrib";
import { searchable } from "toolcrib/search";
import { readRows } from "./data-rows.js";

/** The least share of a query's relevant tools among the first five hits, in percent, for each set. */
const REQUIRED = { "bfcl-live": 88, toole: 63 };

if (!process.argv[2]) throw new Error("Name the folder that holds the search/ folder.");
const folder = join(process.argv[2], "search");

for (const [set, required] of Object.entries(REQUIRED)) {
  const rows = readRows<{ name: string; description: string; inputSchema: JsonSchema }>(
    folder,
    `${set}-tools.jsonl`,
  );
  const queries = readRows<{ query: string; relevant: string[] }>(folder, `${set}-queries.jsonl`);
  const box = searchable(
    rows.map(({ inputSchema, ...row }) => ({ ...row, parameters: inputSchema, execute() {} })),
  );
  let sum = 0;
  for (const { query, relevant } of queries) {
    const hits = await box.search(query, 5);
    sum += hits.filter(({ name }) => relevant.includes(name)).length / relevant.length;
  }
  const recall = (100 * sum) / queries.length;
  console.log(
    `${set}: recall@5 is ${recall.toFixed(1)} over ${queries.length} queries; ${required} is required`,
  );
  if (!(recall >= required)) process.exitCode = 1;
}
