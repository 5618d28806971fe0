import { beforeAll, describe, expect, test } from "@jest/globals";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

function check(files) {
  const root = mkdtempSync(join(tmpdir(), "toolcrib-imports-"));
  for (const file of ["package.json", "tsconfig.json"]) cpSync(file, join(root, file));
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), `// The import is on line 2.\n${text}\n`);
  }
  const run = spawnSync(process.execPath, ["scripts/check-imports.js", root], { encoding: "utf8" });
  rmSync(root, { recursive: true });
  return run;
}

test("imports that point down pass, and text that only looks like an import is ignored", () => {
  const { status, stderr } = check({
    "index.ts": `export * from "./decorators/a.js"; export * from "./src/agent/a.js";`,
    "cli/a.ts": `import "node:fs"; import "../schema-gen/a.js"; await import(process.argv[2]);`,
    "toolboxes/web/a.ts": `import "toolcrib"; import "toolcrib/runtime"; import "node:dns";`,
    "decorators/a.ts": `import "reflect-metadata/lite"; import "../src/call/a.js";`,
    "schema-gen/a.ts": `import "ts-json-schema-generator"; const code = 'import "toolcrib"';`,
    "src/providers/openai/a.ts": `import "openai"; import "../b.js"; import "../../dialects/a.js";`,
    "src/agent/a.ts": `import "../call/a.js"; // import "node:fs";`,
    "src/call/a.ts": `import "../arguments/a.js"; import "./b.js"; import("ajv");`,
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});

describe("a breach fails the check, with its file and line", () => {
  const breaches = [
    ["an import that points up", "src/call/a.ts", `import { a } from "../agent/a.js";`, "src/agent/"],
    ["a type import", "src/arguments/a.ts", `import type { A } from "../call/a.js";`, "src/call/"],
    ["an import type", "src/arguments/b.ts", `type A = import("../call/a.js").A;`, "src/call/"],
    ["a dynamic import", "src/call/b.ts", `const a = () => import("../mcp/a.js");`, "src/mcp/"],
    ["a re-export", "src/call/c.ts", `export * from "../../decorators/a.js";`, "decorators/"],
    ["a require", "src/call/d.ts", `require("../../cli/a.js");`, "cli/"],
    ["an import assignment", "src/call/e.ts", `import a = require("../../cli/a.js");`, "cli/"],
    ["an import along a row", "src/agent/a.ts", `import "../dialects/a.js";`, "src/dialects/"],
    ["another along a row", "src/frameworks/a.ts", `import "../mcp/a.js";`, "src/mcp/"],
    ["the generator at run time", "decorators/a.ts", `import "../schema-gen/a.js";`, "schema-gen/"],
    ["the package's own name", "src/mcp/a.ts", `import "toolcrib";`, "index.ts"],
    ["the generator in a toolbox", "toolboxes/a.ts", `import "toolcrib/schema-gen";`, "schema-gen/"],
    ["a file outside the source", "cli/a.ts", `import "../test/a.js";`, "test/a.ts"],
    ["reflect-metadata elsewhere", "src/call/f.ts", `import "reflect-metadata/lite";`, "only decorators/"],
    ["the compiler elsewhere", "cli/b.ts", `import ts from "typescript";`, "only schema-gen/"],
    ["its generator elsewhere", "cli/c.ts", `import "ts-json-schema-generator";`, "only schema-gen/"],
    ["a node: module in the main entry", "src/display/a.ts", `import "node:util";`, "index.ts > "],
    ["a bare built-in in the main entry", "src/display/b.ts", `import "fs";`, "main entry"],
    ["an SDK in the main entry", "src/display/c.ts", `import type A from "openai/core";`, "main entry"],
    ["a computed import in the main entry", "src/display/d.ts", `import(name);`, "computed"],
  ];
  let run;
  beforeAll(() => {
    run = check({
      ...Object.fromEntries(breaches.map(([, file, text]) => [file, text])),
      "index.ts": `export * from "./src/display/all.js";`,
      "src/display/all.ts": `import "./a.js"; import "./b.js"; import "./c.js"; import("./d.js");`,
      "src/extra/a.ts": "",
    });
  });

  test.each(breaches)("%s", (_kind, file, _text, expected) => {
    expect(run.status).toBe(1);
    const lines = run.stderr.split("\n").filter((line) => line.startsWith(`${file}:2 - `));
    expect(lines).toEqual([expect.stringContaining(expected)]);
  });

  test("a folder that is not in the table", () => {
    expect(run.stderr).toContain("src/extra/a.ts:1 - its folder is not in the table");
  });
});
