import { posix } from "node:path";
import { ts } from "../../schema-gen/compiler.js";
import { cached } from "../../src/json/cached.js";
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
  #unsaved: Input[] = [];

  /** Call this before the compiler looks, so that an edit in between makes the record stale and not the result. */
  record(query: Query): Input {
    return cached(this.#inputs, `${query.kind} ${query.path} ${JSON.stringify(query.filter)}`, () => {
      const input = observe(query);
      this.#unsaved.push(input);
      return input;
    });
  }

  /** The inputs that were recorded since the last call, or all of them after an `update`. */
  takeUnsaved(): Input[] {
    return this.#unsaved.splice(0);
  }

  /** Catches up with the file system, and returns the inputs that changed. */
  update(): Input[] {
    const changed = [...this.#inputs].filter(([, input]) => !isUnchanged(input));
    for (const [key, { kind, path, filter }] of changed)
      this.#inputs.set(key, observe({ kind, path, filter }));
    this.#unsaved = [...this.#inputs.values()];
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
