import { readFileSync } from "node:fs";

/** A class that a module exports. */
export type Class = new () => unknown;

/** Whether the class exported under `name` cannot be made by a bare `new`. */
export type NeedsArguments = (name: string, exported: Class) => Promise<boolean>;

function declaresParameters(exported: Class): boolean {
  if (exported.length > 0) return true;
  const parent: unknown = Object.getPrototypeOf(exported);
  if (parent === Function.prototype) return false;
  const source = Function.prototype.toString.call(exported);
  const forwards = !/\bconstructor\s*\(/.test(source) || /\bsuper\(\s*\.\.\./.test(source);
  return forwards && declaresParameters(parent as Class);
}

/** Whether the text of `file` shows that types could add nothing, which spares compiling it a second time. */
function isPlainClassOf(file: string, exported: Class): boolean {
  const text = readFileSync(file, "utf8");
  const declared = Array.from(text.matchAll(/^export (?:default )?class (\w+) \{/gm), ([, name]) => name);
  return declared.includes(exported.name) && !/\b(abstract|constructor)\b/.test(text);
}

/** The test for the module `file`. Only its types can tell an optional parameter from a required one. */
export function needsArguments(file: string, typescript: boolean): NeedsArguments {
  let byTypes: ReadonlyMap<string, boolean> | undefined;
  return async (name, exported) => {
    if (typescript && !isPlainClassOf(file, exported)) {
      const { classesNeedingArguments } = await import("../../schema-gen/exported-classes.js");
      byTypes ??= classesNeedingArguments(file);
    }
    return byTypes?.get(name) ?? declaresParameters(exported);
  };
}
