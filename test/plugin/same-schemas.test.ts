// The generator's tests leave a copy of each project that they generate in the folder that KEEP_FIXTURES names.
// Run them first, and then this file with GENERATED_FIXTURES set to that folder, to compare all of those too.
import { expect, test } from "@jest/globals";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, scratchProject, tsconfig } from "../schema-gen/scratch-project.js";

/** A process keeps the program of each project, so it gets only this many. */
const BATCH = 15;

function compare(folders: string[]): number {
  const script = join(CHECKOUT, "test/plugin/fixtures/read-schemas.js");
  const printed = execFileSync(process.execPath, [script, ...folders], {
    maxBuffer: Infinity,
    stdio: "pipe",
  });
  const pairs = JSON.parse(String(printed));
  for (const { source, generated, inlined } of pairs) {
    expect([source, inlined]).toEqual([source, generated]);
  }
  return pairs.length;
}

test("the plugin gives the schemas and validators of `toolcrib generate` for the toolchains' application", () => {
  const project = scratchProject({ "tsconfig.json": tsconfig({ lib: ["es2022", "dom"] }) });
  cpSync(join(CHECKOUT, "test/toolchains/fixtures/app/src"), project.root, { recursive: true });
  expect(compare([project.root])).toBe(2);
});

const kept = process.env.GENERATED_FIXTURES;

(kept ? test : test.skip)(
  "and for every fixture of the generator's tests",
  () => {
    const { path } = scratchProject({});
    cpSync(kept, path("kept"), { recursive: true, verbatimSymlinks: true });
    const folders = readdirSync(path("kept")).map((name) => path(`kept/${name}`));
    let compared = 0;
    while (folders.length > 0) compared += compare(folders.splice(0, BATCH));
    expect(compared).toBeGreaterThan(50);
  },
  1_800_000,
);
