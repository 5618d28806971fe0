import { existsSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { registerHooks } from "../../plugin/node/register-hooks.js";
import { SCRIPT_FILE, TYPESCRIPT_FILE } from "../../plugin/transform.js";
import { isObject } from "../../src/json/json.js";
import { isToolSource } from "../../src/toolbox/to-tool-box.js";
import type { ToolBox } from "../../src/toolbox/tool-box.js";
import { isMissingPeer } from "../../src/mcp/missing-peer.js";
import { CommandError } from "../command.js";
import { needsArguments } from "./needs-arguments.js";
import { toolsOf, type Exports } from "./tools-of.js";

/** The flags of every command that loads a module. */
export const loadFlags = { "no-generate": { type: "boolean" } } as const;

/** What `--help` says about the module. */
export const MODULE_HELP = `<module> is a TypeScript or JavaScript file. Its default export supplies the tools; without
one, its exported toolboxes do, if they need no constructor arguments. Schemas are made in
memory from the types, so there is no generate step.`;

/** What `--help` says about `loadFlags`. */
export const LOAD_HELP = "  --no-generate        Fail unless the files of `toolcrib generate` are up to date";

/** `--no-generate`: fails unless the generated files of the module, and of what it imports, are up to date. */
async function checkGeneratedFiles(file: string): Promise<void> {
  const { generateForModule } = await import("../../schema-gen/generate.js");
  await generateForModule(file, { check: true });
}

async function importExports(file: string): Promise<Exports> {
  const namespace = (await import(pathToFileURL(file).href)) as Exports;
  const first = namespace.default;
  if (!isObject(first)) return namespace;
  // For CommonJS, the default export is all of `module.exports`, which may be one value or named exports.
  const commonJs = file in createRequire(file).cache;
  const named = commonJs && Object.getPrototypeOf(first) === Object.prototype && !isToolSource(first);
  return first.__esModule || named ? first : namespace;
}

/** The message of what the user's code threw, with its position in that code instead of a whole stack. */
function describe(error: unknown): string {
  if (!isObject(error) || typeof error.message !== "string") return inspect(error);
  if (isMissingPeer(error) || error.kind === "definitions-not-ready") return error.message;
  const place = String(error.stack)
    .split("\n")
    .map((line) => /^\s+at (?:.*\()?(.+:\d+:\d+)\)?$/.exec(line)?.[1])
    .find((at) => at && !/node:|node_modules|[\\/]dist[\\/](esm|cjs)[\\/]/.test(at));
  return place ? `${error.message}\n  Thrown from ${place}` : error.message;
}

/** The tools of the module at `path`, with schemas that match its source. */
export async function loadTools(path: string, flags: { "no-generate"?: boolean }): Promise<ToolBox> {
  if (!existsSync(path)) throw new CommandError(`There is no file ${path}.`);
  if (!statSync(path).isFile() || !SCRIPT_FILE.test(path)) {
    throw new CommandError(`${path} is not a module. Name a TypeScript or JavaScript file.`);
  }
  const file = realpathSync(path);
  const typescript = TYPESCRIPT_FILE.test(file);
  try {
    if (typescript && flags["no-generate"]) await checkGeneratedFiles(file);
    registerHooks();
    const box = await toolsOf(await importExports(file), needsArguments(file, typescript));
    box.definitions();
    return box;
  } catch (error) {
    // An error from the thread of the module hooks keeps its name, but not its class.
    if (isObject(error) && error.name === "GenerateError") {
      throw new CommandError(`The schemas are not ready.\n${String(error.message)}`);
    }
    throw new CommandError(`Could not load ${path}: ${describe(error)}`);
  }
}
