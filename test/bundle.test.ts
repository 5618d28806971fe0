import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { build } from "esbuild";

test("a bundle with code splitting starts without the agent or ajv's compiler", async () => {
  const { outputFiles, metafile } = await build({
    stdin: {
      contents: 'export { tool, toolbox, ToolBoxSet } from "./dist/esm/index.js";',
      resolveDir: process.cwd(),
    },
    bundle: true,
    format: "esm",
    splitting: true,
    outdir: "out",
    write: false,
    logLevel: "error",
    metafile: true,
  });
  const first = new Set(["out/stdin.js"]);
  for (const path of first) {
    for (const { kind, path: next } of metafile.outputs[path].imports)
      if (kind === "import-statement") first.add(next);
  }
  const textOf = (paths) =>
    paths.map((path) => outputFiles.find((file) => file.path === join(process.cwd(), path)).text).join("");
  const [atStart, all] = [textOf([...first]), textOf(Object.keys(metafile.outputs))];
  for (const lazy of ["strict mode: "]) {
    expect([lazy, atStart.includes(lazy), all.includes(lazy)]).toEqual([lazy, false, true]);
  }
  expect(all).not.toContain("maxSteps");
});
