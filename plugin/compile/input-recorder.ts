import { posix } from "node:path";
import { ts } from "../../schema-gen/compiler.js";
import { isUnchanged, observe, type Input, type Query } from "../cache/input.js";

type System = Required<
  Pick<
    ts.System,
    "readFile" | "fileExists" | "directoryExists" | "realpath" | "getDirectories" | "readDirectory"
  >
>;

/** Records each question that the compiler asks the file system, including those about files that do not exist. */
export class InputRecorder {
  readonly #inputs = new Map<string, Input>();
  readonly #unsaved = new Set<Input>();
  /** The inputs that were only recorded by `recordScan`. */
  readonly #onlyScanned = new Set<string>();

  /** Call this before the compiler looks, so that an edit in between makes the record stale and not the result. */
  record(query: Query): Input {
    const key = keyOf(query);
    const input = this.#inputs.get(key) ?? observe(query);
    if (!this.#inputs.has(key) || this.#onlyScanned.delete(key)) this.#unsaved.add(input);
    this.#inputs.set(key, input);
    return input;
  }

  /** Records the content of a file of which only the outline matters, until `record` is called for it. */
  recordScan(path: string): Input {
    const query: Query = { kind: "content", path };
    const known = this.#inputs.get(keyOf(query));
    if (known) return known;
    const input = this.record(query);
    this.#onlyScanned.add(keyOf(query));
    return input;
  }

  /** Whether no answer has depended on more than the outline of a file. */
  isOnlyScanned(path: string): boolean {
    return this.#onlyScanned.has(keyOf({ kind: "content", path }));
  }

  /** The inputs that were recorded since the last call, or all of them after an `update`. */
  takeUnsaved(): Input[] {
    const inputs = [...this.#unsaved];
    this.#unsaved.clear();
    return inputs;
  }

  /** Catches up with the file system, and returns the inputs that changed. */
  update(): Input[] {
    const changed = [...this.#inputs].filter(([, input]) => !isUnchanged(input));
    for (const [key, { kind, path, filter }] of changed)
      this.#inputs.set(key, observe({ kind, path, filter }));
    this.#unsaved.clear();
    for (const input of this.#inputs.values()) this.#unsaved.add(input);
    return changed.map(([, input]) => input);
  }

  /**
   * Runs synchronous `work` with `ts.sys` wrapped. Every compiler host is built on `ts.sys`, so no lookup is missed.
   * Other plugins may share this compiler, so the wrappers are removed afterwards.
   */
  during<T>(work: () => T): T {
    const original = { ...ts.sys } as System;
    const recording = <R>(kind: Query["kind"], ask: (path: string) => R) => {
      return (path: string): R => {
        this.record({ kind, path });
        return ask(path);
      };
    };
    const wrapped: System = {
      readFile: recording("content", original.readFile),
      fileExists: recording("existence", original.fileExists),
      directoryExists: recording("existence", original.directoryExists),
      realpath: recording("realPath", original.realpath),
      getDirectories: recording("subfolders", original.getDirectories),
      readDirectory: (folder, extensions, excludes, includes, depth) => {
        for (const query of listingQueries(folder, extensions, excludes, includes)) this.record(query);
        return original.readDirectory(folder, extensions, excludes, includes, depth);
      },
    };
    Object.assign(ts.sys, wrapped);
    try {
      return work();
    } finally {
      Object.assign(ts.sys, original);
    }
  }
}

function keyOf({ kind, path, filter }: Query): string {
  return `${kind} ${path} ${JSON.stringify(filter)}`;
}

/** One query for the folder that each `include` pattern starts in, or for the file that it names. */
function listingQueries(
  folder: string,
  allExtensions: readonly string[] = [],
  excludes: readonly string[] = [],
  includes: readonly string[] = ["*"],
): Query[] {
  const absolute = (pattern: string): string =>
    /^(?:\w:)?\//.test(pattern) ? pattern : posix.join(folder, pattern);
  // A JSON file matters only where it is imported, and that lookup is recorded.
  const extensions = allExtensions.filter((extension) => extension !== ".json");
  const excluded = excludes.map((pattern) => absolute(pattern).replace(/\/(?:\*\*(?:\/\*)?)?$/, ""));
  return includes.flatMap((pattern): Query[] => {
    const path = absolute(pattern).replace(/\/(?:[^/]*[*?].*)?$/, "");
    return [
      { kind: "existence", path },
      { kind: "sources", path, filter: { extensions, excluded } },
    ];
  });
}
