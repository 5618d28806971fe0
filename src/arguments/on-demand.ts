// The large parts of parsing that valid calls to generated tools never need. Each is imported on its first use.
import type { repairInput } from "./repair/repair-input.js";
import type { openSpelling } from "./repair/rules/open-spelling.js";
import type { compile } from "./validate/compile.js";

/** The parts that have been loaded. */
export const loaded: {
  openSpelling?: typeof openSpelling;
  compile?: typeof compile;
  repairInput?: typeof repairInput;
} = {};

const IMPORTS = {
  // Only a schema that was not generated can be open without saying so.
  compile: async () => ({
    compile: (await import("./validate/compile.js")).compile,
    openSpelling: (await import("./repair/rules/open-spelling.js")).openSpelling,
  }),
  repairInput: () => import("./repair/repair-input.js").then(({ repairInput }) => ({ repairInput })),
};

let pending: Promise<unknown> | undefined;

/** Loads a part, after any that is under way. Rejects if its import does. */
export function load(part: keyof typeof IMPORTS): Promise<unknown> {
  const done = Promise.resolve(pending).then(
    async () => loaded[part] ?? Object.assign(loaded, await IMPORTS[part]()),
  );
  const settled: Promise<unknown> = done
    .catch(() => {})
    .then(() => {
      if (pending === settled) pending = undefined;
    });
  pending = settled;
  return done;
}

/** Settles after the imports that are under way, if any is. It never rejects. */
export function pendingImports(): Promise<unknown> | undefined {
  return pending;
}
