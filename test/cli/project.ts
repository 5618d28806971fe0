import { afterAll } from "@jest/globals";
import { spawn } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

const folders = [];
const children = [];
afterAll(() => {
  for (const child of children) child.kill("SIGKILL");
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

export const manifest = JSON.parse(readFileSync("package.json", "utf8"));

/** A JavaScript module's way to write a tool. */
export const PRELUDE = `
import { defineTool, image, LLMError, ToolBoxSet } from "toolcrib";
const tool = (name, execute, properties = {}, more = {}) => {
  const parameters = { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
  return defineTool({ name, description: "Does " + name + ".", parameters, execute, ...more });
};`;

/** A user's project in a temporary folder. With `bare`, the package is installed without its optional peers. */
export function project(files, { bare = false } = {}) {
  const root = mkdtempSync(join(tmpdir(), "toolcrib cli-"));
  folders.push(root);
  const place = (file) => {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    return join(root, file);
  };
  const write = (file, text) =>
    writeFileSync(place(file), typeof text === "string" ? text : JSON.stringify(text));
  const link = (name, under = ".") =>
    symlinkSync(resolve("node_modules", name), place(`${under}/node_modules/${name}`), "junction");
  for (const entry of Object.entries({ "package.json": { type: "module" }, ...files })) write(...entry);
  if (bare) {
    for (const part of ["dist", "package.json"])
      cpSync(part, place(`node_modules/toolcrib/${part}`), { recursive: true });
    for (const name of Object.keys(manifest.dependencies)) link(name);
  } else {
    symlinkSync(resolve("."), place("node_modules/toolcrib"), "junction");
  }
  const bin = join(root, "node_modules/toolcrib", manifest.bin.toolcrib);

  /** Starts a program with its standard input left open. `shows` waits for a pattern in what it prints. */
  function launch(program, args) {
    const child = spawn(program, args, { cwd: root, env: { ...process.env, NODE_PATH: "" } });
    children.push(child);
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => (printed[name] += text));
    }
    const done = new Promise((resolve) => child.on("close", (status) => resolve({ status, ...printed })));
    const shows = (pattern) =>
      new Promise((resolve, reject) => {
        const look = () => pattern.test(printed.stdout + printed.stderr) && resolve(printed);
        for (const stream of [child.stdout, child.stderr]) stream.on("data", look);
        done.then((end) => reject(new Error(`It ended first: ${JSON.stringify(end)}`)));
        look();
      });
    return { child, done, shows };
  }
  const start = (...args) => launch(process.execPath, [bin, ...args]);
  const read = (file) => readFileSync(join(root, file), "utf8");
  return { root, bin, write, read, link, launch, start, run: (...args) => start(...args).done };
}

/** The names that `toolcrib list` finds in a module, or what it said instead. */
export async function namesIn({ run }, module) {
  const { status, stdout, stderr } = await run("list", module, "--json");
  return status === 0 ? JSON.parse(stdout).tools.map(({ name }) => name) : stderr;
}
