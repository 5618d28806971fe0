import { readdirSync, realpathSync, statSync } from "node:fs";

/** The part of a tsconfig's `include` and `exclude` that can be applied without the compiler. */
export interface SourceFilter {
  readonly extensions: readonly string[];
  /** Absolute paths of excluded folders and files. */
  readonly excluded: readonly string[];
}

/** Every source file below `root`. This is a superset of what the tsconfig's patterns match there. */
export function listSources(root: string, filter?: SourceFilter): string[] {
  const { extensions = [], excluded = [] } = filter ?? {};
  const found: string[] = [];
  const followed = new Set<string>();

  function isNewFolderLink(path: string): boolean {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return false;
    const target = realpathSync.native(path);
    return !followed.has(target) && Boolean(followed.add(target));
  }

  function visit(folder: string): void {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = `${folder}/${entry.name}`;
      // The compiler's wildcards skip these too.
      if (entry.name.startsWith(".") || entry.name === "node_modules" || excluded.includes(path)) continue;
      try {
        if (entry.isDirectory() || (entry.isSymbolicLink() && isNewFolderLink(path))) visit(path);
        else if (extensions.some((extension) => path.endsWith(extension))) found.push(path);
      } catch {
        // The compiler also treats a folder that it cannot read as empty.
      }
    }
  }

  visit(root);
  return found.sort();
}
