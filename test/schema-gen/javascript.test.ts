import { expect, test } from "@jest/globals";
import { buildSync } from "esbuild";
import { execFileSync } from "node:child_process";
import { box, OPTIONS, scratchProject, tsconfig } from "./scratch-project.js";

const CLASS = `import { toolbox, tool, toToolBox } from "toolcrib";
/** @typedef {{ city: string, unit?: "c" | "f", near?: Place }} Place */
@toolbox
export class Weather {
  /**
   * Forecast.
   * @param {Place} place Where.
   * @param {number} [days]
   */
  @tool forecast(place, days = 3) { return [place, days]; }
}
const box = toToolBox(new Weather());
const results = [await box.call("forecast", { place: { city: "Oslo" } }), await box.call("forecast", { place: {} })];
console.log(JSON.stringify(results.map((result) => result.ok ? result.value : result.error.kind)));
`;

const FUNCTION = `/**
 * Adds.
 * @param {number} left
 * @param {number} right
 */
function add(left, right) { return left + right; }
functionTool(add).call({ left: 1, right: 2 }).then(({ value }) => console.log(value));
`;

test("a class with JSDoc types is linked, runs, and under checkJs fails to compile when stale", async () => {
  const compilerOptions = { ...OPTIONS, lib: ["es2022", "dom"], checkJs: true, maxNodeModuleJsDepth: 0 };
  const project = scratchProject({
    "tsconfig.json": null,
    "jsconfig.json": JSON.stringify({ compilerOptions }),
    "weather.js": CLASS,
  });
  expect(await project.generate()).toMatchObject({ written: ["weather.tools.js"], linked: ["weather.js"] });
  const outfile = project.path("dist/main.js");
  buildSync({
    entryPoints: [project.path("weather.js")],
    outfile,
    bundle: true,
    packages: "external",
    format: "esm",
    target: "es2022",
  });
  expect(project.run("dist/main.js")).toEqual([[{ city: "Oslo" }, 3], "invalid-arguments"]);
  expect(await project.generate({ check: true })).toMatchObject({ tools: 1 });
  project.remove("dist");
  expect(project.compile("-p", "jsconfig.json")).toBe("");
  project.edit("weather.js", "unit?", "scale?");
  expect(project.compile("-p", "jsconfig.json")).toContain("toolcrib generate");
  project.remove("weather.js");
  expect((await project.generate()).removed).toEqual(["weather.tools.js"]);
});

test.each([
  ["add.mjs", 'import { functionTool } from "toolcrib";', 'import * as schemas from "./add.tools.mjs";'],
  ["add.cjs", 'const { functionTool } = require("toolcrib");', 'const schemas = require("./add.tools.cjs");'],
])("%s needs no config, and runs in plain Node", async (name, first, link) => {
  const project = scratchProject({ "tsconfig.json": null, [name]: `${first}\n${FUNCTION}` });
  await project.generate();
  expect(project.read(name)).toContain(`${first}\n${link}\n`);
  expect(await project.generate()).toMatchObject({ tools: 1, written: [], linked: [] });
  expect(execFileSync(process.execPath, [name], { cwd: project.root, encoding: "utf8" })).toBe("3\n");
});

test("a compiler's output is neither a source nor a generated file", async () => {
  const project = scratchProject({
    "tsconfig.json": tsconfig({ outDir: "lib", verbatimModuleSyntax: true }),
    "src/weather.ts": box(),
  });
  await project.generate();
  project.compile();
  project.remove("tsconfig.json");
  expect(project.read("lib/src/weather.tools.js")).toContain("@generated");
  expect(await project.generate()).toMatchObject({ tools: 1, linked: [], removed: [] });
});
