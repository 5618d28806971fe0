import { existsSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { relative } from "node:path";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { isObject } from "../../src/json/json.js";
import { isToolSource } from "../../src/toolbox/to-tool-box.js";
import type { ToolBox } from "../../src/toolbox/tool-box.js";
import { isMissingPeer } from "../../src/mcp/missing-peer.js";
import { CommandError } from "../command.js";
import { note } from "../terminal.js";
import { needsArguments } from "./needs-arguments.js";
import { toolsOf, type Exports } from "./tools-of.js";
import { typescriptLoader } from "./typescript-loader.js";

/** The flags of every command that loads a module. */
export const loadFlags = { "no-generate": { type: "boolean" } } as const;

/** What `--help` says about the module. */
export const MODULE_HELP = `<module> is a TypeScript or JavaScript file. Its default export supplies the tools; without
one, its exported toolboxes do, if they need no constructor arguments. Stale schemas are
generated again first.`;

async function refreshSchemas(file: string, check: boolean): Promise<void> {
  const { generateForModule } = await import("../../schema-gen/generate.js");
  try {
    const { written, linked, removed } = await generateForModule(file, { check });
    for (const [verb, files] of Object.entries({ Wrote: written, Linked: linked, Removed: removed })) {
      for (const changed of files) note(`${verb} ${relative(".", changed)}`);
    }
  } catch (error) {
    if ((error as Error).name !== "GenerateError") throw error;
    throw new CommandError(`The schemas are not ready.\n${(error as Error).message}`);
  }
}

async function importExports(file: string): Promise<Exports> {
  const namespace = (await import(pathToFileURL(file).href)) as Exports;
  const first = namespace.default;
  if (!isObject(first)) return namespace;
  // Node presents all of `module.exports` as the default export, be it one value or a set of names.
  const commonJs = file in createRequire(file).cache;
  const named = commonJs && Object.getPrototypeOf(first) === Object.prototype && !isToolSource(first);
  return first.__esModule || named ? first : namespace;
}

/** What the user's code threw, with the place in that code instead of a whole stack. */
function describe(error: unknown): string {
  if (!isObject(error) || typeof error.message !== "string") return inspect(error);
  if (isMissingPeer(error) || error.kind === "definitions-not-ready") return error.message;
  const place = String(error.stack)
    .split("\n")
    .map((line) => /^\s+at (?:.*\()?(.+:\d+:\d+)\)?$/.exec(line)?.[1])
    .find((at) => at && !/node:|node_modules|[\\/]dist[\\/](esm|cjs)[\\/]/.test(at));
  return place ? `${error.message}\n  Thrown from ${place}` : error.message;
}

/** The tools of the module at `path`, on schemas that match its source. */
export async function loadTools(path: string, flags: { "no-generate"?: boolean }): Promise<ToolBox> {
  if (!existsSync(path)) throw new CommandError(`There is no file ${path}.`);
  if (!statSync(path).isFile() || !/\.([cm]?[jt]s|tsx)$/.test(path)) {
    throw new CommandError(`${path} is not a module. Name a TypeScript or JavaScript file.`);
  }
  const file = realpathSync(path);
  const typescript = /\.[cm]?tsx?$/.test(file);
  if (typescript) {
    // tsx is found first, so that nothing is written in vain, and switched on last, since it slows every import.
    const register = typescriptLoader(file);
    await refreshSchemas(file, flags["no-generate"] ?? false);
    await register();
  }
  try {
    const box = await toolsOf(await importExports(file), needsArguments(file, typescript));
    box.definitions();
    return box;
  } catch (error) {
    throw new CommandError(`Could not load ${path}: ${describe(error)}`);
  }
}
