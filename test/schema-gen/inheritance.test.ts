import { describe, expect, test } from "@jest/globals";
import { buildSync } from "esbuild";
import { scratchProject, tsconfig } from "./scratch-project.js";

const HEAD = 'import { toolbox, tool, toToolBox, type Int } from "toolcrib";\n';
const byName = (schemas) => Object.fromEntries(schemas.tools.map((tool) => [tool.name, tool]));

const BASE = `${HEAD}export abstract class Repo<T> {
  /** Save one. */ @tool({ name: "save_item" }) save(item: T, /** @minimum 1 */ copies: Int = 1): unknown { return [item, copies]; }
  /** Count. */ @tool protected count() { return 0; }
}`;

test("tools come from generic bases in other files, and from mixins", async () => {
  const project = scratchProject({
    "base.ts": BASE,
    "a.ts": `${HEAD}import { Repo } from "./base.js";
      type Class = abstract new (...args: any[]) => object;
      function Pinging<B extends Class>(Base: B) {
        abstract class Mixed extends Base { /** Ping. */ @tool ping() { return "pong"; } /** Mixed count. */ @tool count() { return 5; } }
        return Mixed;
      }
      const Hidden = <B extends new (...args: any[]) => object>(Base: B): B => class extends Base { /** Hid. */ @tool hid(n: number) { return n; } };
      abstract class Middle<U> extends Repo<U[]> {}
      class Plain {}
      @toolbox export class Tags extends Middle<boolean> { /** Own. */ @tool own() {} }
      @toolbox export class Mixed extends Pinging(Hidden(Plain)) {}
      const [tags, mixed] = [toToolBox(new Tags()), toToolBox(new Mixed())];
      const calls = [tags.call("save_item", { item: [true] }), mixed.call("ping"), mixed.call("hid", { n: 2 })];
      console.log(JSON.stringify((await Promise.all(calls)).map((result) => result.ok && result.value)));`,
  });
  expect((await project.generate()).written).toEqual(["a.tools.ts"]);
  const { Tags, Mixed } = project.schemas("a.tools.ts");
  expect(Object.keys(byName(Tags))).toEqual(["save_item", "count", "own"]);
  expect(byName(Tags).save_item.parameters.properties.item).toEqual({
    type: "array",
    items: { type: "boolean" },
  });
  expect(Object.keys(byName(Mixed))).toEqual(["hid", "ping", "count"]);
  expect(project.run("a.ts")).toEqual([[[true], 1], "pong", 2]);
});

describe("an override", () => {
  const subclass = (members: string, decorator = "@toolbox") =>
    scratchProject({
      "base.ts": `${BASE}\n@toolbox export class Names extends Repo<string> {}`,
      "a.ts": `${decorator || members.includes("@tool") ? HEAD : "\n"}import { Names } from "./base.js";\n${decorator} export class A extends Names {\n${members}\n}`,
    });

  test("with @tool has its own parameters and its parent's name", async () => {
    const project = subclass("@tool override save(label: string) { return label; }");
    await project.generate();
    const { save_item } = byName(project.schemas("a.tools.ts").A);
    expect(save_item).toMatchObject({ description: "Save one.", bindings: [{ name: "label" }] });
  });

  test.each([
    "/** Mine. */ override save(item: string, copies = 1) { return 1; }",
    "/** Mine. */ override save(_item: string, _copies?: Int) { return 1; }",
    '/** Mine. */ override save(...args: Parameters<Names["save"]>) { return 1; }',
  ])("without @tool keeps its parent's parameters and tags: %s", async (member) => {
    const project = subclass(member);
    await project.generate();
    const { save_item } = byName(project.schemas("a.tools.ts").A);
    expect(save_item.parameters).toEqual(byName(project.schemas("base.tools.ts").Names).save_item.parameters);
    expect(save_item.parameters.properties.copies).toMatchObject({ type: "integer", minimum: 1, default: 1 });
    expect(save_item.description).toBe("Mine.");
  });

  test.each([
    ["item: string", "it has 1 where the tool has 2"],
    ["label: string, copies = 1", "`item` is now `label`"],
    ['item: "a" | "b", copies = 1', "`item` has another type"],
    ["/** @rename label */ item: string, copies = 1", "`item` is renamed to `label`"],
    ["...args: number[]", "`item` has another type"],
    ["item: string, copies = 2", "`copies` has another type, default"],
    ["item: string, /** @maximum 3 */ copies = 1", "`copies` has another type, default or constraint"],
  ])("without @tool cannot change the parameters to (%s)", async (parameters, cause) => {
    for (const decorator of ["@toolbox", ""]) {
      const errors = await subclass(`override save(${parameters}) {}`, decorator).errors();
      expect(errors).toEqual([expect.stringMatching(/^a\.ts:4 this override of the tool `save_item`/)]);
      expect(errors[0]).toContain(cause);
    }
  });

  test("without @tool may describe a parameter anew", async () => {
    const project = subclass("/** @param copies How many. */ override save(item: string, copies = 1) {}");
    await project.generate();
    const { description, parameters } = byName(project.schemas("a.tools.ts").A).save_item;
    expect(description).toBe("Save one.");
    expect(parameters.properties.copies).toMatchObject({ description: "How many.", minimum: 1 });
  });

  test("needs no @toolbox unless it has @tool", async () => {
    expect((await subclass("override save(item: string, copies = 1) {}", "").generate()).written).toEqual([
      "base.tools.ts",
    ]);
    expect(await subclass("@tool override save() {}", "").errors()).toEqual([
      expect.stringMatching(/^a\.ts:3 .*no @toolbox/),
    ]);
  });
});

test("a concrete class that inherits from an abstract base needs @toolbox", async () => {
  const project = scratchProject({
    "base.ts": BASE,
    "a.ts": 'import { Repo } from "./base.js";\nexport class A extends Repo<string> {}',
  });
  expect(await project.errors()).toEqual([
    expect.stringMatching(/^a\.ts:2 class `A` inherits the @tool method `save`/),
  ]);
});

describe("a base class from a library", () => {
  function withLibrary(source: string, options = {}) {
    const project = scratchProject({
      "tsconfig.json": tsconfig({}, { include: ["a.ts"] }),
      "lib/index.ts": `${source}\nexport abstract class Other { /** Other. */ @tool other() {} }`,
      "lib/tsconfig.json": tsconfig({
        declaration: true,
        noCheck: true,
        outDir: "../node_modules/kit",
        ...options,
      }),
      "node_modules/kit/package.json":
        '{ "name": "kit", "type": "module", "exports": "./index.js", "dependencies": { "toolcrib": "*" } }',
      "a.ts": `${HEAD}import { Repo } from "kit";\n@toolbox export class A extends Repo<string> {}
        const result = await toToolBox(new A()).call("save_item", { item: "x" });
        console.log(JSON.stringify(result.ok && result.value));`,
    });
    expect(project.compile("-p", "lib")).toBe("");
    return project;
  }

  test.each([
    ["tsc", {}, false],
    ["tsc with experimentalDecorators", { experimentalDecorators: true }, false],
    ["esbuild", {}, true],
  ])("gives its tools when built by %s", async (_name, options, bundled) => {
    const project = withLibrary(BASE, options);
    if (bundled) {
      const outfile = project.path("node_modules/kit/index.js");
      buildSync({
        entryPoints: [project.path("lib/index.ts")],
        outfile,
        bundle: true,
        packages: "external",
        format: "esm",
        target: "es2022",
      });
    }
    await project.generate();
    expect(Object.keys(byName(project.schemas("a.tools.ts").A))).toEqual(["save_item", "count"]);
    expect(project.run("a.ts")).toEqual(["x", 1]);
  });

  test("may be one of toolcrib's own toolboxes", async () => {
    const project = scratchProject({
      "a.ts": `${HEAD}import { TimeToolBox } from "toolcrib/time";
        @toolbox class A extends TimeToolBox { /** Own. */ @tool own() {} }
        console.log(JSON.stringify([new A(), new TimeToolBox()].map((each) => toToolBox(each).definitions().map(({ name }) => name))));`,
    });
    await project.generate();
    const [mine, theirs] = project.run("a.ts");
    expect(mine).toEqual([...theirs, "own"]);
  });

  test("is refused where its declarations hide a tool's parameters", async () => {
    const errors = await withLibrary(BASE.replace("protected", "private")).errors();
    expect(errors).toEqual([expect.stringMatching(/^a\.ts:3 `A` inherits the tool `count` from a library/)]);
  });
});
