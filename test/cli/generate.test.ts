import { describe, expect, test } from "@jest/globals";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { box, CHECKOUT, leanTsconfig, scratchProject } from "../schema-gen/scratch-project.js";

const COMMAND = [join(CHECKOUT, "dist/esm/cli/main.js"), "generate"];

const leanProject = (files) => scratchProject({ "tsconfig.json": leanTsconfig(), ...files });
const node = (project, ...args: string[]) =>
  spawnSync(process.execPath, args, { cwd: project.root, encoding: "utf8" });
const generate = (project, ...args: string[]) => node(project, ...COMMAND, ...args);

describe("toolcrib generate", () => {
  test("says what it wrote and linked, and --check fails until then", () => {
    const project = leanProject({ "weather.ts": box() });
    expect(generate(project, "--check")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("weather.tools.ts - error"),
    });
    expect(generate(project)).toMatchObject({
      status: 0,
      stderr: "",
      stdout: "Wrote weather.tools.ts\nLinked weather.ts\n1 tool, up to date.\n",
    });
    expect(generate(project, "--check").status).toBe(0);
  });

  test("prints an error with its place and remedy, and no control code from the source", () => {
    const project = leanProject({ "a.ts": box("A", '@tool static "a\x1b[2J"() {}') });
    const { status, stderr } = generate(project);
    expect(status).toBe(1);
    expect(stderr).toMatch(
      /^a\.ts:5:16 - error: @tool is on `"a\\x1b\[2J"`, which is static\.\n {2}Remove `static`/,
    );
  });

  test("--json gives the result or the errors as data", () => {
    const project = leanProject({ "weather.ts": box() });
    expect(
      JSON.parse(generate(project, "--json", "--no-precompile", "--target", "anthropic,gemini").stdout),
    ).toEqual({
      ok: true,
      tools: 1,
      written: [project.path("weather.tools.ts")],
      linked: [project.path("weather.ts")],
      removed: [],
      diagnostics: [],
    });
    project.edit("weather.ts", "@tool ", "");
    const failed = generate(project, "--json");
    expect(failed).toMatchObject({ status: 1, stderr: "" });
    expect(JSON.parse(failed.stdout)).toMatchObject({
      ok: false,
      diagnostics: [{ severity: "error", line: 5 }],
    });
  });

  test("--no-link prints the lines to add", () => {
    const { status, stdout } = generate(leanProject({ "weather.ts": box() }), "--no-link");
    expect(status).toBe(0);
    expect(stdout).toContain('import * as schemas from "./weather.tools.js";');
    expect(stdout).toContain("@toolbox(schemas.Weather)");
  });

  test("an unknown target is wrong usage", () => {
    expect(generate(leanProject({}), "--target", "bard")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("openai-strict"),
    });
  });

  test("a build script that ignores the result still fails on an error", () => {
    const project = leanProject({
      "a.ts": box("A", ""),
      "build.cjs": 'require("toolcrib/schema-gen").generate();',
    });
    expect(node(project, "build.cjs")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("a.ts:4:14 - error"),
    });
  });
});

test("--watch follows imported and global types, new folders and the tsconfig, and outlives errors", async () => {
  const project = leanProject({
    "tsconfig.json": "{",
    "shared/unit.ts": 'export type Unit = "celsius";',
    "src/globals.d.ts": 'type Scale = "small";',
    "src/a.ts": `import type { Unit } from "../shared/unit.js";\n${box("A", "/** A. */ @tool a(unit: Unit, scale: Scale) {}")}`,
  });
  const child = spawn(process.execPath, [...COMMAND, "--watch"], { cwd: project.root });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const until = async (condition: () => boolean) => {
    for (const end = Date.now() + 60_000; !condition(); await sleep(20)) {
      if (child.exitCode !== null || Date.now() > end)
        throw new Error(`Still false: ${condition}\n${output}`);
    }
  };
  const shows = (text: string, file = "src/a.tools.ts") =>
    until(() => project.has(file) && project.read(file).includes(text));
  try {
    await until(() => output.includes("Watching"));
    project.write("tsconfig.json", leanTsconfig({}, { include: ["src"] }));
    await until(() => output.includes("Linked"));
    project.edit("shared/unit.ts", "celsius", "kelvins");
    await shows("kelvins");
    project.edit("src/globals.d.ts", "small", "large");
    await shows("large");

    project.write("shared/unit.ts", 'export type { Unit } from "./deep/later.js";');
    await until(() => /src\/a\.ts:\d+:\d+ - error/.test(output));
    project.write("shared/deep/later.ts", 'export type Unit = "rankine";');
    await shows("rankine");

    project.write("src/new/folder/b.ts", box("B"));
    await until(() => project.read("src/new/folder/b.ts").includes("schemas.B"));
    project.remove("src/new/folder/b.ts");
    await until(() => !project.has("src/new/folder/b.tools.ts"));
    project.remove("src/a.tools.ts");
    await shows("rankine");

    project.write("extra/c.ts", box("C"));
    project.write("tsconfig.json", leanTsconfig());
    await shows("forecast", "extra/c.tools.ts");
  } finally {
    child.kill();
  }
  expect(await once(child, "exit")).toEqual([0, null]);
});
