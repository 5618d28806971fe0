import { describe, expect, test } from "@jest/globals";
import { documented, onNode, PACKED, project, tsconfig, write } from "./project.js";
import { DIALECTS, expectedReport, readReport, userTest } from "./scenario-report.js";
import { attempt, report, run } from "./shell.js";
import { ERROR_AT, THROWN_AT, workspace } from "./workspace.js";

describe("the Node hook", () => {
  const { script } = documented("Node");

  test("runs on a plain install, on Node 20, 24 and 26, in both module formats and with both kinds of decorators", async () => {
    const folder = project({ alone: true });
    await run(folder, `npm install --prefer-offline --no-audit "${PACKED}"`);
    for (const [type, dialect] of [
      ["module", "standard"],
      ["commonjs", "experimental"],
    ]) {
      write(folder, { "package.json": { type }, "tsconfig.json": tsconfig(dialect, { types: [] }) });
      for (const major of [20, 24, 26]) {
        const { stdout, stderr } = await attempt(folder, script, onNode(major));
        expect(stderr).toBe("");
        expect(JSON.parse(stdout)).toEqual(expectedReport(dialect));
      }
    }
  });

  test.each([24, 26])(
    "on Node %i, mixes module formats, maps stack traces and reports an error",
    async (major) => {
      const { folder, breakTool } = workspace(
        {
          "src/entry.mts":
            'import { properties } from "./refunds.js";\nimport "./main.js";\nconsole.log(properties());',
        },
        { type: "commonjs" },
      );
      const entry = script.trim().replace("main.ts", "entry.mts");
      expect(await run(folder, entry, onNode(major))).toBe("amount\namount\n");
      expect((await attempt(folder, `${entry} throw`, onNode(major))).stderr).toMatch(THROWN_AT);
      breakTool();
      expect((await attempt(folder, entry, onNode(major))).stderr).toMatch(ERROR_AT);
    },
  );
});

describe("Bun", () => {
  const { files, scripts } = documented("Bun");

  test.each(DIALECTS)("runs and bundles with %s decorators", async (dialect) => {
    const folder = project({ files: { ...files, "tsconfig.json": tsconfig(dialect) } });
    for (const script of scripts) expect(await report(folder, script)).toEqual(expectedReport(dialect));
  });

  test("preloads from bunfig.toml, follows a changed type and keeps line numbers", async () => {
    const { folder, renameProperty } = workspace({
      "bunfig.toml": 'preload = ["toolcrib/register"]\n[test]\npreload = ["toolcrib/register"]\n',
      "src/a.test.ts": `import { expect, test } from "bun:test";
        import { properties } from "./refunds.js";
        test("properties", () => expect(properties()).toBe("cents"));`,
    });
    const { stdout, stderr } = await attempt(folder, "bun src/main.ts throw");
    expect({ stdout, stderr }).toEqual({ stdout: "amount\n", stderr: expect.stringMatching(THROWN_AT) });
    renameProperty("cents");
    await run(folder, "bun test");
  });
});

const RUNNERS = {
  jest: { ...documented("jest"), imports: "" },
  // Its own cache on disk is on, so that a missing dependency would show.
  Vitest: {
    files: documented("Vite and Vitest").files,
    script: `${documented("Vite and Vitest").script.trim()} --experimental.fsModuleCache`,
    imports: 'import { expect, test } from "vitest";',
  },
};
RUNNERS["jest with ES modules"] = {
  ...RUNNERS.jest,
  files: {
    "jest.config.cjs": RUNNERS.jest.files["jest.config.cjs"].replace(
      "{",
      '{ extensionsToTreatAsEsm: [".ts"],',
    ),
  },
  script: "NODE_OPTIONS=--experimental-vm-modules jest",
};

describe.each(Object.keys(RUNNERS))("%s", (name) => {
  const { files, script, imports } = RUNNERS[name];
  const dialect = name === "jest" ? "experimental" : "standard";

  test(`runs a test of bare toolboxes, with ${dialect} decorators`, async () => {
    const folder = project({
      files: { ...files, "tsconfig.json": tsconfig(dialect), "src/a.test.ts": userTest(imports) },
    });
    await run(folder, script);
    expect(readReport(folder)).toEqual(expectedReport(dialect));
  });

  test("does not take a schema from its own cache after a type has changed, and maps stack traces", async () => {
    const { folder, renameProperty } = workspace({
      ...files,
      "src/a.test.ts": `${imports}
        import { properties, Refunds } from "./refunds.js";
        test("properties", () => expect(properties()).toBe(process.env.EXPECTED));
        test("throws", () => { if (process.env.EXPECTED === "cents") new Refunds().refund({}); });`,
    });
    await run(folder, `export EXPECTED=amount\n${script}`);
    renameProperty("cents");
    const { stdout, stderr } = await attempt(folder, `export EXPECTED=cents\n${script}`);
    expect(stdout + stderr).toMatch(/Tests:? +1 failed(,| \|) 1 passed/);
    expect(stdout + stderr).toMatch(THROWN_AT);
  });
});

test("jest hoists jest.mock, and measures coverage of the source", async () => {
  const { files, script } = documented("jest");
  const { folder } = workspace({
    ...files,
    "src/real.ts": "export const value = 'real';",
    "src/a.test.ts": `import { value } from "./real.js";
      import { properties } from "./refunds.js";
      import { jest } from "@jest/globals";
      jest.mock("./real.js", () => ({ value: "mock" }));
      test("mocks", () => expect([value, properties()]).toEqual(["mock", "amount"]));`,
  });
  expect(await run(folder, `${script.trim()} --coverage`)).toMatch(/refunds\.ts .*\| 9 *\n/);
});
