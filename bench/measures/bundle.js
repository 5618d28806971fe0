import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { entryOf, writeProject } from "../projects.js";
import { checkBudget, printRatios } from "../report.js";

/** The gzipped kB of the entry and all that it imports statically. */
async function loadedSize(entry, splitting) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "esm",
    platform: "browser",
    splitting,
    outdir: "out",
    write: false,
    logLevel: "error",
    metafile: true,
  });
  const loaded = new Set(Object.keys(metafile.outputs).filter((path) => basename(path) === "index.js"));
  for (const path of loaded) {
    for (const { kind, path: next } of metafile.outputs[path].imports)
      if (kind === "import-statement") loaded.add(next);
  }
  const files = outputFiles.filter((file) =>
    [...loaded].some((path) => basename(path) === basename(file.path)),
  );
  return files.reduce((sum, file) => sum + gzipSync(file.contents, { level: 9 }).length, 0) / 1000;
}

export async function bundle() {
  const sizes = { "toolcrib, as one file": await loadedSize(entryOf("toolcrib", 1), false) };
  for (const name of ["toolcrib", "typia", "zod", "ai"])
    sizes[name] = await loadedSize(entryOf(name, 1), true);
  printRatios("One tool: bundled with code splitting, minified, gzipped", sizes, "kB", "typia");
  checkBudget(sizes.toolcrib, 48, " kB");

  const everything = writeProject("main-entry", { "index.js": 'export * from "toolcrib";' });
  const size = await loadedSize(join(everything, "index.js"), true);
  console.log(`\nEvery export of the main entry, without ajv's compiler: ${size.toFixed(1)} kB`);
}
