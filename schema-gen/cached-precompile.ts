import { cached } from "../src/json/cached.js";
import type { Precompile } from "./emit/module-code.js";
import { precompile } from "./precompile.js";

/** `precompile` with a cache. It is the slowest stage, and most edits leave most schemas as they were. */
export function cachedPrecompile(): Precompile {
  const results = new Map<string, ReturnType<Precompile>>();
  return (schemas) => cached(results, JSON.stringify(schemas), () => precompile(schemas));
}
