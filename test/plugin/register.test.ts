import { beforeAll, describe, expect, test } from "@jest/globals";
import { box, leanTsconfig } from "../schema-gen/scratch-project.js";
import { hookedProject, MAIN, refund, refunds } from "./project.js";

describe.each([
  ["module", true],
  ["commonjs", false],
  [undefined, false],
])("in a package of type %s, with experimentalDecorators %s", (type, experimentalDecorators) => {
  let project, before, first, second;
  beforeAll(async () => {
    project = hookedProject({
      "package.json": JSON.stringify({ type }),
      "tsconfig.json": leanTsconfig({ experimentalDecorators }),
      "refunds.ts": refunds().replace("return refund;", 'throw new Error("no");'),
      "main.ts": `${MAIN}interface A {}\ntry {\nnew Refunds().refund({ amount: 1 });\n} catch (error) { console.log(error); }`,
    });
    before = project.snapshot();
    first = await project.start();
    second = await project.start();
  });

  test("a bare toolbox runs, nothing is written beside it, and the second start needs no compiler", () => {
    const ran = { status: 0, stdout: expect.stringMatching(/^amount\nError: no\n/), stderr: "" };
    expect(first).toMatchObject({ ...ran, compiled: true });
    expect(second).toMatchObject({ ...ran, compiled: false });
    expect(project.snapshot()).toEqual(before);
  });

  test("a stack trace has the line and column of the source, also from the cache", () => {
    for (const { stdout } of [first, second]) expect(stdout).toMatch(/refunds\.ts:9:11\)\n.*main\.ts:7:15/);
  });
});

test("a linked class gets fresh schemas beside a bare one, though its generated file is stale or gone", async () => {
  const project = hookedProject({
    "gone.ts": refunds(),
    "both.ts": 'import "./use-refunds.js"; import "./use-gone.js";',
  });
  await project.generate();
  project.write("refund.ts", refund("cents"));
  project.remove("gone.tools.ts");
  const main = `${MAIN}import { Weather } from "./refunds.js";\ntoToolBox(new Weather()).definitions();`;
  for (const name of ["refunds", "gone"]) {
    project.write(`${name}.ts`, project.read(`${name}.ts`) + box().replace(/import.*/, ""));
    project.write(`use-${name}.ts`, main.replaceAll("./refunds", `./${name}`));
  }
  expect(await project.prints("both.ts")).toBe("cents\ncents");
});

test("an error of the generator stops the start, with its position and no stack, also from the cache", async () => {
  const project = hookedProject({ "refunds.ts": refunds().replace("refund: Refund", "done: () => Refund") });
  for (const compiled of [true, false]) {
    const result = await project.start();
    expect(result).toMatchObject({ status: 1, stdout: "", compiled });
    expect(result.stderr).toMatch(/refunds\.ts:8:\d+ - error: .*function/);
    expect(result.stderr).not.toMatch(/^\s+at /m);
  }
});

test("a warning is printed on every start", async () => {
  const project = hookedProject({ "refunds.ts": refunds().replace("/** Refund an order. */", "") });
  for (const compiled of [true, false]) {
    const stderr = expect.stringMatching(/^refunds\.ts:\d+:\d+ - warning: /);
    expect(await project.start()).toMatchObject({ status: 0, stdout: "amount", stderr, compiled });
  }
});

test("a syntax error in a file without tools has its position", async () => {
  expect(await hookedProject({ "main.ts": "\nconst = 1;" }).prints()).toMatch(/main\.ts:2:7 - error/);
});

test("an override that changes a tool's parameters is refused, in a file that never names toolcrib", async () => {
  const main =
    'import { Refunds } from "./refunds.js";\nclass Mine extends Refunds { refund(a: any, b = 1) { return a; } }';
  expect(await hookedProject({ "main.ts": main }).prints()).toMatch(/main\.ts:2:\d+ - error: this override/);
});

test.each(["module", "commonjs"])(
  "imports resolve as in TypeScript, in a package of type %s",
  async (type) => {
    const names = ["plain", "folder", "alias", "internal", "view", "data", "old", "shadowed"];
    const project = hookedProject({
      "package.json": JSON.stringify({ type, imports: { "#lib/*": "./lib/*.js" } }),
      "tsconfig.json": leanTsconfig({
        module: "preserve",
        jsx: "react",
        jsxFactory: "h",
        paths: { "@/*": ["./lib/*"] },
      }),
      "lib/plain.ts": "export enum plain { A = 1 }",
      "lib/folder/index.ts": 'export * from "./inner";',
      "lib/folder/inner.ts": "export const folder = 2;",
      "lib/alias.ts": "export default 3;",
      "lib/internal.ts": "export const internal = 4;",
      "lib/view.tsx": "const h = (tag: string) => tag.length; export const view = <aside />;",
      "lib/data.json": "6",
      "lib/old.cts": "#!/usr/bin/env node\nexport const old: number = require.cache ? 7 : 0;",
      "lib/shadowed.js": "throw new Error('stale output');",
      "lib/shadowed.ts": "export const shadowed = 8;",
      "main.ts": `import { plain } from "./lib/plain";
      import { folder } from "./lib/folder";
      import alias from "@/alias";
      import { internal } from "#lib/internal";
      import { view } from "./lib/view.js";
      import data from "./lib/data.json";
      import { old } from "./lib/old.cjs";
      import { shadowed } from "./lib/shadowed.js";
      console.log([${names.join().replace("plain", "plain.A")}].join(""));`,
    });
    expect(await project.prints()).toBe("12345678");
  },
);

test("without a package type, the entry is CommonJS unless it needs to be an ES module", async () => {
  const project = hookedProject({
    "package.json": "{}",
    "tsconfig.json": null,
    "one.ts": "export default 1;",
    "main.ts": 'import one from "./one"; console.log(one, require.main === module);',
    "awaits.ts": `import one from "./one"; console.log(await one);\n${MAIN}`,
  });
  expect(await project.prints()).toBe("1 true");
  expect(await project.prints("awaits.ts")).toBe("1\namount");
});

test("emitDecoratorMetadata records what tsc records, and types need no `import type`", async () => {
  const project = hookedProject({
    "tsconfig.json": leanTsconfig({
      experimentalDecorators: true,
      emitDecoratorMetadata: true,
    }),
    "types.ts": `export class Stock {} export interface Shape {} export enum Size { S = "s" }
      export type Names = string[]; export type Done = () => void; export type Flag = boolean;`,
    "main.ts": `import { Int } from "toolcrib";
      import "toolcrib";
      import { Done, Flag, Names, Shape, Size, Stock } from "./types.js";
      const mark = (_: object) => {};
      @mark class A { constructor(a: Stock, b: Shape, c: Size, d: Int, e: Names, f: Done, g: Flag, h: Date) {} }
      console.log((Reflect as any).getMetadata("design:paramtypes", A).map((type: any) => type.name).join());`,
  });
  const expected = "Stock,Object,String,Number,Array,Function,Boolean,Date";
  expect(await project.prints()).toBe(expected);
  project.compile("--outDir", "out", "--noCheck");
  expect((await project.node(["out/main.js"])).stdout).toBe(expected);
});

test("a byte order mark, CRLF and UTF-16 give the same schemas", async () => {
  const project = hookedProject({
    "refunds.ts": Buffer.from(`\uFEFF${refunds().replaceAll("\n", "\r\n")}`, "utf16le"),
    "refund.ts": `\uFEFF${refund("größe")}`,
  });
  expect(await project.prints()).toBe("größe");
});

test.each(["mjs", "cjs"])("JavaScript with JSDoc types is linked, in a .%s file", async (extension) => {
  const names = "{ functionTool, tool, toolbox, toToolBox }";
  const project = hookedProject({
    [`main.${extension}`]: `${extension === "mjs" ? `import ${names} from "toolcrib"` : `const ${names} = require("toolcrib")`};
      /** Doubles.
       * @param {number} n */
      function double(n) { return 2 * n; }
      @toolbox class Box {
        /** Greets.
         * @param {string} who */
        @tool greet(who) {}
      }
      const tools = toToolBox([functionTool(double), new Box()]).definitions();
      console.log(tools.map(({ parameters }) => Object.values(parameters.properties)[0].type).join());`,
  });
  expect(await project.prints(`main.${extension}`)).toBe("number,string");
});

test("compiled JavaScript outside node_modules keeps the schemas that it was built with", async () => {
  const project = hookedProject({
    "main.ts": `import { functionTool } from "toolcrib";
      /** Doubles. */
      const double = (n: number) => 2 * n;
      console.log(JSON.stringify(functionTool(double).definition.parameters.properties));`,
  });
  await project.generate();
  project.compile("--outDir", "out", "--noCheck");
  expect(await project.prints("out/main.js")).toBe('{"n":{"type":"number"}}');
});

test("linked JavaScript gets fresh schemas when its generated file is stale", async () => {
  const project = hookedProject({
    "tsconfig.json": leanTsconfig({ allowJs: true }, { include: ["double.js"] }),
    "double.js": `import { functionTool } from "toolcrib";
      /** Doubles.
       * @param {number} n */
      const double = (n) => 2 * n;
      console.log(functionTool(double).definition.parameters.properties.n.type);`,
  });
  await project.generate();
  project.edit("double.js", "{number}", "{string}");
  expect(await project.prints("double.js")).toBe("string");
});
