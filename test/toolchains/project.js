// Makes users' projects from the fixtures, with the files and commands that docs/toolchains.md gives.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readPage } from "../../scripts/docs/read-page.js";
import { CHECKOUT } from "./shell.js";

export const WORK = process.env.TOOLCHAINS_WORK;
export const PACKED = join(WORK, "toolcrib.tgz");
export const TOOLS = join(WORK, "shared/node_modules");
export const MANIFEST = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));

const { blocks } = readPage(join(CHECKOUT, "docs/toolchains.md"));

/** The named files and the shell scripts under a heading of docs/toolchains.md. */
export function documented(heading) {
  const own = blocks.filter((block) => block.heading === heading);
  if (own.length === 0) throw new Error(`docs/toolchains.md has no code under "${heading}".`);
  const files = own.filter(({ name }) => name).map(({ name, text }) => [name, text.replace(/.*\n/, "")]);
  const scripts = own.filter(({ language }) => language === "sh").map(({ text }) => text);
  return { files: Object.fromEntries(files), scripts, script: scripts[0] };
}

/** A documented JSON file. Prettier gives it trailing commas. */
export function parseJson(text) {
  return JSON.parse(text.replace(/,(?=\s*[}\]])/g, ""));
}

/** The tsconfig.json under a heading, in a dialect, with more options. */
export function tsconfig(dialect, more = {}, heading = "tsc") {
  const config = parseJson(documented(heading).files["tsconfig.json"]);
  if (dialect === "experimental") config.compilerOptions.experimentalDecorators = true;
  Object.assign(config.compilerOptions, more);
  return config;
}

/** The command of one of the installed compilers: "5.9", "6" or "7". */
export function tsc(version) {
  return `node "${join(TOOLS, version === "6" ? "typescript" : `typescript-${version}`, "bin/tsc")}"`;
}

/** The settings that put a version of Node first on PATH. */
export function onNode(major) {
  return { path: [process.env[`NODE_${major}_BIN`]] };
}

/** Writes files; a value that is not text is written as JSON. */
export function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      typeof content === "string" ? content : JSON.stringify(content, null, 2),
    );
  }
}

/** A new project. It sees the shared install, unless it is `alone`, in which case it must install its own. */
export function project({ fixtures = ["app"], type = "module", files = {}, alone = false }) {
  const parent = join(WORK, alone ? "alone" : "shared/projects");
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, `${fixtures.at(-1) ?? "empty"}-`));
  for (const fixture of fixtures)
    cpSync(join(import.meta.dirname, "fixtures", fixture), folder, { recursive: true });
  write(folder, { "package.json": { private: true, type }, ...files });
  return folder;
}

/** Takes the extensions off a project's relative imports, as most CommonJS and bundled projects write them. */
export function dropExtensions(folder) {
  for (const name of readdirSync(join(folder, "src"))) {
    const file = join(folder, "src", name);
    writeFileSync(file, readFileSync(file, "utf8").replace(/(from "\.[^"]*)\.js"/g, '$1"'));
  }
  return folder;
}

/** The documented .swcrc in a dialect. */
export function swcrc(dialect) {
  const config = parseJson(documented("swc").files[".swcrc"]);
  if (dialect === "experimental") config.jsc.transform = { legacyDecorator: true };
  return config;
}
