import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { largeProject } from "../large-project.js";
import { node, TOOLCRIB, TSC, writeProject } from "../projects.js";
import { checkBudget, interleaved, milliseconds, printRatios } from "../report.js";

const ROUNDS = 3;

/** `toolcrib generate` from nothing, against a type check of the same sources. */
export async function coldGenerate() {
  const measure = async (title, size) => {
    const fresh = (args, expected) => () => {
      const dir = writeProject("large-generate", largeProject(size));
      return milliseconds(() => assert.match(node(args, dir), expected));
    };
    const samplers = {
      "tsc --noEmit": fresh([TSC, "--noEmit"], /^$/),
      "toolcrib generate": fresh([TOOLCRIB, "generate"], /400 tools/),
    };
    const times = await interleaved(samplers, ROUNDS);
    printRatios(title, times, "ms", "tsc --noEmit");
    return times["toolcrib generate"] / times["tsc --noEmit"];
  };
  checkBudget(await measure("1,000 files, of which 100 have tools"), 0.6, "×");
  await measure("The same tools, with a seventh of the other code", { length: 1 });
}

/** Starts through the hook: warm, after an edit of a file that no tool's types come from, and warm at a quarter of the size. */
export async function startAfterEdit() {
  const starter = async (features) => {
    const dir = writeProject(`large-hook-${features}`, largeProject({ features }));
    const env = { TOOLCRIB_CACHE_DIR: join(dir, ".cache") };
    const run = () => node(["--import", "toolcrib/register", "main.ts"], dir, env);
    const start = () => milliseconds(() => assert.equal(Number(run()), features * 4));
    // The cache does not trust the time stamp of a file that is newer than this.
    await sleep(2000);
    start();
    return { dir, start };
  };
  const [whole, quarter] = [await starter(100), await starter(25)];
  let edits = 0;
  const samplers = {
    warm: whole.start,
    "after an edit": () => {
      appendFileSync(join(whole.dir, "f50-report.ts"), `export const edit${edits++} = true;\n`);
      return whole.start();
    },
    "warm, 250 files": quarter.start,
  };
  const times = await interleaved(samplers, ROUNDS);
  printRatios("Start of 1,000 files through the hook", times, "ms", "warm");
  checkBudget(times["after an edit"] / times.warm, 2, "×");
}
