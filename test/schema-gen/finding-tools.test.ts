import { describe, expect, test } from "@jest/globals";
import { box, scratchProject } from "./scratch-project.js";

const names = (schemas) => schemas.tools.map(({ name }) => name);

describe("toolcrib's exports", () => {
  test("are found under other names, through namespaces, re-exports and presets", async () => {
    const project = scratchProject({
      "kit.ts": `import { tool } from "toolcrib";
        export { toolbox as Service, functionTool as expose } from "toolcrib";
        export * as all from "toolcrib";
        export const Action = tool;
        export const careful = tool({ needsApproval: true });
        export function Risky() { return tool({ name: "risky_one" }); }`,
      "a.ts": `import { Service, Action, careful, Risky, all } from "./kit.js";
        const { tool: act } = all;
        @Service export class A { @Action a() {} @careful b() {} @Risky() c() {} @all.tool() d() {} @act e() {} f() {} }`,
      "b.ts": `import { expose } from "./kit.js";\nexport const ping = expose(() => "pong");`,
    });
    await project.generate();
    expect(names(project.schemas("a.tools.ts").A)).toEqual(["a", "b", "risky_one", "d", "e"]);
    expect(project.read("a.ts")).toContain("@Service(schemas.A) export");
    expect(project.read("b.ts")).toContain('expose(schemas.ping, () => "pong")');
  });

  test.each([
    [
      'export { toolbox as Box, tool as Act } from "toolcrib";',
      "/** A.\n */ @kit.Box class A { @kit.Act a() {} }",
    ],
    [
      'import * as all from "toolcrib"; export const make = all.functionTool;',
      "const a = kit.make(() => 1);",
    ],
    ['import * as all from "toolcrib"; export const { schemaOf: make } = all;', "kit.make<string>();"],
    ['import { schemaOf } from "toolcrib"; export default schemaOf;', "kit.default<string>();"],
    ['export * from "company";', "const a = kit.make(() => 1);"],
  ])("are found in a file that never names them: %s", async (kit, use) => {
    const project = scratchProject({
      "node_modules/company/package.json":
        '{ "name": "company", "type": "module", "exports": "./index.js", "peerDependencies": { "toolcrib": "*" } }',
      "node_modules/company/index.d.ts": 'export { functionTool as make } from "toolcrib";',
      "kit.ts": kit,
      "a.ts": `import * as kit from "./kit.js";\n${use}`,
    });
    expect((await project.generate()).written).toEqual(["a.tools.ts"]);
  });

  test("are not confused with another library's", async () => {
    const project = scratchProject({
      "node_modules/other/package.json": '{ "name": "other" }',
      "node_modules/other/index.d.ts": "export const tool: any, toolbox: any, functionTool: any;",
      "a.ts": `${box().replace("toolcrib", "other")}import { functionTool } from "other"; functionTool(() => 1);`,
    });
    expect(await project.generate()).toMatchObject({ tools: 0, written: [], linked: [] });
  });

  test("need toolcrib to be installed", async () => {
    const project = scratchProject({ "a.ts": box() });
    project.remove("node_modules");
    expect(await project.errors()).toEqual([
      expect.stringMatching(/^a\.ts:1 cannot find.*npm install toolcrib/),
    ]);
  });
});

describe("a tool's name", () => {
  test("may be any constant", async () => {
    const members = `@tool({ name: NAME }) a() {} @tool({ name: \`\${NAME}_b\` }) b() {} @tool({ name: Names.C }) c() {}
      @tool({ ...shared, timeoutMs: 1 }) d() {} @tool({ name: "e" + "-1", description: text() }) protected e() {}
      @tool({ name: undefined }) [NAME2]() {} @tool({ name: table.g }) g() {}`;
    const constants = `const NAME = "n", NAME2 = "f", shared = { name: "from_spread" }, table = { g: "gee" } as const;
      enum Names { C = "see" } declare function text(): string;`;
    const project = scratchProject({ "a.ts": box("A", members) + constants });
    const { warnings } = await project.generate();
    expect(names(project.schemas("a.tools.ts").A)).toEqual([
      "n",
      "n_b",
      "see",
      "from_spread",
      "e-1",
      "f",
      "gee",
    ]);
    expect(warnings.filter((warning) => warning.includes("no description"))).toHaveLength(6);
  });
});

test("each misuse is reported with its line, cause and remedy", async () => {
  const cases: [string, RegExp][] = [
    ["@toolbox class A { @tool static a() {} }", /`a`, which is static.*Remove `static`/],
    ["@toolbox class B { @tool #b() {} }", /`#b`, which is #private/],
    [
      '@toolbox class C { @tool a() {} @tool({ name: "a" }) b() {} }',
      /`a` and `b` of `C` are both the tool `a`/,
    ],
    [
      '@toolbox class D { @tool({ name: "get weather" }) a() {} }',
      /providers refuse the tool name "get weather"/,
    ],
    ["@toolbox class E { @tool $find() {} }", /providers refuse the tool name "\$find"/],
    [`@toolbox class F { @tool ${"x".repeat(65)}() {} }`, /providers refuse/],
    ["@toolbox class G { @tool a = () => 1; }", /`a`, which is not a method/],
    ["@toolbox class H { @tool get a() { return 1; } }", /`a`, which is not a method/],
    ["@tool class I {}", /is a class.*Use @toolbox/],
    ["class J { @tool a() {} }", /`J` has the @tool method `a`, but has no @toolbox/],
    ["@toolbox class K { a() {} }", /`K` has no tools/],
    ["@toolbox class L { @tool({ name: String(1) }) a() {} }", /not known at build time/],
    ["@toolbox class M { @tool(options) a() {} }", /not known at build time/],
    ["@toolbox class N { @tool [Symbol.iterator]() {} }", /no name that is known/],
    ["class O { @toolbox a() {} }", /not a class/],
    ["@toolbox class P extends Missing { @tool a() {} }", /`Missing` does not resolve/],
    ["[functionTool(() => 1)];", /has no name/],
    ["functionTool(new (class { n = 1; get() { return this.n; } })().get);", /lose its `this`/],
    ["functionTool(missing);", /needs a function/],
    ["schemaOf();", /no type argument/],
  ];
  const head =
    'import { toolbox, tool, functionTool, schemaOf } from "toolcrib"; declare const options: { name?: string };';
  const project = scratchProject({ "a.ts": [head, ...cases.map(([code]) => code)].join("\n") });
  expect(await project.errors()).toEqual(
    cases.map(([, message], index) =>
      expect.stringMatching(new RegExp(`^a\\.ts:${index + 2} .*${message.source}`)),
    ),
  );
});

describe("functionTool and schemaOf", () => {
  test("are described and linked in each of their forms", async () => {
    const project = scratchProject({
      "math.ts": "/** Negate. */ export function negate(n: number) { return -n; }",
      "a.ts": `import { functionTool, schemaOf, toToolBox } from "toolcrib";
        import { negate as minus } from "./math.js";
        /** Add. */ const add = (a: number, b: number) => a + b;
        /** Double. @param n The number. */ const double = functionTool((n: number) => n * 2);
        const tools = toToolBox([functionTool(add), double, functionTool(minus), functionTool(
          add,
          { name: "plus" },
        )]);
        interface Order { id: string }
        const both = [schemaOf<Order>(), schemaOf<Order>()], list = schemaOf<string[]>();
        const calls = [tools.call("plus", { a: 1, b: 2 }), tools.call("double", { n: 4 }), tools.call("negate", { n: 1 })];
        console.log(JSON.stringify((await Promise.all(calls)).map(({ text }) => text)));`,
    });
    expect(await project.generate()).toMatchObject({ tools: 4, warnings: [] });
    const schemas = project.schemas("a.tools.ts");
    expect(Object.keys(schemas).sort()).toEqual(["Order", "add", "add_2", "double", "list", "negate"]);
    expect(schemas.add.description).toBe("Add.");
    expect(schemas.double.parameters.properties.n.description).toBe("The number.");
    expect(schemas.list.parameters).toMatchObject({ type: "array" });
    expect(project.read("a.ts")).toContain("functionTool(\n          schemas.add_2,\n          add,");
    expect(project.run("a.ts")).toEqual(["3", "8", "-1"]);
    expect(await project.generate()).toMatchObject({ written: [], linked: [] });
  });

  test("are linked again after a rename", async () => {
    const source = `import { functionTool, schemaOf } from "toolcrib";
      /** A. */ const before = () => 1; type Before = { a: 1 };
      functionTool(before, { timeoutMs: 1 }); schemaOf<Before>();`;
    const project = scratchProject({ "a.ts": source });
    await project.generate();
    project.edit("a.ts", /(?<!\.)([bB])efore/g, "$1etter");
    await project.generate();
    expect(project.read("a.ts")).toContain(
      "functionTool(schemas.better, better, { timeoutMs: 1 }); schemaOf<Better>(schemas.Better);",
    );
  });
});

test("targets report at the parameter what a provider would lose", async () => {
  const project = scratchProject({
    "a.ts": box("A", "/** A. */ @tool a(\ncity: string,\nlabels: Record<string, string>,\n) {}"),
  });
  expect((await project.generate()).warnings).toEqual([]);
  const { warnings } = await project.generate({ targets: ["openai-strict"] });
  expect(warnings).toEqual([expect.stringMatching(/^a\.ts:8 openai-strict: .*`a`/)]);
  expect(await project.errors({ targets: ["opneai" as never] })).toEqual([
    expect.stringMatching(/no target "opneai".*openai-strict/),
  ]);
});
