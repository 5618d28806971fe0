import { cached } from "../src/json/cached.js";
import { cachedPrecompile } from "./cached-precompile.js";
import { diagnosticsOfError, sortedUnique } from "./collect-diagnostics.js";
import type { ts } from "./compiler.js";
import type { Diagnostic } from "./diagnostic.js";
import { inlineEdits } from "./link/inline-edits.js";
import type { TextEdit } from "./link/text-edit.js";
import { LiveProject } from "./live-project.js";
import type { SyntaxTrees } from "./project/compiler-host.js";
import { ConfigFinder } from "./project/config-finder.js";
import type { FileCache } from "./project/file-cache.js";
import { isInstalled } from "./project/paths.js";
import { Project } from "./project/project.js";
import { readSites } from "./read-sites.js";

/** How to link one module without a generated file. */
export interface LinkedModule {
  /** Edits of the module's text. There are none if it has nothing to link, or has an error. */
  readonly edits: readonly TextEdit[];
  readonly diagnostics: readonly Diagnostic[];
  /** The files that the result depends on, installed packages aside. None if the module has no use for types. */
  readonly dependencies: readonly string[];
  /** The options of its tsconfig. */
  readonly options: ts.CompilerOptions;
}

/**
 * The generator for bundlers and loaders. It writes nothing, and keeps its programs from one call to the next.
 * It sees changes on disk only after `update`. All paths are canonical.
 */
export class InMemoryGenerator {
  readonly #trees: SyntaxTrees = new WeakMap();
  readonly #projects = new Map<string, LiveProject<LinkedModule>>();
  readonly #precompile = cachedPrecompile();
  #finder: ConfigFinder;

  /** @param root The folder of the project for files that have no tsconfig. */
  constructor(
    private readonly root: string,
    private readonly cache: FileCache,
  ) {
    this.#finder = new ConfigFinder(cache, root);
  }

  /** Catches up with the disk. `filesMoved` says that a file, folder or link has appeared or gone. */
  update(filesMoved: boolean): void {
    const edited = this.cache.refresh();
    if (filesMoved || edited.some((path) => path.endsWith(".json"))) return this.#forget();
    if (edited.length > 0) for (const project of this.#projects.values()) project.noteEdits(edited);
  }

  /** Links the module at `path`. It never throws. */
  link(path: string): LinkedModule {
    try {
      const live = this.#projectOf(path);
      const { options } = live.project.config;
      if (!live.mayHaveTools(path)) return { edits: [], diagnostics: [], dependencies: [], options };
      return live.remember(path, () => ({ ...this.#read(live, path), options }));
    } catch (error) {
      this.#forget();
      const diagnostics = diagnosticsOfError(error, path);
      return { edits: [], diagnostics, dependencies: this.#filesRead(new Set()), options: {} };
    }
  }

  /** A program that holds the module at `path`. */
  programOf(path: string): ts.Program {
    return this.#projectOf(path).readerOf(path).program;
  }

  #forget(): void {
    this.#projects.clear();
    this.#finder = new ConfigFinder(this.cache, this.root);
  }

  #projectOf(path: string): LiveProject<LinkedModule> {
    const config = this.#finder.owning(path);
    const open = (): LiveProject<LinkedModule> =>
      new LiveProject(new Project(config, this.cache, this.#trees), this.cache);
    return cached(this.#projects, config.path, open);
  }

  #read(live: LiveProject<LinkedModule>, path: string): Omit<LinkedModule, "options"> {
    const reader = live.readerOf(path);
    const source = reader.program.getSourceFile(path);
    if (!source) return { edits: [], diagnostics: [], dependencies: [] };
    const { sites, diagnostics } = readSites(reader, source, false);
    const linkable = diagnostics.some(({ severity }) => severity === "error") ? [] : sites;
    // A class without sites can still be wrong: it may override a tool of its base class.
    const usesTypes = sites.length > 0 || diagnostics.length > 0 || live.project.graph.links(path).hasClass;
    return {
      edits: inlineEdits(source, linkable, reader.program.getTypeChecker(), this.#precompile),
      diagnostics: sortedUnique(diagnostics),
      dependencies: usesTypes ? this.#filesRead(live.unrelatedTo(path)) : [],
    };
  }

  #filesRead(unrelated: ReadonlySet<string>): string[] {
    return this.cache
      .paths()
      .filter((path) => !isInstalled(path) && !unrelated.has(path) && this.cache.read(path));
  }
}
