import { posix } from "node:path";
import { Declarations } from "./declarations.js";
import { TYPES_FILE_MARK } from "./types-file.js";
import type { TypedSource } from "./typed-source.js";

/** The part of the generated file of the module at `path` that types its tools for callers. */
export function generatedDeclarations(path: string, sources: readonly TypedSource[]): string {
  const declarations = new Declarations();
  for (const source of sources) {
    if (source.entry.kind === "function") declarations.addFunction(source);
    else declarations.augmentClass(source, specifierOf(path, path));
  }
  return declarations.toString();
}

/** The text of the types file at `file`, for the sources of each module. */
export function typesFileText(file: string, modules: ReadonlyMap<string, readonly TypedSource[]>): string {
  const declarations = new Declarations();
  for (const [path, sources] of modules) {
    const specifier = specifierOf(path, file);
    for (const source of sources) {
      if (source.entry.kind === "function")
        declarations.registerFunction(source, `${specifier} ${source.name}`);
      else declarations.augmentClass(source, specifier);
    }
  }
  const lines = [
    `${TYPES_FILE_MARK} Do not edit: change the source, and run \`toolcrib types\`.`,
    "/* eslint-disable */",
    "// @ts-nocheck",
    'import type * as runtime from "toolcrib/runtime";',
    "",
    declarations.toString(),
  ];
  return `${lines.join("\n").trimEnd()}\n`;
}

/** Every kind of module resolution finds a source by the name of its JavaScript. */
function specifierOf(path: string, from: string): string {
  const relative = posix.relative(posix.dirname(from), path).replace(/\.([cm]?)[jt]sx?$/, ".$1js");
  return relative.startsWith("../") ? relative : `./${relative}`;
}
