import { dirname } from "node:path";
import { ts } from "../compiler.js";
import { createHost, type SyntaxTrees } from "./compiler-host.js";
import { readingOptions } from "./compiler-options.js";
import type { FileCache } from "./file-cache.js";
import { ImportGraph } from "./import-graph.js";
import type { ProjectConfig } from "./project-config.js";

/** One tsconfig's view of the files. It lasts while imports resolve as they did, so edits to files may come and go. */
export class Project {
  readonly graph: ImportGraph;
  readonly #options: ts.CompilerOptions;
  readonly #host: ts.CompilerHost;
  #program: ts.Program | undefined;
  #globals: readonly string[] = [];

  constructor(
    public config: ProjectConfig,
    cache: FileCache,
    trees: SyntaxTrees,
  ) {
    const options = (this.#options = readingOptions(config.options));
    const resolutions = ts.createModuleResolutionCache(dirname(config.path), (path) => path, options);
    const host = (this.#host = createHost(options, resolutions, cache, trees));
    // A cache of its own: the compiler resolves imports of unbuilt references that fail here.
    const scanned = ts.createModuleResolutionCache(dirname(config.path), (path) => path, options);
    const files = { ...host };
    this.graph = new ImportGraph(cache, (specifier, from) => {
      const format = ts.getImpliedNodeFormatForFile(from, scanned.getPackageJsonInfoCache(), files, options);
      return ts.resolveModuleName(specifier, from, options, files, scanned, undefined, format).resolvedModule;
    });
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

  #isGlobal(path: string): boolean {
    return this.graph.links(path).isGlobal;
  }
}
