import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { foldersFrom } from "./paths.js";

/** The path of the tsconfig that a user names by its file or its folder. It may not exist. */
export function configAt(fileOrFolder: string): string {
  const isFolder = statSync(fileOrFolder, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? (configIn(fileOrFolder) ?? join(fileOrFolder, "tsconfig.json")) : fileOrFolder;
}

/** The tsconfig of the package that `folder` is in. One further up would bring in other packages' files. */
export function packageConfig(folder: string): string | undefined {
  for (const above of foldersFrom(folder)) {
    const path = configIn(above);
    if (path || existsSync(join(above, "package.json"))) return path;
  }
  return undefined;
}

/** The tsconfig of `folder` and of each folder above it, the nearest first. */
export function configsAbove(folder: string): string[] {
  return foldersFrom(folder).flatMap((above) => configIn(above) ?? []);
}

function configIn(folder: string): string | undefined {
  return ["tsconfig.json", "jsconfig.json"]
    .map((name) => join(folder, name))
    .find((path) => existsSync(path));
}
