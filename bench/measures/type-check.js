// What generated types add to a run of tsc.
import assert from "node:assert/strict";
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { node, sourcesOf, TOOLCRIB, TSC } from "../projects.js";
import { interleaved, milliseconds, printRatios } from "../report.js";
import { toolFiles } from "../workload.js";

const ROUNDS = 5;

/** A copy of a generated project in which the generated files record no types. */
function withoutComparison(dir) {
  const copy = `${dir}-unchecked`;
  rmSync(copy, { recursive: true, force: true });
  cpSync(dir, copy, { recursive: true });
  for (const name of readdirSync(copy).filter((file) => file.endsWith(".tools.ts"))) {
    const text = readFileSync(join(copy, name), "utf8");
    const plain = text.replace(/ToolboxSchemas<\{\n[^]*?\n\}>/g, "ToolboxSchemas");
    if (plain === text) throw new Error(`${name} records no parameter types.`);
    writeFileSync(join(copy, name), plain);
  }
  return copy;
}

const check = (folder) => () => milliseconds(() => node([TSC, "--noEmit"], folder));

export async function typeCheck() {
  for (const count of [100, 1000]) {
    const dir = sourcesOf("toolcrib", count, "-types");
    node([TOOLCRIB, "generate"], dir);
    const samplers = { "without the comparison": check(withoutComparison(dir)), "with it": check(dir) };
    const times = await interleaved(samplers, ROUNDS);
    printRatios(`tsc --noEmit on ${count} tools`, times, "ms", "without the comparison");
  }
}

/** What the file of `toolcrib types` adds, in a program that calls each of 1,000 tools through one caller. */
export async function callerTypes() {
  const names = toolFiles(1000)
    .flat()
    .slice(2)
    .map(({ name }) => name);
  const calls = `import { createCaller } from "toolcrib";
import { tools } from "./index.js";
const caller = createCaller(tools);
${names.map((name) => `void caller.${name}({ query: "a", limit: 1 });`).join("\n")}`;
  const [untyped, typed] = ["-untyped", "-typed"].map((label) => sourcesOf("toolcrib", 1000, label));
  for (const dir of [untyped, typed]) writeFileSync(join(dir, "calls.ts"), calls);
  node([TOOLCRIB, "types"], typed);
  const times = await interleaved({ "without the file": check(untyped), "with it": check(typed) }, ROUNDS);
  printRatios("tsc --noEmit on 1,000 tools and a call of each", times, "ms", "without the file");
  // The figure means nothing unless the calls were checked.
  appendFileSync(join(typed, "calls.ts"), `void caller.${names.at(-1)}({ query: 1, limit: 1 });`);
  assert.throws(check(typed), /not assignable to type 'string'/);
}
