import { afterAll } from "@jest/globals";
import { transformSync } from "esbuild";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import type { GenerateOptions } from "toolcrib/schema-gen";

export const CHECKOUT = process.cwd();

/** The generator only reads and writes files, so a worker's test files share one copy. */
const generate = (options: GenerateOptions) =>
  globalThis.loadOutside(join(CHECKOUT, "dist/esm/schema-gen/index.js")).generate(options);

/** Its threads repeat each other's work, and the other cores are busy with tests. */
export const NATIVE_TSC = [join(CHECKOUT, "node_modules/typescript-7/bin/tsc"), "--singleThreaded"];

// The small library keeps each run short.
export const OPTIONS = { module: "nodenext", target: "es2022", lib: ["es2022"], types: [], strict: true };

export const tsconfig = (options = {}, rest = {}) =>
  JSON.stringify({ compilerOptions: { ...OPTIONS, ...options }, ...rest });

/** For tests of a process, where the types are simple. Each start reads the library again. */
export const leanTsconfig = (options = {}, rest = {}) => tsconfig({ lib: ["es5"], ...options }, rest);

/** A source file with one toolbox. */
export const box = (
  name = "Weather",
  members = "/** Forecast. */ @tool forecast(city: string) { return city; }",
) => `import { toolbox, tool } from "toolcrib";\n\n@toolbox\nexport class ${name} {\n  ${members}\n}\n`;

const roots: string[] = [];
afterAll(() => roots.forEach((root) => fs.rmSync(root, { recursive: true, force: true })));

/** With KEEP_FIXTURES set to a folder, each project that was generated is copied there for the toolchain tests. */
function keepCopy(root: string) {
  if (!process.env.KEEP_FIXTURES) return;
  const copy = fs.mkdtempSync(join(process.env.KEEP_FIXTURES, "project-"));
  fs.cpSync(root, copy, { recursive: true, verbatimSymlinks: true });
}

/** A project in a temporary folder, with the built package installed. A file given as `null` is left out. */
export function scratchProject(files: Record<string, string | Buffer | null>) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "toolcrib-")));
  roots.push(root);
  fs.mkdirSync(join(root, "node_modules"));
  fs.symlinkSync(CHECKOUT, join(root, "node_modules/toolcrib"), "junction");

  const path = (name: string) => join(root, name);
  const project = {
    root,
    path,
    has: (name: string) => fs.existsSync(path(name)),
    read: (name: string) => fs.readFileSync(path(name), "utf8"),
    remove: (name: string) => fs.rmSync(path(name), { recursive: true }),
    write(name: string, text: string | Buffer) {
      fs.mkdirSync(dirname(path(name)), { recursive: true });
      fs.writeFileSync(path(name), text);
    },
    edit(name: string, from: string | RegExp, to: string) {
      const text = project.read(name);
      if (text.replace(from, to) === text) throw new Error(`${name} has no ${from}`);
      project.write(name, text.replace(from, to));
    },
    move(from: string, to: string) {
      project.write(to, project.read(from));
      project.remove(from);
    },
    /** Every file's text, by its path. */
    snapshot(folder = ""): Record<string, string> {
      const entries = fs.readdirSync(path(folder), { withFileTypes: true });
      return Object.fromEntries(
        entries.flatMap((entry) => {
          const name = join(folder, entry.name);
          if (entry.name === "node_modules") return [];
          return entry.isDirectory() ? Object.entries(project.snapshot(name)) : [[name, project.read(name)]];
        }),
      );
    },
    async generate(options: GenerateOptions = {}) {
      const result = await generate({ cwd: root, ...options });
      if (Object.keys(options).every((key) => key === "precompile")) keepCopy(root);
      const short = (paths: readonly string[]) => paths.map((file) => relative(root, file));
      const { written, linked, removed, warnings } = result;
      const lists = { written: short(written), linked: short(linked), removed: short(removed) };
      return { ...result, ...lists, warnings: warnings.map(describe) };
    },
    /** The errors of a run that must fail, and must leave every file as it was. */
    async errors(options: GenerateOptions = {}): Promise<string[]> {
      const before = JSON.stringify(project.snapshot());
      const error = await generate({ cwd: root, ...options }).then(
        () => Promise.reject(new Error("generate succeeded")),
        (reason) => (reason.name === "GenerateError" ? reason : Promise.reject(reason)),
      );
      if (JSON.stringify(project.snapshot()) !== before) throw new Error("a failed run changed a file");
      return error.diagnostics.filter(({ severity }) => severity === "error").map(describe);
    },
    /** The exports of a generated file, without its validators. */
    schemas(name: string) {
      const text = project
        .read(name)
        .split("\n// Validators")[0]
        .replace(/validate: [\w$]+\(\),?/g, "");
      const module = { exports: {} as Record<string, ReturnType<typeof JSON.parse>> };
      const { code } = transformSync(text, { loader: "ts", format: "cjs" });
      new Function("module", "require", code)(module, () => ({}));
      // An export that needs classes of its source is a function of them.
      const linked = (value) => (typeof value === "function" ? value(() => ({})) : value);
      return Object.fromEntries(Object.entries(module.exports).map(([key, value]) => [key, linked(value)]));
    },
    /** Runs a module with tsx, and gives what it printed as JSON. */
    run(name: string) {
      const tsx = pathToFileURL(join(CHECKOUT, "node_modules/tsx/dist/loader.mjs")).href;
      return JSON.parse(
        execFileSync(process.execPath, ["--import", tsx, name], { cwd: root, encoding: "utf8" }),
      );
    },
    /** What the compiler says of the project: the native one, which is the fastest, unless TSC names another. */
    compile(...flags: string[]): string {
      const tsc = process.env.TSC ? [process.env.TSC] : NATIVE_TSC;
      try {
        return execFileSync(process.execPath, [...tsc, "--skipLibCheck", ...flags], {
          cwd: root,
          encoding: "utf8",
        });
      } catch (error) {
        return error.stdout;
      }
    },
  };

  function describe({
    file,
    line,
    message,
    remedy,
  }: {
    file?: string;
    line?: number;
    message: string;
    remedy: string;
  }) {
    return `${[file && relative(root, file), line].filter(Boolean).join(":")} ${message} ${remedy}`;
  }

  const all = { "package.json": '{ "type": "module" }', "tsconfig.json": tsconfig(), ...files };
  for (const [name, text] of Object.entries(all)) if (text !== null) project.write(name, text);
  return project;
}
