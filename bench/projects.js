// Writes a contender's tools as a project under build/, and builds it as its users would.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CONTENDERS } from "./contenders.js";
import { toolFiles } from "./workload.js";

export const BENCH = import.meta.dirname;
export const TOOLCRIB = join(BENCH, "../dist/esm/cli/main.js");
export const TSPC = join(BENCH, "node_modules/ts-patch/bin/tspc.js");
export const TSC = join(BENCH, "node_modules/typescript/bin/tsc");

export function node(args, cwd = BENCH, env = {}) {
  try {
    return execFileSync(process.execPath, args, {
      cwd,
      env: { ...process.env, ...env },
      encoding: "utf8",
      stdio: "pipe",
    });
  } catch (error) {
    throw new Error(`node ${args.join(" ")} failed in ${cwd}:\n${error.stdout}${error.stderr}`, {
      cause: error,
    });
  }
}

/** A fresh folder that holds these files, and a tsconfig.json. */
export function writeProject(name, files, plugins = []) {
  const dir = join(BENCH, "build", name.replaceAll(" ", "-"));
  rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir, { recursive: true });
  const compilerOptions = {
    target: "es2022",
    module: "nodenext",
    strict: true,
    skipLibCheck: true,
    types: [],
    plugins,
  };
  for (const [file, text] of Object.entries({
    ...files,
    "tsconfig.json": JSON.stringify({ compilerOptions }),
  })) {
    writeFileSync(join(dir, file), text);
  }
  return dir;
}

export const TYPIA_PLUGINS = [{ transform: "typia/lib/transform" }];

/** The sources of a contender's project with `count` tools. */
export function sourcesOf(name, count, label = "") {
  const { file, index, typescript } = CONTENDERS[name];
  const extension = typescript ? "ts" : "js";
  const groups = toolFiles(count).map((tools, n) => [`group${n}`, file(tools)]);
  const imports = groups.map(([group]) => `import ${group} from "./${group}.js";\n`).join("");
  const all = [
    ...groups,
    ["index", `${imports}const groups = [${groups.map(([group]) => group)}];\n${index}`],
  ];
  const files = Object.fromEntries(all.map(([base, text]) => [`${base}.${extension}`, text]));
  return writeProject(`${name}-${count}${label}`, files, name === "typia" ? TYPIA_PLUGINS : []);
}

const built = new Map();

/** The path of the built `index.js`. */
export function entryOf(name, count) {
  const key = `${name} ${count}`;
  if (!built.has(key)) {
    const dir = sourcesOf(name, count);
    if (name === "toolcrib") node([TOOLCRIB, "generate"], dir);
    if (CONTENDERS[name].typescript) node([name === "typia" ? TSPC : TSC], dir);
    built.set(key, join(dir, "index.js"));
  }
  return built.get(key);
}
