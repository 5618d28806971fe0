// @ts-check
// Builds dist/. The native TypeScript compiler writes JavaScript and declarations, and rolldown bundles each entry
// point as ESM and as CommonJS. With --if-stale, it does nothing when no input has changed.
// It is JavaScript so that npm can run it as `prepare`, without a loader.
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
import { dirname, isAbsolute, join, resolve } from "node:path";

/** @type {{ include: string[], compilerOptions: { paths: Record<string, [string]> } }} */
const tsconfig = JSON.parse(readFileSync("tsconfig.json", "utf8"));
/** @type {{ bin: { toolcrib: string }, exports: Record<string, unknown> }} */
const manifest = JSON.parse(readFileSync("package.json", "utf8"));

const COMPILED = "build/main";
const STAMP = "build/stamp";

/** Dependencies that are ESM only. jest's CommonJS sandbox cannot load them, so they are copied into dist/cjs. */
const COPIED_INTO_CJS = ["@exodus/bytes"];

/** Modules that are not exported, but need a fixed place in dist/ because the plugin loads them by path. */
const LOADED_BY_PATH = ["plugin/compiler", "plugin/webpack-loader", "plugin/node/hooks"].filter((file) =>
  existsSync(`${file}.ts`),
);

/**
 * The main entry's chunks, which are few because Node takes about a millisecond for each file. Each holds these modules,
 * and what they import that no earlier one holds. Only `decorators` has a side effect. `schemaOf` imports `repair`,
 * which other tools load on demand, so if it shared their chunk, a bundler would load that at the start.
 */
const CHUNKS = {
  core: ["define-tool", "filtered", "prefixed", "to-tool-box", "wrapped"].map(
    (name) => `src/toolbox/${name}`,
  ),
  agent: ["src/agent/index", "src/display/index"],
  decorators: [
    ...["function-tool", "prompt", "resource", "tool", "toolbox"].map((name) => `decorators/${name}`),
    "src/caller/create-caller",
    "src/caller/with-rules",
  ],
  repair: ["src/arguments/repair/repair-input"],
  "schema-of": ["decorators/schema-of", "index"],
};

/** Each entry point and its file, without the extension: "toolcrib/web" is "toolboxes/web/index". */
const entries = new Map(
  Object.entries(tsconfig.compilerOptions.paths).map(([name, [file]]) => [
    name,
    file.replace(/^\.\/|\.ts$/g, ""),
  ]),
);

/** @type {(path: string) => string[]} */
function filesUnder(path) {
  if (!existsSync(path)) return [];
  return statSync(path).isFile() ? [path] : readdirSync(path).flatMap((name) => filesUnder(join(path, name)));
}

function hashOfInputs() {
  const inputs = [
    ...tsconfig.include,
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    "scripts/build.js",
  ];
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesUnder)) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

/** rolldown could strip the types itself, but it does not transform standard decorators. */
function compile() {
  const flags = ["-p", ".", "--noEmit", "false", "--declaration", "--noCheck", "--outDir", COMPILED];
  execFileSync(process.execPath, ["node_modules/typescript-7/bin/tsc", ...flags], { stdio: "inherit" });
  // Hides the package's own `sideEffects: false` from rolldown, which would drop a bare `import "./x.js"`.
  writeFileSync(join(COMPILED, "package.json"), '{ "type": "module" }\n');
}

/**
 * @param {"esm" | "cjs"} format
 * @param {string[]} files
 */
async function bundle(format, files) {
  const { build } = await import("rolldown");
  const dir = `dist/${format}`;
  const compiled = (/** @type {string} */ file) => resolve(COMPILED, `${file}.js`);
  const copied = format === "cjs" ? COPIED_INTO_CJS : [];
  const isBundled = (/** @type {string} */ id) =>
    id.startsWith(".") ||
    isAbsolute(id) ||
    entries.has(id) ||
    copied.some((name) => `${id}/`.startsWith(`${name}/`));

  await build({
    input: Object.fromEntries(files.map((file) => [file, compiled(file)])),
    platform: format === "cjs" ? "node" : "neutral",
    tsconfig: false,
    external: (id) => !isBundled(id),
    preserveEntrySignatures: "strict",
    plugins: [
      {
        name: "own-entry-points",
        resolveId: {
          filter: { id: /^toolcrib(\/|$)/ },
          handler: (id) => (entries.has(id) ? compiled(String(entries.get(id))) : null),
        },
      },
    ],
    onLog(level, log, report) {
      // The compiler's decorator helpers read a top-level `this`, and work without one.
      if (log.code !== "THIS_IS_UNDEFINED") report(log.code === "UNRESOLVED_IMPORT" ? "error" : level, log);
    },
    output: {
      dir,
      format,
      chunkFileNames: "chunks/[name].js",
      codeSplitting: {
        groups: Object.entries(CHUNKS).map(([name, roots]) => ({
          name,
          test: (id) => roots.map(compiled).includes(id),
        })),
      },
      exports: "named",
      minifyInternalExports: false,
      strict: format === "cjs",
      // The declarations have the doc comments.
      comments: { jsdoc: false },
      // jest's CommonJS sandbox has no import().
      dynamicImportInCjs: false,
    },
  });
  for (const file of declarationsOf(files)) cpSync(join(COMPILED, file), join(dir, file));
}

/** The declaration files of `files`, and those that they import. The rest describe internals, and are not shipped. */
function declarationsOf(/** @type {string[]} */ files) {
  const found = new Set(files.map((file) => join(`${file}.d.ts`)));
  for (const file of found) {
    const imports = readFileSync(join(COMPILED, file), "utf8").matchAll(
      /(?:from |import[ (])"(\.[^"]*)\.js"/g,
    );
    for (const [, path] of imports) {
      const imported = join(dirname(file), `${path}.d.ts`);
      // An import in a doc comment's example names no file of ours.
      if (existsSync(join(COMPILED, imported))) found.add(imported);
    }
  }
  return found;
}

/** The licences of the copied dependencies ask that their text goes with the copy. */
function licencesOfCopies() {
  const sections = COPIED_INTO_CJS.map((name) => {
    const folder = join("node_modules", name);
    const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
    return [`# ${name}`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join("\n\n");
  });
  return sections.join("\n");
}

const hash = hashOfInputs();
const fresh = existsSync("dist") && existsSync(STAMP) && readFileSync(STAMP, "utf8") === hash;
if (!(fresh && process.argv.includes("--if-stale"))) {
  for (const path of ["dist", COMPILED, STAMP]) rmSync(path, { recursive: true, force: true });
  compile();
  const files = [...entries.values()];
  const command = manifest.bin.toolcrib.replace(/^dist\/esm\/|\.js$/g, "");
  const exported = JSON.stringify(manifest.exports);
  const requirable = files.filter((file) => exported.includes(`"./dist/cjs/${file}.js"`));
  await Promise.all([
    bundle("esm", [...files, ...LOADED_BY_PATH, command]),
    bundle("cjs", [...requirable, ...LOADED_BY_PATH]),
  ]);
  writeFileSync("dist/cjs/package.json", '{ "type": "commonjs", "sideEffects": false }\n');
  writeFileSync("dist/cjs/THIRD-PARTY-LICENSES.md", licencesOfCopies());
  chmodSync(manifest.bin.toolcrib, 0o755);
  writeFileSync(STAMP, hash);
}
