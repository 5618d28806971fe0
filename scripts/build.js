// Builds dist/: tsc compiles, then rollup joins the modules into a few chunks, because each file costs start time.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { rollup } from "rollup";

const tsconfig = JSON.parse(readFileSync("tsconfig.json", "utf8"));
const COMPILED = "build/compiled";
const STAMP = "build/stamp";
const COMMAND = "cli/main";
// Node scans all of a CommonJS file that is imported, and none of one that is required. So `imports` in package.json
// sends it to this one through a one-line file, which shortens its start. Bundlers get the real file.
const REFLECT = "reflect-metadata/lite";

const entries = Object.fromEntries(
  Object.entries(tsconfig.compilerOptions.paths).map(([name, [file]]) => [name, file.slice(2, -3)]),
);

function filesUnder(path) {
  if (!existsSync(path)) return [];
  return statSync(path).isFile() ? [path] : readdirSync(path).flatMap((name) => filesUnder(join(path, name)));
}

function hashOfInputs() {
  const hash = createHash("sha256");
  for (const file of [...tsconfig.include, "package.json", "tsconfig.json", "scripts/build.js"].flatMap(
    filesUnder,
  )) {
    hash.update(file).update(readFileSync(file));
  }
  return hash.digest("hex");
}

function compile() {
  const flags = ["--noEmit", "false", "--declaration", "--noCheck", "--outDir", COMPILED];
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", ".", ...flags], {
    stdio: "inherit",
  });
}

async function bundle(format, names) {
  const compiled = (name) => resolve(COMPILED, `${name}.js`);
  const build = await rollup({
    input: Object.fromEntries(names.map((name) => [name, compiled(name)])),
    external: (id) => !id.startsWith(".") && !isAbsolute(id) && !(id in entries),
    plugins: [{ name: "own-entries", resolveId: (id) => (id in entries ? compiled(entries[id]) : null) }],
    onwarn(warning, warn) {
      // tsc's decorator helpers read a top-level `this`, and work without one.
      if (warning.code !== "THIS_IS_UNDEFINED") warn(warning);
    },
  });
  const dir = `dist/${format}`;
  await build.write({
    dir,
    format,
    chunkFileNames: "chunks/[name].js",
    hoistTransitiveImports: false,
    minifyInternalExports: false,
    generatedCode: "es2015",
    interop: "auto",
    paths: format === "esm" ? { [REFLECT]: "#reflect-metadata" } : {},
    // jest's CommonJS sandbox has no import().
    dynamicImportInCjs: false,
  });
  cpSync(COMPILED, dir, { recursive: true, filter: (file) => !file.endsWith(".js") });
}

const hash = hashOfInputs();
const fresh = existsSync("dist") && existsSync(STAMP) && readFileSync(STAMP, "utf8") === hash;
if (!(fresh && process.argv.includes("--if-stale"))) {
  for (const path of ["dist", COMPILED, STAMP]) rmSync(path, { recursive: true, force: true });
  compile();
  await bundle("esm", [...Object.values(entries), COMMAND]);
  await bundle("cjs", Object.values(entries));
  writeFileSync("dist/cjs/package.json", '{ "type": "commonjs", "sideEffects": false }\n');
  writeFileSync("dist/esm/reflect-metadata.cjs", `require("${REFLECT}");\n`);
  chmodSync(`dist/esm/${COMMAND}.js`, 0o755);
  writeFileSync(STAMP, hash);
}
