import { ArgumentParser } from "./argument-parser.js";
import type { ArgumentSchema } from "./parsed-arguments.js";
import type { compile } from "./validate/compile.js";

/** Gives the parser of one schema. It throws or rejects if the schema is broken. */
export interface LazyParser {
  (): ArgumentParser | Promise<ArgumentParser>;
  /** What it parses against, where that is known beforehand. */
  readonly schema?: ArgumentSchema;
}

let compiler: typeof compile | undefined;
let loading: Promise<void> | undefined;

/** Imports ajv's compiler, which tools with a generated validator never need. */
function loadCompiler(): Promise<void> | undefined {
  if (compiler) return undefined;
  return (loading ??= import("./validate/compile.js")
    .then((module) => void (compiler = module.compile))
    .finally(() => (loading = undefined)));
}

/** Builds a schema's parser on first use, so that a tool that is never called costs nothing. */
export function lazyParser(schema: ArgumentSchema): LazyParser {
  let parser: ArgumentParser | undefined;
  const build = (): ArgumentParser => (parser ??= new ArgumentParser(schema, compiler));
  const get: LazyParser = () => {
    // Every call waits for an import that is under way, so that a later call cannot overtake an earlier one.
    const pending = schema.validate ? loading?.catch(() => {}) : loadCompiler()?.then(() => {});
    return pending ? pending.then(build) : build();
  };
  return Object.assign(get, { schema });
}
