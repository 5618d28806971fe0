import { describe, expect, test } from "@jest/globals";
import { existsSync } from "node:fs";
import { leanTsconfig } from "../schema-gen/scratch-project.js";
import { namesIn, PRELUDE, project } from "./project.js";

const BOX = `class Box {
  definitions() { return [tool("boxed", () => 1).definition]; }
  call() {}
}`;

describe("a JavaScript module", () => {
  const commonJs = PRELUDE.replace(/import (.*) from "toolcrib"/, 'const $1 = require("toolcrib")');
  const site = project({ "notes.txt": "" }, { bare: true });
  let count = 0;
  const load = (code, extension = "mjs") => {
    const file = `m${count++}.${extension}`;
    site.write(
      file,
      `${extension === "cjs" ? commonJs : PRELUDE} ${BOX} const a = tool("a", () => 1); ${code}`,
    );
    return namesIn(site, file);
  };

  test.each([
    ["export default a; export const b = tool('b', () => 1);", ["a"]],
    ["export default new Box();", ["boxed"]],
    ["export default Box;", ["boxed"]],
    ["export default Promise.resolve([a, [Box]]);", ["a", "boxed"]],
    ["export { a, a as again, Box }; export const other = 1, none = [];", ["a", "boxed"]],
    ["export { Box }; export const box = new Box();", ["boxed"]],
  ])("supplies tools with: %s", async (code, names) => expect(await load(code)).toEqual(names));

  test.each([
    "module.exports = a;",
    "module.exports = { a };",
    "exports.__esModule = true; exports.default = a;",
    "Object.defineProperty(exports, '__esModule', { value: true }); exports.a = a;",
  ])("may be CommonJS: %s", async (code) => expect(await load(code, "cjs")).toEqual(["a"]));

  test.each([
    ["export const x = 1;", "exports no tools"],
    ["export default { a };", "default export is not a source of tools"],
    ["class P extends Box { constructor(api) { super(); } } export class Q extends P {}", "new Q(…)"],
    ["export default class P extends Box { constructor(api) { super(); } }", "new P(…)"],
    ["export { a }; export const safe = new ToolBoxSet([a], { needsApproval: true });", "default export"],
    ["throw new Error('No API key.');", "No API key."],
    ["import 'left-out';", "left-out"],
  ])("gets a clear error for: %s", async (code, message) => {
    const said = await load(code);
    expect(said).toContain(message);
    expect(said).not.toMatch(/^\s+at /m);
  });

  test.each(["absent.js", "notes.txt", "notes.txt/a.js", "."])("%s is no module", async (path) => {
    const stderr = expect.stringMatching(/^error: .*(no file|not a module).*\n$/);
    expect(await site.run("list", path)).toEqual({ status: 1, stdout: "", stderr });
  });
});

const greeter = (name = "Greeter", method = "greet", members = "") => `
@toolbox
export class ${name} {
  ${members}
  /** Greets someone. */
  @tool
  ${method}(name: string) {
    return "Hello, " + name;
  }
}`;
const IMPORT = 'import { tool, toolbox } from "toolcrib";';

describe("a TypeScript module", () => {
  test.each([
    ["module", false],
    ["module", true],
    ["commonjs", false],
    ["commonjs", true],
  ])(
    "runs in one command under its nearest tsconfig: type %s, experimentalDecorators %s",
    async (type, legacy) => {
      const paths = { "@/*": ["./src/*"] };
      const { root, run, read } = project({
        "tsconfig.json": { compilerOptions: { experimentalDecorators: !legacy } },
        "app/package.json": { type },
        "app/tsconfig.json": leanTsconfig({ experimentalDecorators: legacy, paths }),
        "app/src/spy.ts":
          "export const spy = (...args: unknown[]): void => console.log('arguments:', args.length);",
        "app/src/main.ts": `${IMPORT}\nimport { spy } from "@/spy.js";${greeter("Greeter", "greet", "@spy other() {}")}`,
      });
      const { stdout, stderr } = await run("call", "app/src/main.ts", "greet", '{"name":"Ada"}');
      expect({ stdout, stderr }).toEqual({
        stdout: "Hello, Ada\n",
        stderr: expect.stringContaining(`arguments: ${legacy ? 3 : 2}`),
      });
      expect(existsSync(`${root}/app/src/main.tools.ts`)).toBe(false);
      expect(read("app/src/main.ts")).toContain("@toolbox\n");
    },
  );

  test("supplies the classes that a bare `new` can make", async () => {
    const { run } = project({
      "tsconfig.json": leanTsconfig(),
      "main.ts": [
        IMPORT,
        greeter("Optional", "optional", "constructor(readonly prefix?: string) {}"),
        greeter("Needy", "needy", "constructor(readonly api: object) {}"),
        greeter("Base", "base"),
        greeter("Child extends Base", "child"),
      ].join("\n"),
    });
    const { stdout, stderr } = await run("list", "main.ts", "--json");
    const names = JSON.parse(stdout).tools.map(({ name }) => name);
    expect(names.sort()).toEqual(["base", "child", "optional"]);
    expect(stderr.match(/warning.*/g)).toEqual([
      expect.stringContaining("Needy needs constructor arguments"),
    ]);
  });

  test("never runs on schemas made stale by a type that it imports indirectly", async () => {
    const { run, write, read } = project({
      "tsconfig.json": leanTsconfig(),
      "name.ts": 'export type Name = "Ada";',
      "greeter.ts": `${IMPORT}\nimport type { Name } from "./name.js";${greeter().replace(": string", ": Name")}`,
      "main.ts": 'import { Greeter } from "./greeter.js"; export default new Greeter();',
    });
    const greetBo = (...flags) => run("call", "main.ts", "greet", '{"name":"Bo"}', ...flags);
    await run("generate");
    expect((await greetBo("--no-generate")).stderr).toContain("Invalid arguments");
    const before = read("greeter.tools.ts");
    write("name.ts", 'export type Name = "Ada" | "Bo";');
    expect(await greetBo("--no-generate")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("toolcrib generate"),
    });
    expect((await greetBo()).stdout).toBe("Hello, Bo\n");
    expect(read("greeter.tools.ts")).toBe(before);
  });

  test("is not run when the generator finds an error", async () => {
    const { run } = project({
      "tsconfig.json": leanTsconfig(),
      "main.ts": `${IMPORT} console.log("it ran");${greeter().replace(": string", ": () => void")}`,
    });
    const { status, stderr } = await run("list", "main.ts");
    expect(status).toBe(1);
    expect(stderr).toMatch(/main\.ts:\d+/);
    expect(stderr).not.toMatch(/it ran|^\s+at /m);
  });

  test("loads on a plain install, without tsx", async () => {
    const site = project({ "main.ts": IMPORT + greeter() }, { bare: true });
    expect(await namesIn(site, "main.ts")).toEqual(["greet"]);
  });
});
