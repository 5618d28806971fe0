import { readFileSync } from "node:fs";
import { freshNow } from "../../plugin/cache/freshness.js";
import { ProjectCache } from "../../plugin/cache/project-cache.js";
import { canonicalPath } from "../../schema-gen/project/paths.js";

/** A class that a module exports. */
export type Class = new () => unknown;

/** Whether the class exported under `name` is abstract, or needs constructor arguments. */
export type NeedsArguments = (name: string, exported: Class) => boolean;

function declaresParameters(exported: Class): boolean {
  if (exported.length > 0) return true;
  const parent: unknown = Object.getPrototypeOf(exported);
  if (parent === Function.prototype) return false;
  const source = Function.prototype.toString.call(exported);
  const forwards = !/\bconstructor\s*\(/.test(source) || /\bsuper\(\s*\.\.\./.test(source);
  return forwards && declaresParameters(parent as Class);
}

/** Whether the text of the module shows that the class has no constructor, so that its types are not needed. */
function isPlainClass(text: string, exported: Class): boolean {
  const declared = Array.from(text.matchAll(/^export (?:default )?class (\w+) \{/gm), ([, name]) => name);
  return declared.includes(exported.name) && !/\b(abstract|constructor)\b/.test(text);
}

/** Makes that check for the module `file`. Only types can tell an optional parameter from a required one. */
export function needsArguments(file: string, typescript: boolean): NeedsArguments {
  const bytes = readFileSync(file);
  const freshness = freshNow();
  return (name, exported) => {
    if (!typescript || isPlainClass(bytes.toString(), exported)) return declaresParameters(exported);
    const { value } = ProjectCache.of(file).ask(
      "classesNeedingArguments",
      canonicalPath(file),
      bytes,
      freshness,
    );
    return new Map(value).get(name) ?? declaresParameters(exported);
  };
}
