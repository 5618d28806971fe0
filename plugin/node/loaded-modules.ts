// A module and all that its import statements reach are one load, for which the file system is checked once.
// Each `import()` and `require()` starts another, and so sees what the program has written since.
import { freshSince, type Freshness } from "../cache/freshness.js";
import { compileOrThrow } from "../compile-or-throw.js";
import type { Aliases } from "../linked-file.js";
import type { Output, OutputFormat } from "../output.js";

interface CompiledModule {
  readonly aliases: Aliases;
  readonly load: Freshness;
  /** The specifiers of its import statements that have not been resolved yet. */
  readonly imports: Set<string>;
}

const compiled = new Map<string, CompiledModule>();
/** The load that each module belongs to, as of when it was last resolved. */
const loads = new Map<string, Freshness>();

/** Compiles a module for this thread. Gives nothing if it can run as it is. */
export function compileModule(
  path: string,
  format: OutputFormat,
  load = loads.get(path) ?? freshSince(),
): Output | undefined {
  const { output, aliases } = compileOrThrow(path, format, load);
  compiled.set(path, { aliases, load, imports: new Set(output?.imports) });
  return output;
}

/** Notes that `specifier` in the module `parent` has resolved to the file at `path`. */
export function noteImport(parent: string | undefined, specifier: string, path: string): void {
  // Node resolves a CommonJS module again, without a parent, when it runs it for an ES module.
  if (parent === undefined) return;
  const importer = compiled.get(parent);
  if (importer?.imports.delete(specifier)) loads.set(path, importer.load);
  else loads.delete(path);
}

/** What this thread knows of a module that it has compiled. */
export function compiledModule(path: string): Pick<CompiledModule, "aliases" | "load"> | undefined {
  return compiled.get(path);
}
