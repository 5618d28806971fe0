import { join } from "node:path";
import { ts } from "../compiler.js";
import { isGenerated } from "../emit/header.js";
import { createHost, type SyntaxTrees } from "./compiler-host.js";
import { readingOptions } from "./compiler-options.js";
import type { FileCache } from "./file-cache.js";
import { ImportGraph } from "./import-graph.js";
import type { ProjectConfig } from "./project-config.js";
import { reportUsedFiles } from "./used-files.js";

/** The import graph and the program of one tsconfig. It stays valid across edits, until an import resolves differently. */
export class Project {
  readonly graph: ImportGraph;
  readonly #options: ts.CompilerOptions;
  readonly #host: ts.CompilerHost;
  readonly #scanHost: ts.ModuleResolutionHost;
  readonly #missing = new Map<string, { specifier: string; from: string }>();
  #program: ts.Program | undefined;
  #globals: readonly string[] = [];

  constructor(
    public config: ProjectConfig,
    private readonly cache: FileCache,
    trees: SyntaxTrees,
  ) {
    this.#options = readingOptions(config.options);
    this.#host = createHost(config.folder, this.#options, cache, trees);
    // Not the compiler's host and cache: it patches them to resolve imports of unbuilt references, which fail here.
    this.#scanHost = { ...this.#host };
    const resolutions = ts.createModuleResolutionCache(config.folder, (path) => path, this.#options);
    this.graph = new ImportGraph(cache, (specifier, from) => {
      const resolved = this.#resolve(specifier, from, resolutions);
      if (!resolved) this.#missing.set(`${from}\n${specifier}`, { specifier, from });
      return resolved;
    });
  }

  /** Whether an unresolved import now resolves to a file, other than a generated one. */
  hasNewlyResolvedImport(): boolean {
    const resolutions = ts.createModuleResolutionCache(this.config.folder, (path) => path, this.#options);
    for (const [key, { specifier, from }] of this.#missing) {
      const resolved = this.#resolve(specifier, from, resolutions);
      if (resolved && !isGenerated(resolved.resolvedFileName, this.cache)) return true;
      if (resolved) this.#missing.delete(key);
    }
    return false;
  }

  /** The paths of the relative imports that do not resolve. */
  missingPaths(): string[] {
    const relative = [...this.#missing.values()].filter(({ specifier }) => specifier.startsWith("."));
    return relative.map(({ specifier, from }) => join(from, "..", specifier));
  }

  /** A program of `files`, what they import, and the project's global declarations. */
  compile(files: readonly string[]): ts.Program {
    this.#globals = [...this.graph.closure([...this.config.files, ...files])].filter((path) =>
      this.#isGlobal(path),
    );
    this.#program = ts.createProgram({
      rootNames: [...new Set([...this.#globals, ...files])].sort(),
      options: this.#options,
      projectReferences: this.config.references,
      host: this.#host,
      oldProgram: this.#program,
    });
    reportUsedFiles(this.#program, (path) => this.cache.noteUse?.(path));
    return this.#program;
  }

  /** Those of `all` whose types may differ since `changed` were edited. `own` are the files covered here. */
  affectedBy(
    changed: readonly string[],
    all: ReadonlySet<string>,
    own: readonly string[],
  ): ReadonlySet<string> {
    if (changed.length === 0) return new Set();
    // The graph has no edges to global declarations, nor through packages and referenced projects.
    const globals = this.graph.closure([...this.#globals, ...changed.filter((path) => this.#isGlobal(path))]);
    const isUntracked = (path: string): boolean =>
      globals.has(path) || (!own.includes(path) && this.#program?.getSourceFile(path) !== undefined);
    return changed.some(isUntracked) ? all : this.graph.dependents(all, (path) => changed.includes(path));
  }

  /** The files of this project that cannot change the types in `path`. Any other file that was read may. */
  unrelatedTo(path: string): Set<string> {
    const related = this.graph.closure([path, ...this.#globals]);
    return new Set([...this.config.files].filter((file) => !related.has(file)));
  }

  #resolve(
    specifier: string,
    from: string,
    resolutions: ts.ModuleResolutionCache,
  ): ts.ResolvedModuleFull | undefined {
    const [options, host] = [this.#options, this.#scanHost];
    const format = ts.getImpliedNodeFormatForFile(from, resolutions.getPackageJsonInfoCache(), host, options);
    return ts.resolveModuleName(specifier, from, options, host, resolutions, undefined, format)
      .resolvedModule;
  }

  #isGlobal(path: string): boolean {
    return this.graph.links(path).isGlobal;
  }
}
