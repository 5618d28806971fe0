import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";

/** The canonical form of a path: absolute, with links followed, and with forward slashes as the compiler has them. */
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

/** Whether `path` is TypeScript or JavaScript that can hold code, as a declaration file cannot. */
export function isSourcePath(path: string): boolean {
  return /\.(?:[cm]?[jt]s|[jt]sx)$/.test(path) && !/\.d\.(?:[cm]?ts|[^./]+\.ts)$/.test(path);
}

/** Whether `path` is JavaScript. */
export function isJavaScriptPath(path: string): boolean {
  return /\.(?:[cm]?js|jsx)$/.test(path);
}

/** Whether `path` belongs to an installed package. */
export function isInstalled(path: string): boolean {
  return path.includes("/node_modules/");
}

/** `folder`, then each folder above it. */
export function foldersFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersFrom(dirname(folder))];
}

type ReadFile = (path: string) => string | undefined;

/** The folder of the package that `file` is in. A package.json without a name only sets the module type. */
export function packageFolder(file: string, readFile: ReadFile): string | undefined {
  return foldersFrom(dirname(file)).find((folder) =>
    readFile(join(folder, "package.json"))?.includes('"name"'),
  );
}

/** Whether the package that `file` is in names toolcrib in its package.json. */
export function inToolcribUser(file: string, readFile: ReadFile): boolean {
  const folder = packageFolder(file, readFile);
  return folder !== undefined && readFile(join(folder, "package.json"))?.includes('"toolcrib"') === true;
}

/** Where the schemas of a source file go. */
export function generatedPathOf(source: string): string {
  return source.replace(/\.([cm]?[jt]s)x?$/, ".tools.$1");
}

/** The source files that a generated file may belong to. There are none if no generated file has such a name. */
export function sourcePathsOf(generated: string): string[] {
  const source = generated.replace(/\.tools(\.[cm]?[jt]s)$/, "$1");
  if (source === generated) return [];
  return /\.[jt]s$/.test(source) ? [source, `${source}x`] : [source];
}
