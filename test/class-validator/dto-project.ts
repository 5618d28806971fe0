import { beforeAll } from "@jest/globals";
import { buildSync } from "esbuild";
import { symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import * as toolcrib from "toolcrib";
import * as dto from "toolcrib/class-validator";
import * as runtime from "toolcrib/runtime";
import { CHECKOUT, scratchProject, tsconfig } from "../schema-gen/scratch-project.js";

const OWN = { toolcrib, "toolcrib/runtime": runtime, "toolcrib/class-validator": dto };
export const LIBRARIES = ["class-validator", "class-transformer", "@nestjs", "reflect-metadata"];

export const IMPORTS = `import { toolbox, tool, functionTool, schemaOf } from "toolcrib";
import * as v from "class-validator";
import { Exclude, Expose, Transform, Type } from "class-transformer";`;

/** A project with legacy decorators and the DTO libraries. */
export function dtoProject(files: Record<string, string>, options = {}, libraries = LIBRARIES) {
  const settings = {
    lib: ["es2022", "dom"],
    experimentalDecorators: true,
    strictPropertyInitialization: false,
    ...options,
  };
  const project = scratchProject({ "tsconfig.json": tsconfig(settings), ...files });
  for (const name of libraries) {
    symlinkSync(join(CHECKOUT, "node_modules", name), project.path(`node_modules/${name}`), "junction");
  }
  return project;
}

/** Generates a project, and loads its main.ts. */
export async function loaded(project: ReturnType<typeof dtoProject>) {
  const { warnings } = await project.generate();
  const [{ text }] = buildSync({
    entryPoints: [project.path("main.ts")],
    packages: "external",
    bundle: true,
    format: "cjs",
    target: "es2022",
    write: false,
  }).outputFiles;
  const module = { exports: {} as Record<string, ReturnType<typeof JSON.parse>> };
  const require = createRequire(project.path("main.ts"));
  new Function("module", "require", text)(module, (name: string) => OWN[name] ?? require(name));
  return { exports: module.exports, warnings };
}

/** One toolbox with a tool for each parameter list. Each tool records what it was given. */
export function dtoTools(
  declarations: string,
  signatures: Record<string, string>,
  files = {},
  libraries = LIBRARIES,
) {
  const methods = Object.entries(signatures).map(
    ([name, parameters]) => `/** A tool. */ @tool ${name}(${parameters}) { received.push(arguments[0]); }`,
  );
  const main = `${IMPORTS}\n${declarations}\nexport const received: unknown[] = [];
    @toolbox export class Box {\n${methods.join("\n")}\n}`;
  const tools = {
    exports: {} as Record<string, ReturnType<typeof JSON.parse>>,
    warnings: [] as string[],
    box: () => toolcrib.toToolBox(new tools.exports.Box()),
    schema: (name: string): ReturnType<typeof JSON.parse> =>
      tools
        .box()
        .definitions()
        .find((definition) => definition.name === name)?.parameters,
    /** The method's first argument, or the text of the failure. */
    async got(name: string, args: unknown, options = {}) {
      const result = await tools.box().call(name, JSON.stringify(args), { repair: false, ...options });
      return result.ok ? tools.exports.received.pop() : result.text;
    },
  };
  beforeAll(async () => {
    Object.assign(tools, await loaded(dtoProject({ ...files, "main.ts": main }, {}, libraries)));
  });
  return tools;
}
