import type { Entry } from "../entry.js";

/** Names that mean something of their own on a module object. */
const SPECIAL_EXPORTS = ["default", "then", "__esModule", "__proto__"];

/** The globals that the code of a validator may use. */
export const VALIDATOR_GLOBALS =
  `Array BigInt Boolean Date Error Function JSON Map Math Number Object Promise Reflect
  RegExp Set String Symbol WeakMap WeakSet isFinite isNaN parseFloat parseInt`.split(/\s+/);

const RESERVED = new Set([
  ...VALIDATOR_GLOBALS,
  ...`arguments await break case catch class const continue debugger delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public
  return static super switch this throw true try typeof var void while with yield
  exports module require __dirname __filename globalThis undefined NaN Infinity runtime`.split(/\s+/),
]);

/**
 * The name under which each entry is exported. Entries of the same name are numbered in source order, except that
 * equal schemas of a function or a type share one export.
 */
export function exportNames(entries: readonly Entry[]): string[] {
  const wished = entries.map(({ name }) =>
    name.replace(/[^\p{ID_Continue}$]/gu, "_").replace(/^(?=[^\p{ID_Start}$_]|$)/u, "_"),
  );
  const given = new Set(SPECIAL_EXPORTS);
  const shared = new Map<string, string>();
  return entries.map((entry, index) => {
    const wish = wished[index] ?? "";
    const content =
      entry.kind === "toolbox" ? String(index) : JSON.stringify([wish, entry.schemas, entry.signatures]);
    let name = shared.get(content);
    if (name !== undefined) return name;
    name = wish;
    for (let n = 2; given.has(name) || (name !== wish && wished.includes(name)); n++) name = `${wish}_${n}`;
    given.add(name);
    shared.set(content, name);
    return name;
  });
}

/** The variable that holds an export: its own name, unless that is a keyword or would hide what validators use. */
export function localName(name: string, exported: readonly string[]): string {
  if (!RESERVED.has(name)) return name;
  let local = `${name}$`;
  while (exported.includes(local)) local += "$";
  return local;
}
