import { expect, test } from "@jest/globals";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { box, leanTsconfig } from "../schema-gen/scratch-project.js";
import { project } from "./project.js";

const FILE = "src/toolcrib-env.d.ts";
const weather = `import type { Unit } from "./unit.js";\n${box("Weather", "/** A. */ @tool forecast(unit: Unit) {}")}`;
const FILES = {
  "tsconfig.json": leanTsconfig({}, { include: ["src"] }),
  "src/unit.ts": 'export type Unit = "celsius";',
  "src/weather.ts": weather,
};

test("writes the file where the tsconfig includes it, and --check fails while it is missing or stale", async () => {
  const { root, run, read, write } = project(FILES);
  expect(await run("types", "--check")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("missing"),
  });
  expect(existsSync(join(root, FILE))).toBe(false);
  expect(await run("types")).toEqual({
    status: 0,
    stdout: `Wrote ${FILE}\n1 tool, up to date.\n`,
    stderr: "",
  });

  write(FILE, read(FILE).replaceAll("\n", "\r\n"));
  expect((await run("types", "--check")).status).toBe(0);
  write("src/unit.ts", 'export type Unit = "kelvin";');
  expect(await run("types", "--check")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("stale"),
  });

  write(FILE, "declare const mine: 1;");
  expect((await run("types")).stderr).toContain("toolcrib did not write it");
  expect(read(FILE)).toBe("declare const mine: 1;");
});

test("says why tools stay untyped", async () => {
  const { run, read } = project({
    "tsconfig.json": leanTsconfig({}, { files: ["a.ts", "b.ts"] }),
    "a.ts": box("Hidden").replace("export ", ""),
    "b.ts": box("Computed").replace("@toolbox", "@toolbox({ prefix: String(Date.now()) })"),
  });
  const { status, stderr } = await run("types");
  expect(status).toBe(0);
  expect(stderr).toMatch(/a\.ts:3:2 - warning: .*`Hidden` .* not exported/);
  expect(stderr).toMatch(/b\.ts:3:2 - warning: .*`Computed` .* prefix is computed/);
  expect(stderr).toContain("the tsconfig does not list this file");
  expect(read("toolcrib-env.d.ts")).not.toContain("forecast");
});

test("each referenced project with tools gets a file, which also covers the tools that it imports", async () => {
  const references = ["app", "lib", "other"].map((path) => ({ path }));
  const { run, read } = project({
    "tsconfig.json": { files: [], references },
    "app/tsconfig.json": leanTsconfig({}, { references: [{ path: "../lib" }] }),
    "app/main.ts": 'export { Weather } from "../lib/weather.js";',
    "lib/tsconfig.json": leanTsconfig({ composite: true }),
    "lib/weather.ts": box(),
    "other/tsconfig.json": leanTsconfig(),
    "other/main.ts": "export {};",
  });
  expect((await run("types")).stdout).toBe(
    "Wrote app/toolcrib-env.d.ts\nWrote lib/toolcrib-env.d.ts\n1 tool, up to date.\n",
  );
  expect(read("app/toolcrib-env.d.ts")).toContain('declare module "../lib/weather.js"');
});

test("--watch follows edits and new files, and keeps the file through an error", async () => {
  const { start, read, write } = project(FILES);
  const { child, shows, done } = start("types", "--watch");
  await shows(/Watching/);
  write("src/unit.ts", "export type Unit = () => void;");
  await shows(/weather\.ts:\d+:\d+ - error/);
  expect(read(FILE)).toContain("celsius");
  write("src/unit.ts", 'export type Unit = "kelvin";');
  write("src/new/more.ts", box("More"));
  await shows(/2 tools/);
  expect(read(FILE)).toMatch(/interface More[^]*kelvin/);
  child.kill();
  expect((await done).status).toBe(0);
});

test("a bundler plugin keeps the file current once it exists, and never makes it", async () => {
  const { root, run, launch, link, read, write } = project({
    ...FILES,
    "build.js": `import { build } from "esbuild";
      import toolcrib from "toolcrib/plugin";
      await build({ entryPoints: ["src/weather.ts"], write: false, plugins: [toolcrib.esbuild()] });`,
  });
  link("esbuild");
  const build = async () =>
    expect(await launch(process.execPath, ["build.js"]).done).toMatchObject({ status: 0 });
  await build();
  expect(existsSync(join(root, FILE))).toBe(false);
  await run("types");
  write("src/unit.ts", 'export type Unit = "kelvin";');
  await build();
  expect(read(FILE)).toContain("kelvin");
});
