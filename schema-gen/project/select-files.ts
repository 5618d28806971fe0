import { existsSync, readdirSync, statSync } from "node:fs";
import { posix, resolve } from "node:path";
import { isGenerated } from "../emit/header.js";
import { GenerateError } from "../generate-error.js";
import { fallbackConfig, type ConfigFinder } from "./config-finder.js";
import { packageConfig } from "./config-paths.js";
import type { FileCache } from "./file-cache.js";
import { canonicalPath, generatedPathOf, isJavaScriptPath, isSourcePath } from "./paths.js";
import { defaultConfig, type ProjectConfig } from "./project-config.js";
import type { Project } from "./project.js";

const OUTPUT_FOLDER = /\/(?:dist|build|out|coverage)\//;
/** A compiler leaves no `@toolbox`, and writes no JSDoc types. */
const HANDWRITTEN = /@toolbox\b|@(?:param|type|returns?)\s*\{/;

/** Which files a run is asked to cover. */
export interface Selection {
  /** A canonical path. */
  readonly cwd: string;
  readonly project?: string | undefined;
  readonly files?: readonly string[] | undefined;
  /** Also cover what `files` import. */
  readonly withImports?: boolean | undefined;
}

/** The files that a run covers. */
export interface Coverage {
  /** Each file, with the project to read it in. */
  readonly owners: ReadonlyMap<string, Project>;
  /** The folders in which a new file may be covered. */
  readonly folders: readonly string[];
  /** The folder of the whole project, unless only some files were asked for. */
  readonly root?: string;
}

/** Decides which files a run covers. `open` gives the project of a config. */
export function selectFiles(
  { cwd, project, files = [], withImports }: Selection,
  finder: ConfigFinder,
  open: (config: ProjectConfig) => Project,
): Coverage {
  const path = project === undefined ? files.length === 0 && packageConfig(cwd) : resolve(cwd, project);
  const configs = path ? finder.withReferences(path) : [];
  const owners = new Map<string, Project>();
  const folders: string[] = [];

  if (files.length > 0 || !path) {
    for (const named of files.length > 0 ? files : [cwd]) {
      const target = canonicalPath(resolve(cwd, named));
      const isFolder = checkTarget(target, withImports) === "folder";
      if (isFolder) folders.push(target);
      for (const file of isFolder ? sourcesBelow(target, finder.cache) : [target]) {
        const config =
          configs.find((each) => each.files.has(file)) ?? fallbackConfig(configs) ?? finder.owning(file);
        owners.set(file, open(config));
      }
    }
    if (!withImports) return files.length > 0 ? { owners, folders } : { owners, folders, root: cwd };
  } else {
    for (const config of configs) {
      folders.push(...config.folders);
      for (const file of config.files) {
        if (!owners.has(file) && !isBuildOutput(file, config.folder)) owners.set(file, open(config));
      }
    }
  }

  // A file that is imported belongs to the project as much as one that is listed, unless another lists it.
  for (const [file, owner] of owners) {
    const { imports, packages } = owner.graph.links(file);
    for (const imported of imports) {
      if (owners.has(imported) || packages.includes(imported) || isBuildOutput(imported, owner.config.folder))
        continue;
      const other = finder.listing(imported);
      if (withImports) owners.set(imported, other ? open(other) : owner);
      else if (!other || other.files.has(file)) owners.set(imported, owner);
    }
  }
  if (files.length > 0) return { owners, folders };

  // A tsconfig that names its files one by one lists no generated file, whose source may be gone.
  for (const [folder, owner] of new Map([...owners].map(([file, each]) => [posix.dirname(file), each]))) {
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      if (isGenerated(`${folder}/${name}`, finder.cache)) owners.set(`${folder}/${name}`, owner);
    }
  }
  return { owners, folders, root: configs[0]?.folder ?? cwd };
}

/** The files of a folder. No config says which JavaScript is build output, so the text has to. */
function sourcesBelow(folder: string, cache: FileCache): string[] {
  return [...defaultConfig(folder, true).files].filter((path) => {
    if (!isJavaScriptPath(path)) return true;
    if (isBuildOutput(path, folder)) return false;
    if (isGenerated(path, cache) || isGenerated(generatedPathOf(path), cache)) return true;
    const text = cache.read(path)?.text ?? "";
    return (
      HANDWRITTEN.test(text) && !text.includes("//# sourceMappingURL=") && !cache.read(generatedPathOf(path))
    );
  });
}

function isBuildOutput(path: string, root: string): boolean {
  return isJavaScriptPath(path) && OUTPUT_FOLDER.test(`/${posix.relative(root, path)}`);
}

function checkTarget(file: string, anyModule = false): "file" | "folder" {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return "folder";
  if (stats && (anyModule || isSourcePath(file) || file.endsWith("ts"))) return "file";
  const message = stats ? "this is not a TypeScript file or a JavaScript file." : "there is no such file.";
  const remedy = "Name source files, or their folders. A tsconfig goes after -p.";
  throw new GenerateError([{ severity: "error", file, message, remedy }]);
}
