import type { GeneratedTool } from "../src/arguments/generated-format.js";
import { staleSchemas } from "./not-ready.js";
import { parameterNames } from "./parameter-names.js";

/** A shorter name may be a minifier's. */
const SHORTEST_REAL_NAME = 3;
/** What compilers call the parameters that they add: `_x`, `_0`, `args_1`. */
const SYNTHETIC = /^_|_\d+$/;
/** What compilers append to a name that shadows another: `name2`, `name_1`, `name$1`. */
const SUFFIX = /^(?:[_$]?\d+)*$/;

/**
 * Throws if the source of `fn` shows that a parameter has moved or was renamed, which the compiler cannot see.
 * `isOriginal` says that `fn` is the function that the user wrote. A wrapper or an override has names of its own.
 */
export function checkParameters(tool: GeneratedTool, fn: unknown, isOriginal: boolean, owner: string): void {
  const { bindings, minifyProbe } = tool;
  if (bindings.length === 0 || (minifyProbe && !String(minifyProbe).includes("unminified"))) return;
  const isExact = isOriginal && minifyProbe !== undefined;
  parameterNames(fn).forEach((actual, position) => {
    if (actual === undefined || (!isExact && actual.length < SHORTEST_REAL_NAME)) return;
    const { name, from = "" } = bindings[position] ?? {};
    if (name !== undefined && actual.startsWith(name) && SUFFIX.test(actual.slice(name.length))) {
      if (isExact || actual === name) return;
    }
    if (bindings.some((binding) => binding.name === actual)) {
      throw staleSchemas(owner, `parameter \`${actual}\` of tool \`${tool.name}\` has moved`);
    }
    const nameMatters = name !== undefined && ["property", "rest", "injected"].includes(from);
    if (isExact && nameMatters && !SYNTHETIC.test(actual)) {
      throw staleSchemas(owner, `parameter \`${name}\` of tool \`${tool.name}\` is now \`${actual}\``);
    }
  });
}
