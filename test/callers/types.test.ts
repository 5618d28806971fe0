import { beforeAll, expect, test } from "@jest/globals";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { box, CHECKOUT, scratchProject, tsconfig } from "../schema-gen/scratch-project.js";

const FIXTURES = "test/callers/fixtures";
const STRICTEST = {
  skipLibCheck: true,
  declaration: true,
  outDir: ".out",
  noUncheckedIndexedAccess: true,
};

function desk() {
  const files = readdirSync(FIXTURES).map((name) => [name, readFileSync(join(FIXTURES, name), "utf8")]);
  const project = scratchProject({ ...Object.fromEntries(files), "tsconfig.json": tsconfig(STRICTEST) });
  symlinkSync(join(CHECKOUT, "node_modules/zod"), project.path("node_modules/zod"), "junction");
  const node = (script: string, ...args: string[]) => {
    const ended = spawnSync(process.execPath, [join(CHECKOUT, script), ...args], { cwd: project.root });
    return `${ended.stdout}${ended.stderr}`;
  };
  const errors = (compiler: string) => node(`node_modules/${compiler}/bin/tsc`);
  return { ...project, errors, writeTypes: () => node("dist/esm/cli/main.js", "types") };
}

test("without declarations, code that uses the types still compiles", () => {
  const project = desk();
  project.remove("exact.ts");
  expect(project.errors("typescript-7")).toBe("");
});

let declared;
beforeAll(() => {
  const project = desk();
  declared = { before: project.snapshot(), printed: project.writeTypes(), after: project.snapshot() };
});

function declaredDesk() {
  const project = desk();
  project.write("toolcrib-env.d.ts", declared.after["toolcrib-env.d.ts"]);
  return project;
}

test("`toolcrib types` gives exact types on TypeScript 5.9 and 7, and edits no source", () => {
  expect(declared.printed).toBe("Wrote toolcrib-env.d.ts\n9 tools, up to date.\n");
  expect(declared.after).toEqual({ ...declared.before, "toolcrib-env.d.ts": expect.any(String) });
  const project = declaredDesk();
  // The declarations must be sound by themselves too.
  project.edit("toolcrib-env.d.ts", "// @ts-nocheck", "");
  project.move("toolcrib-env.d.ts", "checked.ts");
  expect(project.errors("typescript-5.9")).toBe("");
  expect(project.errors("typescript-7")).toBe("");
});

test("generated files give the same types, alone and beside that file, and to the users of a built library", async () => {
  const project = desk();
  await project.generate();
  expect(project.errors("typescript-5.9")).toBe("");
  project.writeTypes();
  expect(project.errors("typescript-7")).toBe("");

  for (const name of ["desk", "desk.tools"]) {
    project.remove(`${name}.ts`);
    project.move(`.out/${name}.d.ts`, `${name}.d.ts`);
  }
  project.remove("toolcrib-env.d.ts");
  expect(project.errors("typescript-7")).toBe("");
});

test("the compiler's errors name the mistake", () => {
  const project = declaredDesk();
  project.edit("exact.ts", /\/\/ @ts-expect-error.*/g, "");
  const errors = project.errors("typescript-7");
  expect(errors).toMatch(/Property 'refnud' does not exist .* Did you mean 'refund'\?/);
  expect(errors).toMatch(/'user' does not exist in type '\{ orderId: string;/);
  expect(errors).toMatch(/"Pass \{ data \} to createCaller, with": \{ user: User; \}/);
  expect(errors).toMatch(/Property 'tenant' is missing/);
  expect(errors).toMatch(/Property 'amount' does not exist on type '\{ orderId: string; cents\?/);
});

test("a parameter typed with InferTools is refused, since the generator does not read its own output", async () => {
  const relay = box("Relay", '/** A. */ @tool relay(args: InferTools<Weather>["forecast"]["input"]) {}');
  const imports =
    'import type { InferTools } from "toolcrib";\nimport type { Weather } from "./weather.js";\n';
  const project = scratchProject({ "weather.ts": box(), "relay.ts": imports + relay });
  expect(await project.errors()).toEqual([expect.stringMatching(/^relay\.ts:7 .*failed to resolve/)]);
});
