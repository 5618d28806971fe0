// fixtures/0.1.0 holds the examples, generated files and exports of that release. Never edit or generate them again.
import { describe, expect, test } from "@jest/globals";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root, runExample, succeeded } from "../run-example.js";
import { declarationsOf, exportsOf } from "./exports-of.js";

const release = "test/compatibility/fixtures/0.1.0";
const read = (...path) => readFileSync(join(root, ...path), "utf8");

describe("the examples of 0.1.0", () => {
  const folder = `${release}/examples`;
  const names = readdirSync(join(root, folder)).filter((name) => name !== "tsconfig.json");

  test.each(names)("%s prints what it did, with the files that were generated then", async (name) => {
    const ran = await runExample(folder, name);
    expect(ran).toEqual(succeeded);
    for (const line of read(folder, name, "expected.txt").split("\n")) expect(ran.output).toContain(line);
  });
});

test("every entry point, export and member of 0.1.0 is still there", () => {
  const released = JSON.parse(read(release, "exports.json"));
  const current = exportsOf(declarationsOf(root, JSON.parse(read("package.json"))));
  const missing = Object.entries(released).flatMap(([entry, names]) =>
    names.filter((name) => !current[entry]?.includes(name)).map((name) => `${entry}: ${name}`),
  );
  expect(missing).toEqual([]);
});
