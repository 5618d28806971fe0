import { isBuiltin } from "node:module";
import { isTypesPath } from "../callers/types-file.js";
import { ts } from "../compiler.js";
import { isGenerated } from "../emit/header.js";
import type { CachedFile, FileCache } from "./file-cache.js";
import { canonicalPath, inToolcribUser, isInstalled } from "./paths.js";
import { cluesIn, type Clues } from "./text-clues.js";

/** What a quick scan, without parsing, tells about one of the project's files. */
export interface FileLinks extends Clues {
  /** The files that it imports, installed packages aside. */
  readonly imports: readonly string[];
  /** Those of them that it reaches as a package, such as another one of the workspace. */
  readonly packages: readonly string[];
  /** Whether it imports toolcrib itself. */
  readonly importsToolcrib: boolean;
  /** Whether it imports something that the scan cannot see into, and that may pass on toolcrib's exports. */
  readonly importsUnknown: boolean;
}

/** Finds the file that an import names. */
export type Resolve = (specifier: string, from: string) => ts.ResolvedModuleFull | undefined;

const OWN_PACKAGE = /^toolcrib(?:\/|$)/;
const NO_LINKS: FileLinks = {
  ...cluesIn("export"),
  imports: [],
  packages: [],
  importsToolcrib: false,
  importsUnknown: false,
};

/** Whether `functionTool` or `schemaOf` may go by another name in a file, and in those that import it. */
export function mayPassOnRenamed({ renames, importsUnknown }: FileLinks): boolean {
  return renames || importsUnknown;
}

/** Which file imports which. It lets a run leave out all the files that cannot hold a toolbox. */
export class ImportGraph {
  readonly #scanned = new WeakMap<CachedFile, FileLinks>();

  constructor(
    private readonly cache: FileCache,
    private readonly resolve: Resolve,
  ) {}

  links(path: string): FileLinks {
    const file = isTypesPath(path) ? undefined : this.cache.read(path);
    if (!file || path.endsWith(".json") || isGenerated(path, this.cache)) return NO_LINKS;
    const links = this.#scanned.get(file) ?? this.#scan(path, file.text);
    this.#scanned.set(file, links);
    return links;
  }

  /** `paths` and all that they import. */
  closure(paths: Iterable<string>): Set<string> {
    const found = new Set(paths);
    for (const path of found) for (const next of this.links(path).imports) found.add(next);
    return found;
  }

  /** The files among `all` that pass `test`, or import one that does, however indirectly. */
  dependents(all: ReadonlySet<string>, test: (path: string) => boolean): Set<string> {
    const importers = new Map<string, string[]>([...all].map((path) => [path, []]));
    for (const path of all) for (const next of this.links(path).imports) importers.get(next)?.push(path);
    const found = new Set([...all].filter(test));
    for (const path of found) for (const importer of importers.get(path) ?? []) found.add(importer);
    return found;
  }

  /** The files among `all` that may hold a toolbox, `functionTool` or `schemaOf`, or misuse one. */
  candidates(all: ReadonlySet<string>): Set<string> {
    const behind = (test: (links: FileLinks) => boolean): Set<string> =>
      this.dependents(all, (path) => test(this.links(path)));
    // Where one of our functions may go by any name, any call may be to it.
    const found = behind(mayPassOnRenamed);
    for (const path of behind(
      ({ mentionsToolcrib, importsToolcrib }) => mentionsToolcrib || importsToolcrib,
    )) {
      const { mentionsToolcrib, hasClass } = this.links(path);
      if (mentionsToolcrib || hasClass) found.add(path);
    }
    return found;
  }

  #scan(path: string, text: string): FileLinks {
    const { importedFiles, referencedFiles } = ts.preProcessFile(text, true, true);
    const imports = referencedFiles.map(({ fileName }) =>
      canonicalPath(ts.resolveTripleslashReference(fileName, path)),
    );
    const packages: string[] = [];
    let importsToolcrib = false;
    let importsUnknown = false;
    for (const { fileName: specifier } of importedFiles) {
      if (specifier.startsWith("node:")) continue;
      const resolved = this.resolve(specifier, path);
      if (!resolved) {
        // It may be a referenced project that is not built yet, which only the compiler can follow.
        importsUnknown ||= !specifier.startsWith(".") && !isBuiltin(specifier);
      } else if (OWN_PACKAGE.test(specifier)) {
        importsToolcrib = true;
      } else {
        const { resolvedFileName: file, isExternalLibraryImport: isPackage } = resolved;
        if (isPackage) importsUnknown ||= this.#dependsOnToolcrib(file);
        if (isPackage && isInstalled(file)) continue;
        const target = canonicalPath(file);
        if (!isGenerated(target, this.cache)) imports.push(target);
        if (isPackage) packages.push(target);
      }
    }
    return { ...cluesIn(text), imports, packages, importsToolcrib, importsUnknown };
  }

  #dependsOnToolcrib(file: string): boolean {
    return inToolcribUser(file, (path) => this.cache.read(path)?.text);
  }
}
