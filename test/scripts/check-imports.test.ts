import { beforeAll, describe, expect, test } from "@jest/globals";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

/** Runs the check in a project of these files, and returns each violation as "rule: from > to". */
function check(files) {
  const root = mkdtempSync(join(tmpdir(), "toolcrib-imports-"));
  for (const file of ["package.json", "tsconfig.json"]) cpSync(file, join(root, file));
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
  const command = [resolve("node_modules/.bin/depcruise"), "-c", resolve("scripts/import-rules.js")];
  const run = spawnSync(process.execPath, [...command, "-T", "json", "."], { cwd: root, encoding: "utf8" });
  rmSync(root, { recursive: true });
  if (!run.stdout) throw new Error(run.stderr);
  const { violations } = JSON.parse(run.stdout).summary;
  return violations.map(({ rule, from, to }) => `${rule.severity} ${rule.name}: ${from} > ${to}`);
}

const empty = (...folders) => Object.fromEntries(folders.map((folder) => [`${folder}/z.ts`, ""]));
const TARGETS = {
  ...empty("cli", "plugin", "decorators", "schema-gen", "test", "src/agent", "src/dialects", "src/mcp"),
  ...empty("src/toolbox", "src/call", "src/arguments", "src/schema", "src/json", "src/providers", "src/new"),
  "decorators/bind-parameters.ts": "",
  "schema-gen/index.ts": "",
};

test("imports that point down pass, and text that only looks like an import is ignored", () => {
  const violations = check({
    ...TARGETS,
    "index.ts": `export * from "./decorators/a.js"; export * from "./src/agent/a.js";`,
    "cli/a.ts": `import "node:fs"; import "../schema-gen/a.js"; import "../plugin/a.js";`,
    "plugin/a.ts": `import "../schema-gen/a.js"; import "../src/json/z.js";`,
    "toolboxes/web/a.ts": `import "toolcrib"; import "node:dns";`,
    "decorators/a.ts": `import "reflect-metadata/lite"; import "../src/call/a.js";`,
    "schema-gen/a.ts": `import "ts-json-schema-generator"; const code = 'import "toolcrib"';`,
    "src/providers/openai/a.ts": `import "openai"; import "../z.js"; import "../../dialects/z.js";`,
    "src/new/a.ts": `import "./z.js"; import "../agent/a.js"; import "../toolbox/z.js";`,
    "src/nest/a.ts": `import "../mcp/z.js"; import "../../decorators/bind-parameters.js"; import "../call/z.js";`,
    "src/agent/a.ts": `import "../call/a.js"; // import "node:fs";`,
    "src/call/a.ts": `import "../arguments/z.js"; import "./z.js"; import("ajv");`,
  });
  expect(violations).toEqual([]);
});

describe("the check reports", () => {
  const DOWN = "imports-point-down";
  const COMPILER = "compiler-in-schema-gen-only";
  const cases = [
    ["an import that points up", "src/call/a.ts", `import { a } from "../toolbox/z.js";`, DOWN],
    ["a type import", "src/arguments/a.ts", `import type { A } from "../call/z.js";`, DOWN],
    ["an import type", "src/schema/b.ts", `type A = import("../arguments/z.js").A;`, DOWN],
    ["a dynamic import", "src/json/b.ts", `const a = () => import("../schema/z.js");`, DOWN],
    ["a re-export", "src/call/c.ts", `export * from "../../decorators/z.js";`, DOWN],
    ["a require", "src/call/d.ts", `require("../../cli/z.js");`, DOWN],
    ["an import assignment", "src/call/e.ts", `import a = require("../../cli/z.js");`, DOWN],
    ["an import within a layer", "src/agent/a.ts", `import "../dialects/z.js";`, DOWN],
    ["an import between entry points", "src/frameworks/a.ts", `import "../mcp/z.js";`, DOWN],
    ["an import from a new folder", "src/new/a.ts", `import "../mcp/z.js";`, DOWN],
    ["an import of a new folder", "src/agent/b.ts", `import "../new/z.js";`, DOWN],
    ["more than an exception allows", "src/nest/a.ts", `import "../../decorators/z.js";`, DOWN],
    ["the command in the plugin", "plugin/a.ts", `import "../cli/z.js";`, DOWN],
    ["the generator at run time", "decorators/a.ts", `import "../schema-gen/z.js";`, DOWN],
    ["the package's own name", "src/mcp/a.ts", `import "toolcrib";`, DOWN],
    ["a file outside the source", "cli/a.ts", `import "../test/z.js";`, DOWN],
    ["a missing file", "cli/d.ts", `import "./gone.js";`, "no-missing-files"],
    [
      "the generator in a toolbox",
      "toolboxes/a.ts",
      `import "toolcrib/schema-gen";`,
      "no-generator-in-toolboxes",
    ],
    [
      "reflect-metadata elsewhere",
      "src/call/f.ts",
      `import "reflect-metadata/lite";`,
      "reflect-metadata-in-decorators-only",
    ],
    ["the compiler elsewhere", "cli/b.ts", `import ts from "typescript";`, COMPILER],
    ["its generator elsewhere", "cli/c.ts", `import "ts-json-schema-generator";`, COMPILER],
    ["a circle of types", "src/json/one.ts", `import type { A } from "./two.js";`, "no-circles"],
  ];
  let violations;
  beforeAll(() => {
    violations = check({
      ...TARGETS,
      ...Object.fromEntries(cases.map(([, file, text]) => [file, text])),
      "src/json/two.ts": `import type { B } from "./one.js";`,
      "index.ts": `export * from "./src/display/all.js";`,
      "src/display/all.ts": `import "node:util"; import("fs"); import type A from "openai/core";`,
    });
  });

  test.each(cases)("%s", (_kind, file, _text, rule) => {
    const found = violations.filter((line) => line.includes(`: ${file} > `));
    expect(found).toEqual([expect.stringContaining(`error ${rule}:`)]);
  });

  test.each(["util", "fs", "openai/core"])("%s in the main entry", (name) => {
    expect(violations).toContain(`error main-entry-stays-light: index.ts > ${name}`);
  });
});
