import { beforeAll, expect, test } from "@jest/globals";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { buildSync } from "esbuild";
import { symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import * as toolcrib from "toolcrib";
import * as runtime from "toolcrib/runtime";
import { CHECKOUT, scratchProject, tsconfig } from "../scratch-project.js";

export const IMPORTS = `import { toolbox, tool, functionTool, schemaOf, image } from "toolcrib";
import type { Content, Int, ToolContext, ToolResult } from "toolcrib";`;

const PACKAGES = [
  "zod",
  "class-transformer",
  "class-validator",
  "rxjs",
  "@nestjs",
  "typeorm",
  "@modelcontextprotocol",
];

/** A project with the DOM's types and `PACKAGES`. */
export function projectOf(files: Record<string, string>, options = {}) {
  const project = scratchProject({
    "tsconfig.json": tsconfig({ lib: ["es2022", "dom"], ...options }),
    ...files,
  });
  for (const name of PACKAGES)
    symlinkSync(join(CHECKOUT, "node_modules", name), project.path(`node_modules/${name}`), "junction");
  return project;
}

/** Generates a project, and gives the exports of its main.ts. */
export async function generated(files: Record<string, string>, options = {}) {
  const project = projectOf(files, options);
  const { warnings } = await project.generate();
  const { outputFiles } = buildSync({
    entryPoints: [project.path("main.ts")],
    external: ["toolcrib", "class-transformer", "rxjs", "@nestjs/*", "typeorm"],
    bundle: true,
    format: "cjs",
    target: "es2022",
    write: false,
  });
  const module = { exports: {} as Record<string, ReturnType<typeof JSON.parse>> };
  const require = (name: string) =>
    ({ toolcrib, "toolcrib/runtime": runtime })[name] ?? createRequire(import.meta.url)(name);
  new Function("module", "require", outputFiles[0].text)(module, require);
  return { exports: module.exports, warnings };
}

/** One toolbox of all `methods`, so that they share one run of the compiler. Each name is that of its tool. */
export function toolboxOf(declarations: string, methods: () => string[], files = {}, options = {}) {
  const made = {} as { box: toolcrib.ToolBox; warnings: string[] };
  beforeAll(async () => {
    const main = `${IMPORTS}\n${declarations}\n@toolbox\nexport class Box {\n${methods().join("\n")}\n}`;
    const { exports, warnings } = await generated({ ...files, "main.ts": main }, options);
    Object.assign(made, { box: toolcrib.toToolBox(new exports.Box()), warnings });
  });
  return {
    definition: (name: string): ReturnType<typeof JSON.parse> =>
      made.box.definitions().find((definition) => definition.name === name),
    call: (name: string, args: unknown, data?: object): Promise<ReturnType<typeof JSON.parse>> =>
      made.box.call(name, JSON.stringify(args), { repair: false, data, onError() {} }),
    warnings: () => made.warnings,
  };
}

const ajv = addFormats(new Ajv2020({ strictTypes: false, strictTuples: false, ownProperties: true }));

/** Whether stock ajv accepts a value, as an outside reader of the schema would. */
export function accepts(schema: object, value: unknown): boolean {
  return ajv.validate(schema, value);
}

export interface Samples {
  pass?: unknown[];
  fail: unknown[];
  /** Pairs of what is sent and what the method must get, where the two differ. */
  gets?: [unknown, unknown][];
  schema?: object;
}

/** A test for each type: its samples go through its schema in stock ajv, and through the dispatcher. */
export function testTypes(declarations: string, types: Record<string, Samples>, files = {}, options = {}) {
  const names = Object.keys(types);
  // The second parameter keeps an object from becoming the arguments itself.
  const methods = () =>
    names.map((type, i) => `/** A tool. */ @tool t${i}(value: ${type}, _?: 0) { return [value]; }`);
  const tools = toolboxOf(declarations, methods, files, options);
  test.each(names)("%s", async (type) => {
    const { pass = [], fail, gets = [], schema } = types[type];
    const name = `t${names.indexOf(type)}`;
    const { parameters } = tools.definition(name);
    if (schema) expect(parameters.properties.value).toEqual(schema);
    for (const [value, received] of [...pass.map((value) => [value, value]), ...gets]) {
      expect([value, accepts(parameters, { value })]).toEqual([value, true]);
      const result = await tools.call(name, { value });
      expect(result.ok ? result.value[0] : result.text).toEqual(received);
    }
    for (const value of fail) {
      expect([value, accepts(parameters, { value })]).toEqual([value, false]);
      expect([value, (await tools.call(name, { value })).error?.kind]).toEqual([value, "invalid-arguments"]);
    }
  });
}

/** A test for each parameter list: generating must fail at its line, with a message that matches. */
export function testRefusals(
  declarations: string,
  signatures: Record<string, RegExp>,
  files = {},
  options = {},
) {
  const names = Object.keys(signatures);
  const methods = names.map((signature, i) => `/** A tool. */ @tool t${i}${signature} {}`);
  const main = `${IMPORTS}\n@toolbox export class Box {\n${methods.join("\n")}\n}\n${declarations}`;
  let errors: string[];
  beforeAll(async () => {
    errors = await projectOf({ ...files, "main.ts": main }, options).errors();
  });
  test.each(names)("%s", (signature) => {
    const line = IMPORTS.split("\n").length + 2 + names.indexOf(signature);
    expect(errors.filter((error) => error.startsWith(`main.ts:${line} `))).toEqual([
      expect.stringMatching(signatures[signature]),
    ]);
  });
}
