// The large parts of parsing that valid calls to generated tools never need. Each is imported on its first use.
import type { repairInput } from "./repair/repair-input.js";
import type * as compiler from "./validate/compiler.js";

/** The parts that have been loaded. */
export const loaded: { compiler?: typeof compiler; repairInput?: typeof repairInput } = {};

const IMPORTS = {
  compiler: () => import("./validate/compiler.js").then((compiler) => ({ compiler })),
  repairInput: () => import("./repair/repair-input.js").then(({ repairInput }) => ({ repairInput })),
};

let pending: Promise<unknown> | undefined;

/** Loads a part, after any that is under way. Rejects if its import does. */
export function load(part: keyof typeof loaded): Promise<unknown> {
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
