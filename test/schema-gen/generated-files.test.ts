import { describe, expect, test } from "@jest/globals";
import { mkdirSync, statSync } from "node:fs";
import { box, scratchProject, tsconfig } from "./scratch-project.js";

async function generated(files = {}) {
  const project = scratchProject({ "weather.ts": box(), ...files });
  await project.generate();
  return project;
}

describe("a generated file", () => {
  test("is the same in another folder and after unrelated edits, and is not written again", async () => {
    const project = await generated();
    const { mtimeMs } = statSync(project.path("weather.tools.ts"));
    project.edit("weather.ts", "return city;", "\n\nreturn city.trim();");
    project.write("another.ts", box("Another"));
    expect((await project.generate()).written).toEqual(["another.tools.ts"]);
    expect(statSync(project.path("weather.tools.ts")).mtimeMs).toBe(mtimeMs);
    expect((await generated()).read("weather.tools.ts")).toBe(project.read("weather.tools.ts"));
  });

  test("is not stale when checked out with CRLF", async () => {
    const project = await generated();
    for (const name of ["weather.ts", "weather.tools.ts"]) project.edit(name, /\n/g, "\r\n");
    await expect(project.generate({ check: true })).resolves.toMatchObject({ tools: 1 });
  });

  test("has no validators without precompile", async () => {
    const project = await generated();
    expect(project.read("weather.tools.ts")).toMatch(/function validate\d+/);
    await project.generate({ precompile: false });
    expect(project.read("weather.tools.ts")).not.toContain("validate");
  });

  test("holds any text and any name, compiles under the strictest flags, and runs", async () => {
    const text = "*/ ` ${x} \\ \" ' </script> \u2028 é";
    const source = `import { toolbox, tool, functionTool, schemaOf, toToolBox, type ToolBox } from "toolcrib";
      @toolbox class Number {
        /** Has \` and \${process.exit(1)}. */
        @tool echo(text: ${JSON.stringify(text).replace("\u2028", "\\u2028")}, list: number[]): unknown { return [text, list]; }
        /** Odd. */ @tool __proto__(): void {}
      }
      @toolbox class runtime { /** A. */ @tool "a-b"(when: Date): number { return when.getUTCFullYear(); } }
      function make(): object {
        @toolbox class runtime { /** B. */ @tool private b(...all: string[]): number { return all.length; } c(): void { this.b(); } }
        return new runtime();
      }
      const named = { /** Remove. */ delete: functionTool((id: string) => id, { description: "Remove." }) };
      /** Validate. */ function validate0(id: string): string { return id; }
      interface Array { size: number }
      export const size: unknown = schemaOf<Array>();
      export const tools: ToolBox = toToolBox([new Number(), new runtime(), make(), named.delete, functionTool(validate0)]);`;
    const strictest = [
      "declaration",
      "isolatedDeclarations",
      "verbatimModuleSyntax",
      "noUnusedLocals",
      "noUnusedParameters",
      "exactOptionalPropertyTypes",
      "noUncheckedIndexedAccess",
      "noPropertyAccessFromIndexSignature",
      "erasableSyntaxOnly",
    ];
    const options = {
      ...Object.fromEntries(strictest.map((flag) => [flag, true])),
      outDir: "out",
      lib: ["es2022", "dom"],
    };
    const calls = [
      ["echo", `{"text":${JSON.stringify(text)},"list":[1]}`],
      ["echo", `{"text":${JSON.stringify(text)}}`],
      ["a-b", { when: "2031-05-06" }],
      ["b", { all: ["x", "y"] }],
      ["delete", { id: "7" }],
      ["validate0", { id: "8" }],
    ];
    const project = scratchProject({
      "tsconfig.json": tsconfig(options),
      "odd.ts": source,
      "main.mjs": `import { tools } from "./out/odd.js";
        const results = await Promise.all(${JSON.stringify(calls)}.map(([name, args]) => tools.call(name, args)));
        console.log(JSON.stringify([tools.definitions()[0].description, ...results.map((r) => r.ok ? r.value : r.error.kind)]));`,
    });
    await project.generate();
    expect(project.compile()).toBe("");
    expect(project.run("main.mjs")).toEqual([
      "Has ` and ${process.exit(1)}.",
      [text, [1]],
      "invalid-arguments",
      2031,
      2,
      "7",
      "8",
    ]);
  });

  test("makes a changed parameter count a compile error", async () => {
    const project = await generated({ "tsconfig.json": tsconfig({ lib: ["es2022", "dom"], noEmit: true }) });
    expect(project.compile()).toBe("");
    project.edit("weather.ts", "city: string", "city: string, days: number");
    expect(project.compile()).toMatch(/^weather\.ts\(4,/);
  });
});

describe("check", () => {
  test("names what is stale, missing, unlinked and left over", async () => {
    const project = await generated({ "gone.ts": box("Gone") });
    project.edit("weather.ts", "Forecast.", "The forecast.");
    project.remove("gone.ts");
    project.write("new.ts", box("New"));
    expect(await project.errors({ check: true })).toEqual([
      expect.stringMatching(/^gone\.tools\.ts .*is gone/),
      expect.stringMatching(/^new\.tools\.ts .*is missing/),
      expect.stringMatching(/^new\.ts:3 .*not linked/),
      expect.stringMatching(/^weather\.tools\.ts .*is stale.*toolcrib generate/),
    ]);
  });
});

describe("nothing is lost", () => {
  test("a file that the generator did not write is neither overwritten nor removed", async () => {
    const project = await generated({ "mine.tools.ts": box("Mine"), "notes.tools.ts": "export {};" });
    expect(project.has("mine.tools.tools.ts") && project.has("notes.tools.ts")).toBe(true);
    project.write("notes.ts", box("Notes"));
    expect(await project.errors()).toEqual([expect.stringMatching(/^notes\.tools\.ts .*did not write it/)]);
  });

  test("a file of a newer format is neither overwritten nor removed", async () => {
    const project = await generated();
    project.edit("weather.tools.ts", /\(format \d+\)/, "(format 99)");
    expect(await project.errors()).toEqual([expect.stringMatching(/format 99.*Upgrade toolcrib/)]);
    project.remove("weather.ts");
    expect((await project.generate()).removed).toEqual([]);
  });

  test("a licence above the header does not disown a file", async () => {
    const project = await generated();
    project.edit("weather.tools.ts", /^/, "/* MIT */\n");
    expect((await project.generate()).written).toEqual(["weather.tools.ts"]);
  });

  test("an error in one file stops the writing of all", async () => {
    const project = scratchProject({ "a.ts": box("A"), "b.ts": box("B", "") });
    expect(await project.errors()).toHaveLength(1);
  });

  test("a file that cannot be written undoes the others", async () => {
    const project = scratchProject({ "a.ts": box("A"), "b.ts": box("B") });
    mkdirSync(project.path("b.tools.ts"));
    expect(await project.errors()).toEqual([expect.stringMatching(/^b\.tools\.ts cannot write/)]);
  });

  test.each([
    ["an open comment that swallows the toolbox", /^/, "/* "],
    ["a broken method", "(city: string)", "(city: string"],
    ["a broken import", '"toolcrib"', '"./missing.js"'],
    ["no import", /^.*/, ""],
  ])("%s leaves the generated file alone", async (_name, from, to) => {
    const project = await generated({ "weather.ts": box("Weather", "@tool forecast(city: string) {}") });
    project.edit("weather.ts", from, to);
    expect((await project.errors())[0]).toMatch(/^weather\.ts:\d+ /);
  });

  test("a syntax error stops generation only where a toolbox imports it", async () => {
    const project = await generated({
      "broken.ts": "export interface Query { city: string, ( }",
      "typo.ts": "export const n: number = 'x';",
    });
    project.edit("weather.ts", /^/, 'import type { Query } from "./broken.js";\n');
    expect(await project.errors()).toEqual([expect.stringMatching(/^broken\.ts:1 .*syntax error/)]);
  });

  test("x.ts and x.tsx cannot share a generated file", async () => {
    const project = scratchProject({
      "tsconfig.json": tsconfig({}, { files: ["x.ts", "x.tsx"] }),
      "x.ts": box("A"),
      "x.tsx": box("B"),
    });
    expect(await project.errors()).toEqual([expect.stringMatching(/^x\.tsx .*both need x\.tools\.ts/)]);
  });

  test("named files leave the rest of the project alone", async () => {
    const project = await generated({ "gone.ts": box("Gone"), "other.ts": box("Other") });
    project.remove("gone.ts");
    project.edit("other.ts", "city: string", "city: number");
    project.edit("weather.ts", "city: string", "city: number");
    expect(await project.generate({ files: ["weather.ts"] })).toMatchObject({
      tools: 1,
      written: ["weather.tools.ts"],
      removed: [],
    });
    expect(await project.generate()).toMatchObject({
      written: ["other.tools.ts"],
      removed: ["gone.tools.ts"],
    });
  });

  test("the generated file of a source that the tsconfig excludes stays", async () => {
    const project = await generated({ "other.ts": box("Other") });
    project.write("tsconfig.json", tsconfig({}, { exclude: ["other.ts"] }));
    expect(await project.generate()).toMatchObject({ tools: 1, removed: [] });
  });
});
