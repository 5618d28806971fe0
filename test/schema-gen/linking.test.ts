import { describe, expect, test } from "@jest/globals";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { box, scratchProject, tsconfig } from "./scratch-project.js";

const IMPORT = 'import * as schemas from "./weather.tools.js";';
const linked = (source: string, name = "Weather") =>
  source.replace('"toolcrib";', `"toolcrib";\n${IMPORT}`).replace("@toolbox", `@toolbox(schemas.${name})`);

describe("the first link", () => {
  test("adds the import and the argument, and a second run changes nothing", async () => {
    const project = scratchProject({ "weather.ts": box() });
    expect(await project.generate()).toEqual({
      tools: 1,
      written: ["weather.tools.ts"],
      linked: ["weather.ts"],
      removed: [],
      warnings: [],
    });
    expect(project.read("weather.ts")).toBe(linked(box()));
    expect(await project.generate()).toMatchObject({ written: [], linked: [], removed: [] });
  });

  test("keeps a byte-order mark, a shebang, a directive, comments, CRLF, quotes and the file's mode", async () => {
    const lines = [
      "\uFEFF#!/usr/bin/env node",
      "'use server'",
      "// Værvarsel 🌧",
      "import { toolbox, tool } from 'toolcrib' // ours",
      "/** The class. */",
      "@toolbox() export class Weather {",
      "  /** Første",
      "   * linje. */ @tool forecast() {}",
      "}",
    ];
    const project = scratchProject({ "weather.ts": lines.join("\r\n") });
    chmodSync(project.path("weather.ts"), 0o755);
    await project.generate();
    lines.splice(4, 0, "import * as schemas from './weather.tools.js'");
    expect(project.read("weather.ts")).toBe(
      lines.join("\r\n").replace("@toolbox()", "@toolbox(schemas.Weather)"),
    );
    expect(statSync(project.path("weather.ts")).mode & 0o777).toBe(0o755);
    expect(project.schemas("weather.tools.ts").Weather.tools[0].description).toMatch(/^Første\slinje\.$/);
  });

  test("keeps UTF-16, and refuses to damage a file in another encoding", async () => {
    const project = scratchProject({ "weather.ts": Buffer.from(`\uFEFF${box()}`, "utf16le") });
    await project.generate();
    expect(readFileSync(project.path("weather.ts"), "utf16le")).toBe(`\uFEFF${linked(box())}`);
    project.write("old.ts", Buffer.from(`// Blåbær\n${box("Old")}`, "latin1"));
    expect(await project.errors()).toEqual([expect.stringMatching(/^old\.ts .*not UTF-8/)]);
  });

  const bundler = { module: "esnext", moduleResolution: "bundler", noEmit: true };
  test.each([
    ["none under a bundler", bundler, "", "./weather.tools"],
    ["the file's own .js", bundler, 'import "./other.js";', "./weather.tools.js"],
    [
      "the file's own .ts",
      { allowImportingTsExtensions: true },
      'import "./other.ts";',
      "./weather.tools.ts",
    ],
    [
      "none, whatever a stylesheet needs",
      bundler,
      'import "./other"; import "./real.js";',
      "./weather.tools",
    ],
  ])("writes the extension as the project does: %s", async (_name, options, imports, specifier) => {
    const project = scratchProject({
      "tsconfig.json": tsconfig(options),
      "weather.ts": imports + box(),
      "other.ts": "export {};",
      "real.js": "",
    });
    await project.generate();
    expect(project.read("weather.ts")).toContain(`import * as schemas from "${specifier}";`);
  });

  test("takes the extension from other files if the file has no relative import", async () => {
    const project = scratchProject({
      "tsconfig.json": tsconfig(bundler),
      "weather.ts": box(),
      "main.ts": 'import "./weather.js";',
    });
    await project.generate();
    expect(project.read("weather.ts")).toContain(IMPORT);
  });

  test("serves .mts, .cts and .tsx files", async () => {
    const required = box("B")
      .replace(/^.*/, 'import crib = require("toolcrib");')
      .replaceAll("@tool", "@crib.tool");
    const project = scratchProject({
      "a.mts": box("A"),
      "b.cts": required,
      "c.tsx": `${box("C")}export const view = <p>it's</p>;`,
    });
    expect((await project.generate()).written).toEqual(["a.tools.mts", "b.tools.cts", "c.tools.ts"]);
    expect(project.read("a.mts")).toContain('from "./a.tools.mjs";');
    expect(project.read("b.cts")).toContain('import schemas = require("./b.tools.cjs");');
    expect(await project.generate()).toMatchObject({ written: [], linked: [] });
  });

  test("picks another alias if `schemas` is taken in any scope", async () => {
    const project = scratchProject({ "weather.ts": box("Weather", "/** A. */ @tool a(schemas: string) {}") });
    await project.generate();
    expect(project.read("weather.ts")).toContain("@toolbox(toolSchemas.Weather)");
  });

  test("puts the import before the class when other imports follow it", async () => {
    const project = scratchProject({
      "weather.ts": `${box()}import "./late.js";\n`,
      "late.ts": "export {};",
    });
    await project.generate();
    expect(project.read("weather.ts")).toBe(`${linked(box())}import "./late.js";\n`);
  });

  test("gives a warning the line that it has after linking", async () => {
    const project = scratchProject({ "weather.ts": box("Weather", "@tool forecast() {}") });
    const { warnings } = await project.generate();
    expect(warnings).toEqual([expect.stringMatching(/^weather\.ts:6 tool `forecast` has no description/)]);
    expect((await project.generate()).warnings).toEqual(warnings);
  });
});

describe("linking again", () => {
  test("follows a renamed class", async () => {
    const project = scratchProject({ "weather.ts": linked(box("Climate")) });
    await project.generate();
    expect(project.read("weather.ts")).toBe(linked(box("Climate"), "Climate"));
  });

  test.each([
    ["as it was", "./weather.tools.js"],
    ["updated by an editor", "../weather.tools.js"],
  ])("follows a moved file whose import is %s, and removes the old schemas", async (_name, specifier) => {
    const project = scratchProject({ "weather.ts": box() });
    await project.generate();
    project.write("sky/climate.ts", project.read("weather.ts").replace("./weather.tools.js", specifier));
    project.remove("weather.ts");
    expect(await project.generate()).toMatchObject({
      written: ["sky/climate.tools.ts"],
      removed: ["weather.tools.ts"],
    });
    expect(project.read("sky/climate.ts")).toBe(linked(box()).replace("weather.tools", "climate.tools"));
  });

  test("gives a copied file its own schemas", async () => {
    const project = scratchProject({ "weather.ts": box() });
    await project.generate();
    project.write("copy.ts", project.read("weather.ts"));
    expect(await project.generate()).toMatchObject({
      written: ["copy.tools.ts"],
      linked: ["copy.ts"],
      removed: [],
    });
    expect(project.read("copy.ts")).not.toContain("weather.tools");
  });

  test("restores the import of a class that was moved without it", async () => {
    const project = scratchProject({ "weather.ts": box().replace("@toolbox", "@toolbox(schemas.Weather)") });
    await project.generate();
    expect(project.read("weather.ts")).toBe(linked(box()));
  });

  test("replaces a stale named import, and accepts a right one", async () => {
    const byName = (file: string) =>
      linked(box())
        .replace(IMPORT, `import { Weather as W } from "./${file}.tools.js";`)
        .replace("schemas.Weather", "W");
    const project = scratchProject({ "weather.ts": byName("old"), "right.ts": byName("right") });
    expect((await project.generate()).linked).toEqual(["weather.ts"]);
    expect(project.read("weather.ts")).toBe(linked(box()));
  });

  test("takes the import away with the last toolbox", async () => {
    const project = scratchProject({ "weather.ts": box() });
    await project.generate();
    project.edit("weather.ts", /@toolbox[^]*/, "export class Weather {}\n");
    expect(await project.generate()).toMatchObject({ linked: ["weather.ts"], removed: ["weather.tools.ts"] });
    expect(project.read("weather.ts")).toBe(
      'import { toolbox, tool } from "toolcrib";\n\nexport class Weather {}\n',
    );
  });

  test("never replaces an argument that is not a link", async () => {
    const project = scratchProject({ "weather.ts": box().replace("@toolbox", '@toolbox({ name: "x" })') });
    expect(await project.errors()).toEqual([
      expect.stringMatching(/^weather\.ts:3 this argument is not the generated schemas/),
    ]);
  });
});

test("without linking, the source stays as it is and a warning holds the lines", async () => {
  const project = scratchProject({ "weather.ts": box() });
  const { warnings, written } = await project.generate({ link: false });
  expect(written).toEqual(["weather.tools.ts"]);
  expect(project.read("weather.ts")).toBe(box());
  expect(warnings[0]).toContain(`add below line 1: ${IMPORT}`);
  expect(warnings[0]).toContain("change line 3 to: @toolbox(schemas.Weather)");
  expect(await project.errors({ check: true, link: false })).toEqual([
    expect.stringMatching(/^weather\.ts:3 .*not linked/),
  ]);
});
