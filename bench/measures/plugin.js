import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BENCH, node, sourcesOf, TOOLCRIB } from "../projects.js";
import { interleaved, median, milliseconds, printRatios } from "../report.js";
import { CALLS } from "../workload.js";

const TSX = join(BENCH, "../node_modules/tsx/dist/cli.mjs");
const { name, text, expect } = CALLS.small;
const MAIN = `import { call } from "./index.js";
console.log((await call(${JSON.stringify(name)}, ${JSON.stringify(text)})).text);`;

/** A start through the hook with a warm cache, against tsx with its own warm cache on generated files. */
export async function hook() {
  const [bare, linked] = ["-hook", "-tsx"].map((label) => sourcesOf("toolcrib", 100, label));
  for (const dir of [bare, linked]) writeFileSync(join(dir, "main.ts"), MAIN);
  node([TOOLCRIB, "generate"], linked);
  const starts = {
    "toolcrib/register": () => node(["--import", "toolcrib/register", "main.ts"], bare),
    // The `tsx` command starts a second process, so the hook alone is the faster of tsx's two forms.
    "node --import tsx": () => node(["--import", "tsx", "main.ts"], linked),
    "tsx command": () => node([TSX, "main.ts"], linked),
  };
  for (const start of Object.values(starts)) assert.match(start(), expect);
  const samplers = Object.entries(starts).map(([label, start]) => [label, () => milliseconds(start)]);
  const times = await interleaved(Object.fromEntries(samplers), 11);
  printRatios("Start of a TypeScript program with 100 tools, warm cache", times, "ms", "node --import tsx");
}

/** Runs in a new process. It prints the time of a first build, with the loading of the plugin, and of each rebuild. */
const BUILDS = `import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { context } from "esbuild";

const began = performance.now();
const { default: toolcrib } = await import("toolcrib/plugin");
const options = { entryPoints: ["index.ts"], bundle: true, packages: "external", format: "esm", write: false };
const builder = await context({ ...options, plugins: [toolcrib.esbuild()] });
await builder.rebuild();
const cold = performance.now() - began;

const original = readFileSync("group0.ts", "utf8");
const updates = [];
for (let round = 0; round < 7; round++) {
  await new Promise((resolve) => setTimeout(resolve, 300));
  const start = performance.now();
  writeFileSync("group0.ts", original.replace("unit?:", \`unit\${round}x?:\`));
  const { outputFiles } = await builder.rebuild();
  updates.push(performance.now() - start);
  assert.match(outputFiles[0].text, new RegExp(\`unit\${round}x: \\\\{\`));
}
await builder.dispose();
console.log(JSON.stringify({ cold, updates }));`;

/** An esbuild rebuild after one parameter is renamed, against a build with an empty cache. */
export function hot() {
  for (const count of [100, 1000]) {
    const runs = [1, 2, 3].map(() => {
      const dir = sourcesOf("toolcrib", count, "-hot");
      writeFileSync(join(dir, "builds.mjs"), BUILDS);
      // The folder is new, and so is the cache in it.
      const env = { ...process.env, TOOLCRIB_CACHE_DIR: join(dir, ".cache") };
      return JSON.parse(execFileSync(process.execPath, ["builds.mjs"], { cwd: dir, env, encoding: "utf8" }));
    });
    const times = {
      "cold build": median(runs.map(({ cold }) => cold)),
      "hot update": median(runs.flatMap(({ updates }) => updates)),
    };
    printRatios(`The esbuild plugin, changing one of ${count} tools`, times, "ms", "cold build");
  }
}
