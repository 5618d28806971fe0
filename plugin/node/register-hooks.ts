import Module, { register } from "node:module";
import { pathToFileURL } from "node:url";
import { builtFile } from "../own-package.js";
import { registerInBun, type BunRuntime } from "./bun-hook.js";
import { synchronousHooks } from "./hooks.js";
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
  // Node 26 deprecates `register`. Node 20 has nothing else.
  if (Number.parseInt(process.versions.node) < 26)
    register(pathToFileURL(builtFile("esm/plugin/node/hooks.js")));
  else (Module as unknown as { registerHooks(hooks: object): void }).registerHooks(synchronousHooks);
}
