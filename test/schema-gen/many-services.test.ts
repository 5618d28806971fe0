import { describe, expect, test } from "@jest/globals";
import { box, scratchProject, tsconfig } from "./scratch-project.js";

const PRINT = (name: string) => `import { toToolBox } from "toolcrib";
  const box = toToolBox(new ${name}());
  console.log(JSON.stringify([box.description, ...box.definitions().map(({ name }) => name)]));`;

describe("a prefix", () => {
  const prefixed = (prefix: string) =>
    box().replace("@toolbox", `/** The weather. */\n@toolbox({ prefix: ${prefix} })`);

  test("is kept by the link, compiles bare and linked, and names the tools", async () => {
    const project = scratchProject({
      "tsconfig.json": tsconfig({ lib: ["es2022", "dom"], noEmit: true }),
      "weather.ts": prefixed('"sky_"') + PRINT("Weather"),
    });
    expect(project.compile()).toBe("");
    await project.generate();
    expect(project.read("weather.ts")).toContain('@toolbox(schemas.Weather, { prefix: "sky_" })');
    expect(await project.generate()).toMatchObject({ written: [], linked: [] });
    expect(project.compile()).toBe("");
    expect(project.run("weather.ts")).toEqual(["The weather.", "sky_forecast"]);
  });

  test("that providers refuse is an error", async () => {
    expect(await scratchProject({ "weather.ts": prefixed('"sky."') }).errors()).toEqual([
      expect.stringMatching(/^weather\.ts:4 .*"sky\.forecast".*`prefix`/),
    ]);
  });
});

describe("@tool inside another decorator", () => {
  const DECORATORS = `import { tool, toolbox, type ToolOptions } from "toolcrib";
    const Audited = () => {};
    export const applyDecorators = (...all: Function[]) => (target: object, key?: string, descriptor?: object) =>
      all.forEach((each) => each(target, key, descriptor));
    export const Plain = applyDecorators(tool, Audited);
    export const Named = (name: string) => applyDecorators(Audited, tool({ name: \`admin_\${name}\` }));
    export function Careful(options?: ToolOptions) {
      const all = [Audited, tool({ needsApproval: true, ...options })];
      return applyDecorators(...all);
    }
    export const Manual = () => (target: object, key: string, descriptor: object) => { tool(target, key, descriptor); };
    export const Maybe = (flag: boolean) => applyDecorators(flag ? tool : Audited);
    export const Service = () => applyDecorators(toolbox);`;
  const projectOf = (main: string, files = {}) =>
    scratchProject({
      "tsconfig.json": tsconfig({ experimentalDecorators: true }),
      "decorators.ts": DECORATORS,
      "main.ts": `import { tool, toolbox } from "toolcrib"; import * as my from "./decorators.js";\n${main}`,
      ...files,
    });

  test("is found, with the name that it is given", async () => {
    const project = projectOf(`@toolbox class Shop {
      /** A. */ @my.Plain a() {}
      /** B. */ @my.Named("refund") b() {}
      /** C. */ @my.Careful() c() {}
      @my.Careful({ name: "dee", description: "D." }) d() {}
      /** E. */ @my.Manual() e() {}
      /** F. */ @my.applyDecorators(tool()) f() {}
      @my.applyDecorators() g() {}
    }\n${PRINT("Shop")}`);
    expect((await project.generate()).warnings).toEqual([]);
    expect(project.run("main.ts")).toEqual([null, "a", "admin_refund", "c", "dee", "e", "f"]);
  });

  test("is an error under a condition, and so is @toolbox inside one", async () => {
    const project = projectOf(`@toolbox class A { /** A. */ @my.Maybe(true) a() {} }
      @my.Service() class B { /** B. */ @tool b() {} }`);
    expect(await project.errors()).toEqual([
      expect.stringMatching(/^main\.ts:2 .*may or may not apply @tool.*filtered/),
      expect.stringMatching(/^main\.ts:3 .*Write @toolbox on the class itself/),
    ]);
  });

  test("gets a warning if it is compiled", async () => {
    const main = 'import { Admin } from "kit"; @toolbox class A { /** A. */ @tool a() {} @Admin() b() {} }';
    const project = projectOf(main, {
      "node_modules/kit/package.json": '{ "name": "kit", "peerDependencies": { "toolcrib": "*" } }',
      "node_modules/kit/index.d.ts": "export declare function Admin(): MethodDecorator;",
    });
    expect((await project.generate()).warnings).toEqual([
      expect.stringMatching(/`Admin` is compiled.*put @tool/),
    ]);
  });
});
