import type { compile } from "./validate/compile.js";

let compiler: typeof compile | undefined;
let loading: Promise<void> | undefined;

/** Imports ajv's compiler, which tools with a generated validator never need. */
export function loadCompiler(): Promise<void> | undefined {
  if (compiler) return undefined;
  return (loading ??= import("./validate/compile.js")
    .then((module) => void (compiler = module.compile))
    .finally(() => (loading = undefined)));
}

/** The import that is under way, if any. Every call waits for it, so that a later call cannot overtake an earlier one. */
export function pendingLoad(): Promise<void> | undefined {
  return loading;
}

/** The compiler, once `loadCompiler` has resolved. */
export function loadedCompiler(): typeof compile | undefined {
  return compiler;
}
