import { isBuiltin } from "node:module";
import { ts } from "../compiler.js";
import { isGenerated } from "../emit/header.js";
import type { CachedFile, FileCache } from "./file-cache.js";
import { canonicalPath, inToolcribUser, isInstalled } from "./paths.js";

/** What a quick scan, without parsing, tells about one of the project's files. */
export interface FileLinks {
  /** The files that it imports, installed packages aside. */
  readonly imports: readonly string[];
  /** Those of them that it reaches as a package, such as another one of the workspace. */
  readonly packages: readonly string[];
  /** Whether it may get at toolcrib other than through `imports`. */
  readonly usesToolcrib: boolean;
  /** Whether it may declare something that other files see without importing it. */
  readonly isGlobal: boolean;
}

/** Finds the file that an import names. */
export type Resolve = (specifier: string, from: string) => ts.ResolvedModuleFull | undefined;

const OWN_PACKAGE = /^toolcrib(?:\/|$)/;
const MENTION = /@(?:[\w$]+\.)?tool(?:box)?\b|\b(?:functionTool|schemaOf)\b/;
const AUGMENTATION = /\bdeclare\s+(?:global\b|module\s*["'])|\bexport\s+as\s+namespace\b/;
const MODULE = /^(?:import|export)\b/m;
const NO_LINKS: FileLinks = { imports: [], packages: [], usesToolcrib: false, isGlobal: false };

/** Which file imports which. It lets a run leave out all the files that cannot hold a toolbox. */
export class ImportGraph {
  readonly #scanned = new WeakMap<CachedFile, FileLinks>();

  constructor(
    private readonly cache: FileCache,
    private readonly resolve: Resolve,
  ) {}

  links(path: string): FileLinks {
    const file = this.cache.read(path);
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

  #scan(path: string, text: string): FileLinks {
    const { importedFiles, referencedFiles, typeReferenceDirectives, libReferenceDirectives } =
      ts.preProcessFile(text, true, true);
    const imports = referencedFiles.map(({ fileName }) =>
      canonicalPath(ts.resolveTripleslashReference(fileName, path)),
    );
    const packages: string[] = [];
    let usesToolcrib = MENTION.test(text);
    for (const { fileName: specifier } of importedFiles) {
      if (specifier.startsWith("node:")) continue;
      const resolved = this.resolve(specifier, path);
      if (OWN_PACKAGE.test(specifier)) {
        usesToolcrib = true;
      } else if (!resolved) {
        // It may be a referenced project that is not built yet, which only the compiler can follow.
        usesToolcrib ||= !specifier.startsWith(".") && !isBuiltin(specifier);
      } else if (isInstalled(resolved.resolvedFileName) && resolved.isExternalLibraryImport) {
        usesToolcrib ||= this.#dependsOnToolcrib(resolved.resolvedFileName);
      } else {
        const target = canonicalPath(resolved.resolvedFileName);
        imports.push(target);
        if (!resolved.isExternalLibraryImport) continue;
        packages.push(target);
        usesToolcrib ||= this.#dependsOnToolcrib(target);
      }
    }
    const references =
      referencedFiles.length + typeReferenceDirectives.length + libReferenceDirectives.length;
    const isGlobal = references > 0 || AUGMENTATION.test(text) || !MODULE.test(text);
    return {
      imports: imports.filter((file) => !isGenerated(file, this.cache)),
      packages,
      usesToolcrib,
      isGlobal,
    };
  }

  #dependsOnToolcrib(file: string): boolean {
    return inToolcribUser(file, (path) => this.cache.read(path)?.text);
  }
}
