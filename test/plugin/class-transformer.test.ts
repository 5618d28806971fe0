import { expect, test } from "@jest/globals";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, tsconfig } from "../schema-gen/scratch-project.js";
import { hookedProject } from "./project.js";

const MAIN = `import { Exclude } from "class-transformer";
import { defineTool } from "toolcrib";
class User { name = "Ada"; @Exclude() password = "secret"; }
const user = defineTool({ name: "user", description: "A user.", parameters: {}, execute: () => new User() });
console.log((await user.call({})).text);`;

const BUILD = `import { build } from "esbuild";
import toolcrib from "toolcrib/plugin";
for (const field of ["main", "module"]) {
  const outfile = ".out/" + field + ".js";
  const options = { entryPoints: ["main.ts"], bundle: true, minify: true, format: "esm", external: ["toolcrib"] };
  await build({ ...options, outfile, mainFields: [field], plugins: [toolcrib.esbuild()] });
  await import("./" + outfile);
}`;

test("class-transformer's rules hold in a bundle, of its CommonJS and of its ES modules", async () => {
  const project = hookedProject({
    "tsconfig.json": tsconfig({ experimentalDecorators: true }),
    "main.ts": MAIN,
    "build.js": BUILD,
  });
  for (const name of ["class-transformer", "esbuild"])
    symlinkSync(join(CHECKOUT, "node_modules", name), project.path(`node_modules/${name}`), "junction");
  expect(await project.node(["build.js"])).toMatchObject({
    stdout: '{"name":"Ada"}\n{"name":"Ada"}',
    stderr: "",
  });
});
