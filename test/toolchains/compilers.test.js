import { beforeAll, describe, expect, test } from "@jest/globals";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { documented, dropExtensions, onNode, project, tsc, tsconfig, write } from "./project.js";
import { DIALECTS, expectedReport } from "./scenario-report.js";
import { attempt, report, run } from "./shell.js";

const VERSIONS = ["5.9", "6", "7"];
const STRICTEST = {
  allowUnreachableCode: false,
  allowUnusedLabels: false,
  declaration: true,
  erasableSyntaxOnly: true,
  exactOptionalPropertyTypes: true,
  isolatedDeclarations: true,
  isolatedModules: true,
  noFallthroughCasesInSwitch: true,
  noImplicitOverride: true,
  noImplicitReturns: true,
  noPropertyAccessFromIndexSignature: true,
  noUncheckedIndexedAccess: true,
  noUncheckedSideEffectImports: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  skipLibCheck: false,
  verbatimModuleSyntax: true,
};

let generated;
beforeAll(async () => {
  generated = project({ fixtures: ["app", "types"], files: { "tsconfig.json": tsconfig("standard") } });
  await run(generated, "toolcrib generate");
});

function generatedProject(config, type) {
  const folder = project({ fixtures: [], type, files: { "tsconfig.json": config } });
  cpSync(join(generated, "src"), join(folder, "src"), { recursive: true });
  return folder;
}

describe.each(VERSIONS)("tsc %s", (version) => {
  test("is the version that it is said to be", async () => {
    expect(await run(generated, `${tsc(version)} --version`)).toContain(`Version ${version}.`);
  });

  describe.each(DIALECTS)("with %s decorators", (dialect) => {
    // fixtures/types holds the checks of inferred types, which fail this compilation.
    test("compiles under the strictest flags, types the options from the method, and the tools run", async () => {
      // Once without the DOM's types and once without Node's, for the main entry must need neither in particular.
      const globals = dialect === "standard" ? { lib: ["es2022"] } : { lib: ["es2022", "dom"], types: [] };
      const folder = generatedProject(tsconfig(dialect, { ...STRICTEST, ...globals }));
      expect(await report(folder, `${tsc(version)}\nnode dist/main.js`)).toEqual(expectedReport(dialect));
    });

    test("refuses a method or a function that gained or lost a parameter", async () => {
      const folder = generatedProject(tsconfig(dialect, { noEmit: true, skipLibCheck: true }));
      for (const [file, from, to] of [
        ["src/bank.ts", 'city: "Oslo" | "Bergen"', 'city: "Oslo" | "Bergen", street?: string'],
        ["src/inferred.ts", "unused(_first: string, _second: string)", "unused(_first: string)"],
        ["src/scenario.ts", "percent: number = 10", "percent: number = 10, years = 1"],
      ])
        write(folder, { [file]: readFileSync(join(folder, file), "utf8").replace(from, to) });
      const { status, stdout } = await attempt(folder, tsc(version));
      expect(status).not.toBe(0);
      const remedy = expect.stringContaining("The parameters changed. Run `npx toolcrib generate`");
      const errors = stdout.split(/^(?=src\/)/m).map((error) => [error.split("(")[0], error]);
      expect(errors).toEqual(["bank", "inferred", "scenario"].map((name) => [`src/${name}.ts`, remedy]));
    });
  });
});

test("a CommonJS project on the old module resolution, whose async methods are lowered", async () => {
  const old = { module: "commonjs", moduleResolution: "node10", target: "es2016", lib: ["es2022"] };
  const files = { "tsconfig.json": tsconfig("experimental", old) };
  const folder = dropExtensions(project({ type: "commonjs", files }));
  write(folder, {
    "src/bank.ts": readFileSync(join(folder, "src/bank.ts"), "utf8").replace("1n", "BigInt(1)"),
  });
  const script = documented("tsc").script.replace("npx tsc", tsc("5.9"));
  expect(await report(folder, script)).toEqual(expectedReport("experimental"));
});

describe.each([
  ["20", "module"],
  ["20", "commonjs"],
  ["24", "module"],
  ["24", "commonjs"],
])("Node %s, in a project of type %s", (major, type) => {
  test("generates and runs, also where code cannot be made from strings", async () => {
    const folder = project({ type, files: { "tsconfig.json": tsconfig("standard") } });
    expect(await run(folder, "node --version", onNode(major))).toMatch(`v${major}.`);
    const script = documented("tsc").script.replace("npx tsc", tsc("7"));
    expect(await report(folder, script, onNode(major))).toEqual(expectedReport("standard"));
    expect(await report(folder, documented("Without eval").script, onNode(major))).toEqual(
      expectedReport("standard"),
    );
  });
});
