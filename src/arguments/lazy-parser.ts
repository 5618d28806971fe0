import { ArgumentParser } from "./argument-parser.js";
import { load, loaded, pendingImports } from "./on-demand.js";
import type { ArgumentSchema } from "./parsed-arguments.js";

/** Gives the parser of one schema. It throws or rejects if the schema is broken. */
export interface LazyParser {
  (): ArgumentParser | Promise<ArgumentParser>;
  /** What it parses against, where that is known beforehand. */
  readonly schema?: ArgumentSchema;
}

/** Builds a schema's parser on first use, so that a tool that is never called costs nothing. */
export function lazyParser(schema: ArgumentSchema): LazyParser {
  let parser: ArgumentParser | undefined;
  const build = (): ArgumentParser => (parser ??= new ArgumentParser(schema));
  const get: LazyParser = () => {
    // Every call waits for an import that is under way, so that a later call cannot overtake an earlier one.
    const pending = schema.validate || loaded.compiler ? pendingImports() : load("compiler");
    return pending ? pending.then(build) : build();
  };
  return Object.assign(get, { schema });
}
