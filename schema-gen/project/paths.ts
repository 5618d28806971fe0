import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";

/** The one spelling of a path: absolute, with links followed, and with forward slashes as the compiler has them. */
export function canonicalPath(path: string): string {
  return followLinks(resolve(path)).replaceAll(sep, "/");
}

function followLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(followLinks(dirname(path)), basename(path));
  }
}

/** Whether `path` is TypeScript that can hold code, as a declaration file cannot. */
export function isSourcePath(path: string): boolean {
  return /\.(?:[cm]?ts|tsx)$/.test(path) && !/\.d\.(?:[cm]?ts|[^./]+\.ts)$/.test(path);
}

/** Whether `path` belongs to an installed package. */
export function isInstalled(path: string): boolean {
  return path.includes("/node_modules/");
}

/** `folder`, then each folder above it. */
export function foldersFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersFrom(dirname(folder))];
}

/** Whether the package that `file` is in names toolcrib in its package.json. */
export function inToolcribUser(file: string, readFile: (path: string) => string | undefined): boolean {
  for (const folder of foldersFrom(dirname(file))) {
    const manifest = readFile(join(folder, "package.json"));
    // One without a name only sets the module type.
    if (manifest?.includes('"name"')) return manifest.includes('"toolcrib"');
  }
  return false;
}

/** Where the schemas of a source file go. */
export function generatedPathOf(source: string): string {
  return source.replace(/\.([cm]?ts)x?$/, ".tools.$1");
}

/** The source files that a generated file may belong to. There are none if no generated file has such a name. */
export function sourcePathsOf(generated: string): string[] {
  const source = generated.replace(/\.tools(\.[cm]?ts)$/, "$1");
  if (source === generated) return [];
  return source.endsWith(".ts") ? [source, `${source}x`] : [source];
}
