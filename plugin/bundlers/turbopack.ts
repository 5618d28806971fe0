import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, normalize, resolve, sep } from "node:path";
import { canonicalPath, foldersFrom } from "../../schema-gen/project/paths.js";
import type { WatchedPaths } from "./watched-paths.js";

/** The loader's options under Turbopack. */
export interface TurbopackOptions {
  /** The root that the Next.js configuration sets, if it sets one. */
  readonly root: string | null;
}

/** An environment variable that has a new value in each run of Next.js. */
export const RUN_VARIABLE = "TOOLCRIB_NEXT_RUN";

const LOCK_FILES = ["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"];

/** The paths that Turbopack can watch. It fails on a dependency outside its root. */
export function withinRoot(paths: WatchedPaths, { root }: TurbopackOptions, project: string): WatchedPaths {
  const prefix = join(root === null ? inferredRoot(project) : resolve(project, root), sep);
  const isInside = (path: string): boolean => path.startsWith(prefix);
  // A folder that Turbopack also watches through a link no longer reports changes under its real path.
  const files = [...new Set(paths.files.map((path) => normalize(canonicalPath(path))))];
  // Turbopack treats each variable that a loader reads as a dependency. So this result is not kept for the next run.
  if (!files.every(isInside)) Reflect.get(process.env, RUN_VARIABLE);
  return {
    files: files.filter(isInside),
    missing: paths.missing.filter(isInside),
    folders: paths.folders.filter(isInside),
  };
}

/** Next.js takes the topmost folder with a lock file, within the git repository. The nearest one is never above that. */
function inferredRoot(project: string): string {
  for (const folder of foldersFrom(project)) {
    if (folder === homedir()) break;
    if (LOCK_FILES.some((name) => existsSync(join(folder, name)))) return folder;
    if (existsSync(join(folder, ".git"))) break;
  }
  return project;
}
