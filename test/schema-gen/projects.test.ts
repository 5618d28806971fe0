import { expect, test } from "@jest/globals";
import { mkdirSync, symlinkSync } from "node:fs";
import { box, OPTIONS, scratchProject, tsconfig } from "./scratch-project.js";

const taking = (type: string, imports = "") =>
  imports + box("A", `/** A. */ @tool a(value: ${type}, other: string) {}`);
const valueOf = (project, file = "a.tools.ts") =>
  project.schemas(file).A.tools[0].parameters.properties.value;

test("a tsconfig may have a byte-order mark, comments, `extends`, aliases and options of a later compiler", async () => {
  const project = scratchProject({
    "config/base.json": tsconfig({ paths: { "@/*": ["../src/*"] } }),
    "tsconfig.json": `\uFEFF{ // ours\r\n "extends": ["./config/base.json"], "include": ["src"],
      "compilerOptions": { "checkers": 4, "singleThreaded": true, "target": "es2031", "lib": ["es2031"], }, }`,
    "src/unit.ts": 'export type Unit = "c";',
    "src/a.ts": taking("Set<Unit>", 'import type { Unit } from "@/unit.js";'),
    "scripts/b.ts": box("B"),
  });
  expect((await project.generate()).written).toEqual(["src/a.tools.ts"]);
  expect(valueOf(project, "src/a.tools.ts")).toMatchObject({ type: "array", items: { type: "string" } });
});

test("null is kept in a project without strictNullChecks, on old module settings", async () => {
  const options = { strict: false, module: "commonjs", moduleResolution: "node", baseUrl: "." };
  const project = scratchProject({
    "package.json": "{}",
    "tsconfig.json": tsconfig(options),
    "a.ts": taking("string | null"),
  });
  await project.generate();
  expect(JSON.stringify(valueOf(project))).toContain('"null"');
  expect(project.read("a.ts")).toContain('from "./a.tools";');
});

test("global declarations and module augmentations count, though nothing imports them", async () => {
  const project = scratchProject({
    "globals.d.ts": "interface Size { width: number }",
    "more.ts": 'export {};\ndeclare module "./shape.js" { interface Shape { extra: true } }',
    "shape.ts": "export interface Shape { size: Size }",
    "a.ts": taking("Shape", 'import type { Shape } from "./shape.js";'),
  });
  await project.generate();
  expect(valueOf(project).properties).toMatchObject({ size: { required: ["width"] }, extra: {} });
});

test("without a tsconfig, every file below is covered, each under its own tsconfig if it has one", async () => {
  const project = scratchProject({
    "tsconfig.json": null,
    "a.ts": taking("URL | null"),
    "pkg/tsconfig.json": tsconfig({ paths: { unit: ["./unit.ts"] } }),
    "pkg/unit.ts": "export type Unit = number;",
    "pkg/a.ts": taking("Unit", 'import type { Unit } from "unit";'),
  });
  expect((await project.generate()).written).toEqual(["a.tools.ts", "pkg/a.tools.ts"]);
});

test("files that are only imported are covered, unless another tsconfig lists them", async () => {
  const project = scratchProject({
    "tsconfig.json": tsconfig({}, { files: ["main.ts"] }),
    "main.ts": 'import "./other/b.js"; await import("./a.js");',
    "a.ts": box("A"),
    "other/tsconfig.json": tsconfig(),
    "other/b.ts": box("B"),
  });
  expect((await project.generate()).written).toEqual(["a.tools.ts"]);
  project.remove("a.ts");
  expect((await project.generate()).removed).toEqual(["a.tools.ts"]);
});

test("a solution's references are covered, and an unbuilt one is read from its source", async () => {
  const project = scratchProject({
    "tsconfig.json": '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }',
    "tsconfig.app.json": tsconfig({}, { include: ["app"], references: [{ path: "./lib" }] }),
    "lib/package.json": '{ "name": "lib", "type": "module", "exports": "./dist/index.js" }',
    "lib/tsconfig.json": JSON.stringify({
      compilerOptions: { ...OPTIONS, composite: true, rootDir: "src", outDir: "dist" },
    }),
    "lib/src/index.ts": box("Base"),
    "app/a.ts": `import { Base } from "lib";\n${box("A extends Base", "")}`,
  });
  symlinkSync(project.path("lib"), project.path("node_modules/lib"), "junction");
  expect((await project.generate()).written).toEqual(["app/a.tools.ts", "lib/src/index.tools.ts"]);
  expect(project.schemas("app/a.tools.ts").A.tools).toMatchObject([{ name: "forecast" }]);
  expect(await project.generate({ files: ["app/a.ts"], check: true })).toMatchObject({ tools: 1 });
});

test("the project is found from a folder inside it, or named by its tsconfig or folder", async () => {
  const project = scratchProject({ "a.ts": box("A"), "pkg/tsconfig.json": tsconfig(), "pkg/b.ts": box("B") });
  mkdirSync(project.path("docs"));
  expect((await project.generate({ project: "pkg" })).tools).toBe(1);
  expect((await project.generate({ project: "pkg/tsconfig.json" })).tools).toBe(1);
  expect((await project.generate({ files: ["pkg"] })).tools).toBe(1);
  expect((await project.generate({ cwd: project.path("docs") })).tools).toBe(2);
});

test.each([
  [{ project: "nope.json" }, {}, /^nope\.json there is no such tsconfig/],
  [{ files: ["nope.ts"] }, {}, /^nope\.ts there is no such file/],
  [{ files: ["tsconfig.json"] }, {}, /not a TypeScript file.*-p/],
  [{}, { "tsconfig.json": '{\n"compilerOptions": {' }, /^tsconfig\.json:2 .*Correct the tsconfig/],
  [{}, { "tsconfig.json": '{ "extends": "@tsconfig/nope" }' }, /^tsconfig\.json:1 .*@tsconfig\/nope/],
])("a wrong path or tsconfig is an error: %j %j", async (options, files, message) => {
  expect((await scratchProject({ "a.ts": box(), ...files }).errors(options))[0]).toMatch(message);
});

test.each([
  ["package.json", '{ "type": "module", "workspaces": ["packages/*", "!packages/old"] }'],
  [
    "pnpm-workspace.yaml",
    "packages:\r\n  # All of them.\r\n  - 'packages/*'\r\n  - '!packages/old'\r\ncatalog: {}",
  ],
])("in a workspace of %s, packages with tools that a run did not cover are named", async (name, text) => {
  const manifest = (name: string, dependencies = {}) =>
    JSON.stringify({ name, type: "module", dependencies });
  const project = scratchProject({
    [name]: text,
    "tsconfig.json": tsconfig({}, { include: ["scripts"] }),
    "packages/app/package.json": manifest("app", { "@shop/orders": "*" }),
    "packages/app/tsconfig.json": tsconfig(),
    "packages/app/main.ts": "// It has no @toolbox.\nexport {};",
    "packages/orders/package.json": manifest("@shop/orders"),
    "packages/orders/src/orders.ts": box("Orders"),
    "packages/stock/package.json": manifest("stock"),
    "packages/stock/stock.ts": box("Stock"),
    "packages/old/package.json": manifest("old"),
    "packages/old/old.ts": box("Old"),
  });
  const named = async (folder: string) =>
    (await project.generate({ cwd: project.path(folder) })).warnings.map((each) => /`(.*?)`/.exec(each)?.[1]);
  expect(await named(".")).toEqual(["@shop/orders", "stock"]);
  expect(await named("packages/app")).toEqual(["@shop/orders"]);
  expect(await named("packages/orders")).toEqual([]);
  expect(await named("packages/app")).toEqual([]);
});
