import { cached } from "../src/json/cached.js";
import { cachedPrecompile } from "./cached-precompile.js";
import { typedSources, type TypedSource } from "./callers/typed-source.js";
import { diagnosticsOfError, sortedUnique } from "./collect-diagnostics.js";
import type { ts } from "./compiler.js";
import { isError, type Diagnostic } from "./diagnostic.js";
import { inlineEdits } from "./link/inline-edits.js";
import type { TextEdit } from "./link/text-edit.js";
import { LiveProject } from "./live-project.js";
import type { SyntaxTrees } from "./project/compiler-host.js";
import { ConfigFinder } from "./project/config-finder.js";
import type { FileCache } from "./project/file-cache.js";
import type { ProjectConfig } from "./project/project-config.js";
import { Project } from "./project/project.js";
import { readSites } from "./read-sites.js";
import { withSignatures } from "./staleness/signatures.js";

/** How to link one module without a generated file. */
export interface LinkedModule {
  /** Edits of the module's text. There are none if it has nothing to link, or has an error. */
  readonly edits: readonly TextEdit[];
  readonly diagnostics: readonly Diagnostic[];
  /** Whether the result can depend on other files. */
  readonly usesTypes: boolean;
  readonly typed: readonly TypedSource[];
  /** Its tsconfig, unless that is broken. */
  readonly config?: ProjectConfig;
}

const NOTHING: LinkedModule = { edits: [], diagnostics: [], usesTypes: false, typed: [] };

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
      const live = this.#open(this.#finder.owning(path));
      const { config } = live.project;
      if (!live.mayHaveTools(path)) return { ...NOTHING, config };
      return live.remember(path, () => ({ ...this.#read(live, path), config }));
    } catch (error) {
      this.#forget();
      return { ...NOTHING, diagnostics: diagnosticsOfError(error, path), usesTypes: true };
    }
  }

  /** A tsconfig and those that it refers to, each with the files that may hold tools, among its own and their imports. */
  projectsOf(tsconfig: string): Map<ProjectConfig, string[]> {
    const configs = this.#finder.withReferences(tsconfig);
    return new Map(configs.map((config) => [config, this.#open(config).listedSuspects()]));
  }

  /** A program that holds the module at `path`. */
  programOf(path: string): ts.Program {
    return this.#open(this.#finder.owning(path)).readerOf(path).program;
  }

  #forget(): void {
    this.#projects.clear();
    this.#finder = new ConfigFinder(this.cache, this.root);
  }

  #open(config: ProjectConfig): LiveProject<LinkedModule> {
    const open = (): LiveProject<LinkedModule> =>
      new LiveProject(new Project(config, this.cache, this.#trees), this.cache);
    return cached(this.#projects, config.path, open);
  }

  #read(live: LiveProject<LinkedModule>, path: string): LinkedModule {
    const reader = live.readerOf(path);
    const source = reader.program.getSourceFile(path);
    if (!source) return NOTHING;
    const checker = reader.program.getTypeChecker();
    const { sites, diagnostics } = readSites(reader, source, false);
    const linkable = diagnostics.some(isError) ? [] : sites;
    // A function without a generated file is recognised by its parameters.
    const signed = linkable.map((site) =>
      site.entry.kind === "function" ? { ...site, ...withSignatures(reader, site) } : site,
    );
    return {
      edits: inlineEdits(source, linkable, checker, this.#precompile),
      diagnostics: sortedUnique(diagnostics),
      // A class without sites can still be wrong: it may override a tool of its base class.
      usesTypes: sites.length > 0 || diagnostics.length > 0 || live.project.graph.links(path).hasClass,
      typed: typedSources(signed, checker),
    };
  }
}
