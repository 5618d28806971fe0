import { register } from "node:module";
import { pathToFileURL } from "node:url";
import { builtFile } from "../own-package.js";
import { registerInBun, type BunRuntime } from "./bun-hook.js";
import { hookRequire } from "./require-hook.js";

/** Marks a thread that has the hooks, whichever build of this package installed them. */
const REGISTERED = Symbol.for("toolcrib.register");

/** Makes `import` and `require` load TypeScript, with the schemas of its tools. */
export function registerHooks(): void {
  const globals = globalThis as { [REGISTERED]?: true; Bun?: BunRuntime };
  if (globals[REGISTERED]) return;
  globals[REGISTERED] = true;
  if (globals.Bun) return registerInBun(globals.Bun);
  process.setSourceMapsEnabled(true);
  hookRequire();
  register(pathToFileURL(builtFile("esm/plugin/node/hooks.js")));
}
