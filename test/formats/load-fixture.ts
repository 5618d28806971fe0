import { buildSync } from "esbuild";
import { createRequire } from "node:module";
import * as toolcrib from "toolcrib";
import * as dto from "toolcrib/class-validator";
import * as runtime from "toolcrib/runtime";

export const FIXTURES = "test/formats/fixtures";

/** class-validator needs experimental decorators, which jest's own transform is not set up for. */
export function loadFixture(name: string) {
  const [{ text }] = buildSync({
    entryPoints: [`${FIXTURES}/${name}.ts`],
    tsconfigRaw: { compilerOptions: { experimentalDecorators: true } },
    packages: "external",
    bundle: true,
    format: "cjs",
    write: false,
  }).outputFiles;
  const own = { toolcrib, "toolcrib/runtime": runtime, "toolcrib/class-validator": dto };
  const module = { exports: {} };
  const require = createRequire(import.meta.url);
  new Function("module", "require", text)(module, (name: string) => own[name] ?? require(name));
  return module.exports;
}
