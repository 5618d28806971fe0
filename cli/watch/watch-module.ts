import { realpathSync } from "node:fs";
import { ConfigFinder } from "../../schema-gen/project/config-finder.js";
import { FileCache } from "../../schema-gen/project/file-cache.js";
import { canonicalPath, isInstalled } from "../../schema-gen/project/paths.js";
import { Project } from "../../schema-gen/project/project.js";
import { watch } from "../../schema-gen/watch.js";

/**
 * Calls `onEdit` when a module, a file that it imports or its tsconfig changes, also if it imports only types from
 * that file. Other files do not count, since a tool may write them.
 */
export function watchModule(path: string, onEdit: () => void): void {
  const file = canonicalPath(realpathSync(path));
  const cache = new FileCache();
  let project: Project | undefined;

  /** Reads the files through `cache`, which then knows them. */
  function scan(): void {
    project = new Project(new ConfigFinder(cache, process.cwd()).owning(file), cache, new WeakMap());
    const declarations = [...project.config.files].filter((one) => /\.d\.[cm]?ts$/.test(one));
    for (const one of project.graph.closure([file, ...declarations])) {
      cache.read(one);
      // The compiler follows declarations, and Node runs the script beside them.
      cache.read(one.replace(/\.d\.([cm]?)ts$/, ".$1js"));
    }
  }

  let isFirst = true;
  function attempt(): boolean {
    const isEdited = cache.refresh().length > 0 || project?.hasNewlyResolvedImport() === true;
    try {
      if (isEdited || isFirst) scan();
    } catch {
      // A broken tsconfig has been read by now, and the reload reports it.
    }
    isFirst = false;
    return isEdited;
  }
  function inputs(): { paths: string[]; folders: [] } {
    const read = cache.paths().filter((one) => !isInstalled(one) && cache.read(one));
    return { paths: [file, ...read, ...(project?.missingPaths() ?? [])], folders: [] };
  }
  cache.read(file);
  watch({ attempt, inputs }, (isEdited) => isEdited && onEdit());
}
