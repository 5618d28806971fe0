import { resolve } from "node:path";
import { cached } from "../src/json/cached.js";
import { cachedPrecompile } from "./cached-precompile.js";
import { diagnosticsOfError, sortedUnique } from "./collect-diagnostics.js";
import type { Diagnostic } from "./diagnostic.js";
import type { Precompile } from "./emit/module-code.js";
import type { GenerateOptions } from "./generate-options.js";
import { inlineEdits } from "./link/inline-edits.js";
import type { TextEdit } from "./link/text-edit.js";
import type { SyntaxTrees } from "./project/compiler-host.js";
import { ConfigFinder, likeliest } from "./project/config-finder.js";
import { FileCache } from "./project/file-cache.js";
import { canonicalPath, isSourcePath } from "./project/paths.js";
import { Project } from "./project/project.js";
import { openProgram, readSites, type ProgramReader } from "./read-sites.js";

/** How to link one module without a generated file. */
export interface LinkedModule {
  /** Edits of the module's text. There are none if it has nothing to link, or has an error. */
  readonly edits: readonly TextEdit[];
  readonly diagnostics: readonly Diagnostic[];
  /** The files that the result depends on. */
  readonly dependencies: readonly string[];
  /** The paths at which a new file may change the result. That of an unresolved import may lack its extension. */
  readonly missing: readonly string[];
}

/** The generator for bundlers and loaders. It writes nothing, and keeps its programs from one call to the next. */
export class InMemoryGenerator {
  readonly #cache = new FileCache();
  readonly #trees: SyntaxTrees = new WeakMap();
  readonly #projects = new Map<string, Project>();
  readonly #readers = new Map<Project, ProgramReader>();
  readonly #precompile: Precompile | undefined;
  readonly #cwd: string;
  #finder: ConfigFinder;

  constructor(private readonly options: Pick<GenerateOptions, "cwd" | "project" | "precompile"> = {}) {
    this.#cwd = canonicalPath(options.cwd ?? ".");
    this.#finder = new ConfigFinder(this.#cache, this.#cwd);
    this.#precompile = options.precompile === false ? undefined : cachedPrecompile();
  }

  /** Links the module at `path`. `text` is its content, if that may differ from the file on disk. It never throws. */
  link(path: string, text?: string): LinkedModule {
    const file = canonicalPath(resolve(this.#cwd, path));
    try {
      this.#refresh(file, text?.replace(/^\uFEFF/, ""));
      const project = this.#projectOf(file);
      const { edits, diagnostics } = this.#read(project, file);
      // The compiler counts offsets from after a byte order mark.
      const shift = text?.startsWith("\uFEFF") ? 1 : 0;
      return {
        edits: edits.map((edit) => ({ ...edit, start: edit.start + shift, end: edit.end + shift })),
        diagnostics,
        ...this.#inputs(project.unrelatedTo(file), project.missingPaths()),
      };
    } catch (error) {
      this.#forget();
      return { edits: [], diagnostics: diagnosticsOfError(error, file), ...this.#inputs(new Set(), []) };
    }
  }

  #refresh(file: string, text: string | undefined): void {
    const changed = this.#cache.refresh();
    if (text !== undefined && this.#cache.replace(file, text)) changed.push(file);
    const importsMoved =
      changed.some((path) => path.endsWith(".json") || !this.#cache.read(path)) ||
      [...this.#projects.values()].some((project) => project.gainedImport());
    if (importsMoved) this.#forget();
    else if (changed.length > 0) this.#readers.clear();
  }

  #forget(): void {
    this.#projects.clear();
    this.#readers.clear();
    this.#finder = new ConfigFinder(this.#cache, this.#cwd);
  }

  #projectOf(file: string): Project {
    const { project } = this.options;
    const configs = project === undefined ? [] : this.#finder.withReferences(resolve(this.#cwd, project));
    const config =
      configs.find(({ files }) => files.has(file)) ?? likeliest(configs) ?? this.#finder.owning(file);
    return cached(this.#projects, config.path, () => new Project(config, this.#cache, this.#trees));
  }

  #read(project: Project, file: string): Pick<LinkedModule, "edits" | "diagnostics"> {
    let reader = this.#readers.get(project);
    if (!reader?.program.getSourceFile(file)) {
      // One program holds all the files that may be asked for, since each new program needs a new type checker.
      const { graph, config } = project;
      const suspects = [...graph.suspects(graph.closure(config.files))].filter(isSourcePath);
      reader = openProgram(project, this.#cache, [
        ...suspects,
        ...(reader?.program.getRootFileNames() ?? []),
        file,
      ]);
      this.#readers.set(project, reader);
    }
    const source = reader.program.getSourceFile(file);
    if (!source) return { edits: [], diagnostics: [] };
    const { sites, diagnostics } = readSites(reader, source, false);
    const linkable = diagnostics.some(({ severity }) => severity === "error") ? [] : sites;
    return {
      edits: inlineEdits(source, linkable, reader.program.getTypeChecker(), this.#precompile),
      diagnostics: sortedUnique(diagnostics),
    };
  }

  #inputs(
    unrelated: ReadonlySet<string>,
    unresolved: string[],
  ): Pick<LinkedModule, "dependencies" | "missing"> {
    const paths = this.#cache.paths().filter((path) => !unrelated.has(path));
    const dependencies = new Set(paths.filter((path) => this.#cache.read(path)));
    return {
      dependencies: [...dependencies],
      missing: [...paths.filter((path) => !dependencies.has(path)), ...unresolved],
    };
  }
}
