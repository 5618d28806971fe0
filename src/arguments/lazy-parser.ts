import { ArgumentParser } from "./argument-parser.js";
import { loadCompiler, loadedCompiler, pendingLoad } from "./load-compiler.js";
import type { ArgumentSchema } from "./parsed-arguments.js";

/** Gives the parser of one schema. It throws or rejects if the schema is broken. */
export type LazyParser = () => ArgumentParser | Promise<ArgumentParser>;

/** Builds a schema's parser on first use, so that a tool that is never called costs nothing. */
export function lazyParser(schema: ArgumentSchema): LazyParser {
  let parser: ArgumentParser | undefined;
  const build = (): ArgumentParser => (parser ??= new ArgumentParser(schema, loadedCompiler()));
  return () => {
    const loading = schema.validate ? pendingLoad()?.catch(() => {}) : loadCompiler()?.then(() => {});
    return loading ? loading.then(build) : build();
  };
}
