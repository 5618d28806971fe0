import { analyzeFile, EMPTY_ANALYSIS, type Analysis } from "./analyze-file.js";
import type { Diagnostic } from "./diagnostic.js";
import { isGenerated } from "./emit/header.js";
import type { SyntaxTrees } from "./project/compiler-host.js";
import { ConfigFinder } from "./project/config-finder.js";
import { FileCache } from "./project/file-cache.js";
import { generatedPathOf, isInstalled, isSourcePath, sourcePathsOf } from "./project/paths.js";
import type { ProjectConfig } from "./project/project-config.js";
import { Project } from "./project/project.js";
import { selectFiles, type Coverage, type Selection } from "./project/select-files.js";
import { uncoveredPackages } from "./project/uncovered-packages.js";
import { openProgram, type ProgramReader } from "./read-sites.js";

/** Reports the progress of a run. `file` is the one that is read next. */
export type OnProgress = (stage: "Reading" | "Generating", file: string, done: number, total: number) => void;

/** The files that a run covers, and their analyses. A later run analyses only the files that an edit affects. */
export class Workspace {
  readonly cache = new FileCache();
  /** After a run, a warning for each package with tools that it left out. */
  uncovered: readonly Diagnostic[] = [];
  readonly #trees: SyntaxTrees = new WeakMap();
  readonly #projects = new Map<string, Project>();
  readonly #analyses = new Map<string, Analysis>();
  #listing: string | undefined;
  #folders: readonly string[] = [];

  constructor(private readonly selection: Selection) {}

  /** Clears the resolved imports, so that the next run resolves them again. Parsed files are kept. */
  forget(): void {
    this.#projects.clear();
    this.#analyses.clear();
  }

  /** What to watch after the last run: these paths, and everything below these folders. */
  inputs(): { paths: string[]; folders: readonly string[] } {
    // Looking for a package.json goes all the way up, through folders outside the project.
    const read = this.cache.paths().filter((path) => !path.endsWith("package.json") || this.cache.read(path));
    const missing = [...this.#projects.values()].flatMap((project) => project.missingPaths());
    return { paths: [...read.filter((path) => !isInstalled(path)), ...missing], folders: this.#folders };
  }

  /** Reads each covered file as it is now, in the order of their paths. Generated files are there too, as `EMPTY_ANALYSIS`. */
  analyze(onProgress?: OnProgress): Map<string, Analysis> {
    try {
      return this.#analyze(onProgress);
    } catch (error) {
      // This run has consumed the list of edits, but not updated every analysis.
      this.forget();
      throw error;
    }
  }

  #analyze(onProgress?: OnProgress): Map<string, Analysis> {
    const changed = this.cache.refresh().filter((path) => this.#isInput(path));
    const importsMoved =
      changed.some((path) => path.endsWith(".json") || !this.cache.read(path)) ||
      [...this.#projects.values()].some((project) => project.hasNewlyResolvedImport());
    if (importsMoved) this.forget();
    let { owners, root } = this.#select();
    // A new file may change what an import resolves to.
    const listing = [...owners.keys()].filter((path) => this.#isInput(path)).join("\n");
    if (this.#listing && listing !== this.#listing) {
      this.forget();
      ({ owners, root } = this.#select());
    }
    if (listing !== this.#listing) this.uncovered = root === undefined ? [] : uncoveredPackages(root, owners);
    this.#listing = listing;

    const paths = [...owners.keys()].sort();
    const found = new Map(paths.map((path) => [path, EMPTY_ANALYSIS]));
    for (const project of new Set(owners.values())) {
      const files = paths.filter((path) => owners.get(path) === project);
      const analyses = this.#analyzeProject(project, files, changed, onProgress);
      for (const [path, analysis] of analyses) found.set(path, analysis);
    }
    return found;
  }

  #select(): Coverage {
    const open = (config: ProjectConfig): Project => {
      const project = this.#projects.get(config.path) ?? new Project(config, this.cache, this.#trees);
      this.#projects.set(config.path, Object.assign(project, { config }));
      return project;
    };
    const coverage = selectFiles(this.selection, new ConfigFinder(this.cache, this.selection.cwd), open);
    this.#folders = coverage.folders;
    return coverage;
  }

  *#analyzeProject(
    project: Project,
    files: readonly string[],
    changed: readonly string[],
    onProgress?: OnProgress,
  ): Iterable<[string, Analysis]> {
    const { graph } = project;
    const all = graph.closure(files);
    const hasSchemas = (path: string): boolean => isGenerated(generatedPathOf(path), this.cache);
    const mayHaveSites = graph.candidates(all);
    const candidates = files.filter(
      (path) => isSourcePath(path) && (mayHaveSites.has(path) || hasSchemas(path)),
    );
    const affected = project.affectedBy(changed, all, files);

    for (const path of files) if (affected.has(path)) this.#analyses.delete(path);

    let reader: ProgramReader | undefined;
    for (const [index, path] of candidates.entries()) {
      let analysis = this.#analyses.get(path);
      if (!analysis) {
        onProgress?.("Reading", path, index, candidates.length);
        reader ??= openProgram(project, this.cache, candidates);
        analysis = analyzeFile(reader, path, hasSchemas(path));
      }
      this.#analyses.set(path, analysis);
      yield [path, analysis];
    }
  }

  /** Whether a file can affect the output. A generated file cannot, whether or not it exists. */
  #isInput(path: string): boolean {
    return (
      sourcePathsOf(path).length === 0 ||
      (this.cache.read(path) !== undefined && !isGenerated(path, this.cache))
    );
  }
}
