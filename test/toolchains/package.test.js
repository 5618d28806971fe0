import { expect, test } from "@jest/globals";
import { posix } from "node:path";
import { MANIFEST, onNode, PACKED, project, tsc, tsconfig } from "./project.js";
import { attempt, CHECKOUT, report, run } from "./shell.js";

const ENTRY_POINTS = Object.keys(MANIFEST.exports)
  .filter((path) => !path.endsWith(".json"))
  .map((path) => posix.join("toolcrib", path));

test("publint finds nothing to say", async () => {
  expect(await run(CHECKOUT, `publint run "${PACKED}" --strict`)).toContain("All good!");
});

test("the types are right under every module resolution", async () => {
  expect(await run(CHECKOUT, `attw "${PACKED}" --no-definitely-typed`)).toContain("No problems found");
});

test.each(["20", "24"])(
  "each entry point has the same exports by import and by require on Node %s",
  async (major) => {
    const folder = project({ fixtures: ["loads"] });
    const names = await report(folder, `node entries.cjs ${ENTRY_POINTS.join(" ")}`, onNode(major));
    expect(names.require).toEqual(names.import);
    expect(ENTRY_POINTS.filter((entry) => names.import[entry].length === 0)).toEqual(["toolcrib/register"]);
  },
);

test("each entry point loads in jest's CommonJS sandbox, which cannot load ESM", async () => {
  // The AI SDK and unplugin are ESM only, and jest forbids module hooks: it has `toolcrib/jest` for that.
  const unloadable = ["toolcrib/ai-sdk", "toolcrib/plugin", "toolcrib/register"];
  const entries = JSON.stringify(ENTRY_POINTS.filter((entry) => !unloadable.includes(entry)));
  const files = { "load.test.js": `test.each(${entries})("%s", (name) => void require(name));` };
  const results = await report(project({ fixtures: [], type: "commonjs", files }), "jest --json");
  expect(results.numPassedTests).toBe(ENTRY_POINTS.length - unloadable.length);
});

test("the declarations of each entry point compile, as ESM and as CommonJS", async () => {
  const imports = ENTRY_POINTS.map((entry, index) => `export * as entry${index} from "${entry}";\n`).join("");
  const config = tsconfig("standard", { noEmit: true, skipLibCheck: false });
  const files = { "tsconfig.json": config, "src/a.mts": imports, "src/b.cts": imports };
  const { stdout } = await attempt(project({ fixtures: [], files }), `${tsc("7")} --listFiles`);
  expect(stdout).toContain("toolcrib/dist/esm/index.d.ts");
  expect(stdout).toContain("toolcrib/dist/cjs/index.d.ts");
  // Errors in the SDKs' own declarations are not ours to mend.
  expect(stdout.match(/^(error|src\/|\S*node_modules\/toolcrib\/).*TS\d+.*/gm)).toBeNull();
});

test.each([
  ["import", "module"],
  ["require", "commonjs"],
])(
  "by %s, the main entry loads little, and ajv's compiler only for a hand-written tool's call",
  async (how, type) => {
    const folder = project({
      fixtures: ["app", "loads"],
      type,
      files: { "tsconfig.json": tsconfig("standard") },
    });
    await run(folder, `toolcrib generate\n${tsc("7")}`);
    const { main, generated, registered, handWritten } = await report(
      folder,
      `node trace.mjs ${how}`,
      onNode(24),
    );
    const foreign = ({ loaded }) =>
      loaded.filter((url) => !url.includes(folder)).map((url) => url.split("/node_modules/").at(-1));
    const LIGHT =
      /^(toolcrib\/|reflect-metadata\/ReflectLite|ajv-formats\/dist\/formats|ajv\/dist\/runtime\/|fast-deep-equal\/)/;

    expect(foreign(main)).toContain(`toolcrib/dist/${how === "import" ? "esm" : "cjs"}/index.js`);
    expect([main, generated, registered].flatMap(foreign).filter((file) => !LIGHT.test(file))).toEqual([]);
    expect(generated.text).toBe("995 left after al@example.com");
    expect(foreign(handWritten)).toContain("ajv/dist/core.js");
    expect(handWritten.text).toBe("pong");
  },
);
