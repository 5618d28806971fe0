import { statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { Aliases } from "../linked-file.js";
import { isProjectScript, TYPESCRIPT_FILE } from "../transform.js";
import { compiledModule } from "./loaded-modules.js";

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".json"];

/**
 * The file that TypeScript would find for an import in `parent`: `./a.js` may be `./a.ts`, extensions and `/index`
 * may be left out, and `paths` and `baseUrl` apply. It is `undefined` where Node's own rules decide.
 */
export function resolveSource(specifier: string, parent: string): string | undefined {
  const fromTypeScript = TYPESCRIPT_FILE.test(parent);
  if (!fromTypeScript && !isProjectScript(parent)) return undefined;
  const isPath = /^\.\.?(?:\/|$)/.test(specifier) || isAbsolute(specifier);
  const targets = isPath
    ? [resolve(dirname(parent), specifier)]
    : aliasTargets(specifier, compiledModule(parent)?.aliases);
  const candidates = targets.flatMap((target) => {
    const indexes = EXTENSIONS.map((extension) => join(target, `index${extension}`));
    if (/(?:^|\/)\.{0,2}$/.test(specifier)) return indexes;
    // For TypeScript, a source file wins over the compiled file beside it, which may be stale.
    const named = fromTypeScript ? [...sourcesOf(target), target] : [target, ...sourcesOf(target)];
    return [...named, ...EXTENSIONS.map((extension) => target + extension), ...indexes];
  });
  return candidates.find(isFile);
}

/** The TypeScript file that compiles to the JavaScript file at `path`, if there is one. */
export function existingSourceOf(path: string): string | undefined {
  return sourcesOf(path).find(isFile);
}

function sourcesOf(path: string): string[] {
  if (/\.jsx?$/.test(path)) return [".ts", ".tsx"].map((extension) => path.replace(/\.jsx?$/, extension));
  return /\.[cm]js$/.test(path) ? [path.replace(/js$/, "ts")] : [];
}

function aliasTargets(specifier: string, { paths, baseUrl }: Aliases = { paths: {} }): string[] {
  if (Object.hasOwn(paths, specifier)) return [...(paths[specifier] ?? [])];
  const matches = Object.entries(paths).flatMap(([pattern, targets]) => {
    const [prefix = "", suffix] = pattern.split("*");
    if (suffix === undefined || !specifier.startsWith(prefix) || !specifier.endsWith(suffix)) return [];
    const star = specifier.slice(prefix.length, specifier.length - suffix.length);
    return [{ prefix, targets: targets.map((target) => target.replace("*", () => star)) }];
  });
  const [longest] = matches.sort((a, b) => b.prefix.length - a.prefix.length);
  return longest?.targets ?? (baseUrl === undefined ? [] : [join(baseUrl, specifier)]);
}

function isFile(path: string): boolean {
  // `paths` may point at a declaration file, which describes a module that Node finds by itself.
  if (/\.d\.[cm]?ts$/.test(path)) return false;
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}
