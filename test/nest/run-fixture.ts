import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { node } from "../run-example.js";

/** The fixtures run on the Nest that they find above them. v12/run.js sets this to a copy beside Nest 12. */
export const FIXTURES = process.env.NEST_FIXTURES ?? "test/nest/fixtures";
export const PLATFORMS = ["express", "fastify"];

/** Puts the schemas of all fixtures into the hook's cache. Otherwise each program would read Nest's types for itself. */
function fillCache() {
  const transformer = globalThis.loadOutside(
    createRequire(resolve(FIXTURES, "app.ts")).resolve("toolcrib/jest"),
  );
  for (const name of readdirSync(FIXTURES).filter((each) => each.endsWith(".ts")))
    transformer.default.process("", resolve(FIXTURES, name), { supportsStaticESM: true });
}

/** Runs a program of the fixtures, and gives its report for each platform. */
export async function runFixture(name) {
  fillCache();
  const ran = await node(["--import", `./${FIXTURES}/register.js`, `${FIXTURES}/${name}.ts`]);
  if (ran.status !== 0) throw new Error(ran.output);
  return JSON.parse(ran.output.split("\n").find((line) => line.startsWith("{")));
}
