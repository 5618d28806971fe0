import { execFile } from "node:child_process";
import { leanTsconfig, scratchProject } from "../schema-gen/scratch-project.js";

/** A toolbox whose parameter type comes from another module. */
export const refunds = (from = "./refund.js") => `import { tool, toolbox } from "toolcrib";
import type { Refund } from "${from}";

@toolbox
export class Refunds {
  /** Refund an order. */
  @tool
  refund(refund: Refund) {
    return refund;
  }
}
`;

/** The type of that parameter, with one property. */
export const refund = (property: string) => `export interface Refund { ${property}: number }\n`;

/** Prints the properties that the model is told of. */
export const MAIN = `import { toToolBox } from "toolcrib";
import { Refunds } from "./refunds.js";

console.log(Object.keys(toToolBox(new Refunds()).definitions()[0].parameters.properties).join());
`;

/** Preloaded on every thread, it reports a load of the compiler, and each check of the file SHOW_CHECKS_OF. */
const SPY = `const extensions = require("node:module")._extensions;
const load = extensions[".js"];
extensions[".js"] = (module, path) => {
  if (path.endsWith("typescript.js")) require("node:fs").writeSync(2, "[compiler]");
  return load(module, path);
};
const fs = require("node:fs");
const { statSync, readFileSync } = fs;
fs.statSync = (path, ...rest) => {
  if (String(path).endsWith("/" + process.env.SHOW_CHECKS_OF)) fs.writeSync(2, "[checked]");
  return statSync(path, ...rest);
};
fs.readFileSync = (path, ...rest) => {
  if (String(path).endsWith("/lib.es5.d.ts")) fs.writeSync(2, "[types]");
  return readFileSync(path, ...rest);
};
require("node:module").syncBuiltinESMExports();`;

/** A project with that toolbox, which runs through `node --import toolcrib/register`. */
export function hookedProject(files = {}) {
  const project = scratchProject({
    "tsconfig.json": leanTsconfig(),
    "refunds.ts": refunds(),
    "refund.ts": refund("amount"),
    "main.ts": MAIN,
    "spy.cjs": SPY,
    ...files,
  });
  const node = (args: string[], env = {}) =>
    new Promise<{ status: unknown; stdout: string; stderr: string; compiled: boolean; readTypes: boolean }>(
      (resolve) => {
        const options = { cwd: project.root, env: { ...process.env, ...env } };
        execFile(process.execPath, ["--require", "./spy.cjs", ...args], options, (error, stdout, stderr) =>
          resolve({
            status: error?.code ?? 0,
            stdout: stdout.trim(),
            stderr: stderr.replace(/\[(?:compiler|types)\]/g, ""),
            compiled: stderr.includes("[compiler]"),
            readTypes: stderr.includes("[types]"),
          }),
        );
      },
    );
  const start = (file = "main.ts", env = {}) => node(["--import", "toolcrib/register", file], env);
  /** What the program prints, or why it failed. */
  const prints = async (file = "main.ts") => {
    const { status, stdout, stderr } = await start(file);
    return status === 0 ? stdout : stderr;
  };
  return { ...project, node, start, prints };
}
