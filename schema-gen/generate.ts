import type { GenerateOptions, GenerateResult } from "./generate-options.js";
import { Runner } from "./run.js";

/**
 * Writes the schemas of a project's toolboxes, as `toolcrib generate` does, and prints nothing.
 * On any error, and with `check` on anything stale, it changes no file and rejects with a `GenerateError`.
 */
export async function generate(options: GenerateOptions = {}): Promise<GenerateResult> {
  return new Runner(options).run();
}

/** Generates for, or checks, a module that is about to be loaded, and the project's files that it imports. */
export async function generateForModule(path: string, { check = false } = {}): Promise<GenerateResult> {
  return new Runner({ files: [path], withImports: true, precompile: "as-before", check }).run();
}
