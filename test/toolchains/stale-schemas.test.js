import { beforeAll, describe, expect, test } from "@jest/globals";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { TOOLS, WORK } from "./project.js";
import { CHECKOUT, report, run } from "./shell.js";

const JEST = "node --experimental-vm-modules --no-warnings node_modules/jest/bin/jest.js";

let fixtures;
beforeAll(async () => {
  fixtures = mkdtempSync(join(WORK, "fixtures-"));
  await run(CHECKOUT, `KEEP_FIXTURES="${fixtures}" ${JEST} test/schema-gen`);
}, 1_800_000);

describe.each(["typescript-5.9", "typescript", "typescript-7"])("%s", (name) => {
  const compiler = join(TOOLS, name);

  test("raises no false alarm on any of the generator's fixtures", async () => {
    const script = `node find-stale-alarms.js "${compiler}" "${fixtures}"`;
    const { clean, alarms } = await report(import.meta.dirname, script);
    expect(alarms).toEqual([]);
    // A project that the compiler cannot read raises no alarm either.
    expect(clean).toBeGreaterThan(50);
  });

  test("fails on each kind of change to a parameter's type", async () => {
    const script = `TSC="${compiler}/bin/tsc" ${JEST} test/schema-gen/stale-types.test.ts 2>&1`;
    expect(await run(CHECKOUT, script)).toMatch(/Tests: +\d+ passed/);
  });
});

test("the plugin gives the same schemas as `toolcrib generate` for each of them", async () => {
  const printed = await run(
    CHECKOUT,
    `GENERATED_FIXTURES="${fixtures}" ${JEST} test/plugin/same-schemas 2>&1`,
  );
  expect(printed).toMatch(/Tests: +2 passed/);
}, 1_800_000);
