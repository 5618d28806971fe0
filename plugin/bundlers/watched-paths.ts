import { existsSync } from "node:fs";
import { normalize } from "node:path";
import { isInstalledInput, type Input } from "../cache/input.js";

/** What a loader declares as its dependencies. */
export interface WatchedPaths {
  readonly files: string[];
  readonly missing: string[];
  readonly folders: string[];
}

/**
 * The compiler's inputs as the dependencies of a loader. webpack, Rspack and Turbopack keep a loader's result on
 * disk until one of these changes, so they cover the whole project: any file in it can augment a type.
 * An installed package is represented by its package.json.
 */
export function watchedPaths(inputs: readonly Input[]): WatchedPaths {
  const own = inputs.filter((input) => !isInstalledInput(input));
  const manifests = inputs.filter((input) => isInstalledInput(input) && input.path.endsWith("/package.json"));
  const files = [...own, ...manifests].filter(({ kind, answer }) => kind === "content" && answer !== null);
  const roots = own.filter(({ kind, answer }) => kind === "sources" && answer !== null);
  const unique = (paths: string[]): string[] => [...new Set(paths.map(normalize))];
  return {
    files: unique(files.map(({ path }) => path)),
    missing: unique(
      own.filter(({ kind, answer }) => kind !== "sources" && answer === null).map(({ path }) => path),
    ),
    folders: unique(roots.flatMap(({ path }) => sourceFolders(path, files))),
  };
}

/** Folders are watched recursively, and a package's root also holds its output. There, only source folders count. */
function sourceFolders(root: string, files: readonly Input[]): string[] {
  if (!existsSync(`${root}/package.json`)) return [root];
  return files.flatMap(({ path }) => {
    const folder =
      path.startsWith(`${root}/`) && /^\/(?!\.|node_modules\/)[^/]+(?=\/)/.exec(path.slice(root.length));
    return folder ? [root + folder[0]] : [];
  });
}

/** The project's files that types were taken from, with the configs that led to them. */
export function typeSources(inputs: readonly Input[]): string[] {
  const used = inputs.filter((input) => input.kind === "content" && input.answer !== null && !input.outline);
  return [...new Set(used.filter((input) => !isInstalledInput(input)).map(({ path }) => path))];
}
