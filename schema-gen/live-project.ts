import { cached } from "../src/json/cached.js";
import type { ts } from "./compiler.js";
import type { FileCache } from "./project/file-cache.js";
import { isJavaScriptPath, isSourcePath } from "./project/paths.js";
import type { Project } from "./project/project.js";
import { openProgram, type ProgramReader } from "./read-sites.js";

/** A project whose files are asked for one by one. It keeps the result for a file until an edit can change it. */
export class LiveProject<Result> {
  readonly #results = new Map<string, { result: Result; unrelated: ReadonlySet<string> }>();
  /** For each file that was scanned since the last edit, whether it may hold tools. */
  readonly #suspects = new Map<string, boolean>();
  /** The files that were asked for, although the tsconfig does not list them. */
  readonly #unlisted = new Set<string>();
  #reader: ProgramReader | undefined;
  #programFiles: ReadonlySet<string> = new Set();

  constructor(
    readonly project: Project,
    private readonly cache: FileCache,
  ) {}

  /** Drops what may depend on these files, whose content has changed. */
  noteEdits(edited: readonly string[]): void {
    this.#reader = undefined;
    this.#suspects.clear();
    const isGlobal = edited.some((path) => this.project.graph.links(path).isGlobal);
    for (const [path, { unrelated }] of this.#results) {
      if (isGlobal || !edited.every((each) => unrelated.has(each))) this.#results.delete(path);
    }
  }

  /** Whether a file may hold or misuse tools, as told without a program. */
  mayHaveTools(path: string): boolean {
    const { graph, config } = this.project;
    if (!config.files.has(path)) this.#unlisted.add(path);
    if (!this.#suspects.has(path)) {
      const all = graph.closure(this.#suspects.size === 0 ? [...config.files, ...this.#unlisted] : [path]);
      const suspects = graph.candidates(all);
      for (const file of all) this.#suspects.set(file, suspects.has(file) && isSourcePath(file));
    }
    return this.#suspects.get(path) ?? false;
  }

  /** The files that may hold tools, among those that the tsconfig lists and all that they import. */
  listedSuspects(): string[] {
    const { graph, config } = this.project;
    const suspects = graph.candidates(graph.closure(config.files));
    return [...suspects].filter(isSourcePath).sort();
  }

  /** The result of `read` for a file, which is called only if there is no valid earlier one. */
  remember(path: string, read: () => Result): Result {
    // Opening the program may drop results.
    this.readerOf(path);
    return cached(this.#results, path, () => ({ result: read(), unrelated: this.#unrelatedTo(path) })).result;
  }

  /** The project's files that cannot change the types in `path`. */
  #unrelatedTo(path: string): ReadonlySet<string> {
    // The import graph does not have the imports that JavaScript makes in JSDoc comments.
    const hasJavaScript = [...this.project.graph.closure([path])].some(isJavaScriptPath);
    return hasJavaScript ? new Set() : this.project.unrelatedTo(path);
  }

  /** A program with `path` and every file that is likely to be asked for next, since each program costs a type checker. */
  readerOf(path: string): ProgramReader {
    if (this.#reader?.program.getSourceFile(path)) return this.#reader;
    this.mayHaveTools(path);
    const { graph, config } = this.project;
    const hasMetadata = (file: string): boolean =>
      config.options.emitDecoratorMetadata === true && isSourcePath(file) && graph.links(file).hasClass;
    const roots = [...this.#suspects].filter(([file, isSuspect]) => isSuspect || hasMetadata(file));
    this.#reader = openProgram(this.project, this.cache, [path, ...roots.map(([file]) => file)]);
    this.#compareFiles(this.#reader.program);
    return this.#reader;
  }

  /** A file that joins or leaves the program may declare globals, and so change any type. */
  #compareFiles(program: ts.Program): void {
    const files = new Set(program.getSourceFiles().map(({ fileName }) => fileName));
    const isSame =
      files.size === this.#programFiles.size && [...files].every((file) => this.#programFiles.has(file));
    if (!isSame) this.#results.clear();
    this.#programFiles = files;
  }
}
