import { dirname } from "node:path";
import { classesNeedingArguments } from "../schema-gen/exported-classes.js";
import { InMemoryGenerator } from "../schema-gen/in-memory.js";
import { canonicalPath, foldersFrom } from "../schema-gen/project/paths.js";
import { decodeSource } from "../schema-gen/project/source-text.js";
import type { Input } from "./cache/input.js";
import { declareTypes, type DeclaredTypes } from "./compile/declare-types.js";
import { emit } from "./compile/emit.js";
import { InputRecorder } from "./compile/input-recorder.js";
import { linkFile } from "./compile/link-file.js";
import { RecordingFileCache } from "./compile/recording-file-cache.js";
import { scan } from "./compile/scan.js";
import type { LinkedFile } from "./linked-file.js";

/** The questions about a file whose answers depend on its types, with the type of each answer. */
export interface Queries {
  link: LinkedFile;
  /** Asked of a tsconfig. */
  types: DeclaredTypes;
  /** For each exported class, whether its constructor has a required parameter. */
  classesNeedingArguments: [string, boolean][];
}

/** All the work that needs TypeScript. It is a separate build entry, which only a cache miss loads. */
export class Compiler {
  readonly emit = emit;
  readonly #recorder = new InputRecorder();
  readonly #files = new RecordingFileCache(this.#recorder);
  readonly #generator: InMemoryGenerator;
  readonly #queries: { [Name in keyof Queries]: (path: string) => Queries[Name] } = {
    link: (path) => linkFile(this.#generator, this.#files, path),
    types: (path) => declareTypes(this.#generator, this.#files, path),
    classesNeedingArguments: (path) => [...classesNeedingArguments(path)],
  };

  constructor(root: string) {
    this.#generator = new InMemoryGenerator(canonicalPath(root), this.#files);
  }

  /** The hash of the version of a file that answers are based on. */
  sourceHash(path: string): string {
    return this.#recorder.recordScan(path).answer ?? "";
  }

  /** The outline of that version, if the answers so far depend on nothing else in it. */
  outlineIfUnused(path: string): string | undefined {
    return this.#files.outlineIfUnused(path);
  }

  /** The outline that the file would have with this content. */
  outlineOf(path: string, bytes: Buffer): string | undefined {
    return scan(path, decodeSource(bytes).text).outline;
  }

  /** Catches up with the file system. */
  update(): void {
    const changed = this.#recorder.update();
    const filesMoved = changed.some(({ kind, answer }) => kind !== "content" || answer === null);
    this.#recorder.during(() => this.#generator.update(filesMoved));
  }

  ask<Name extends keyof Queries>(name: Name, path: string): Queries[Name] {
    // The search for a file's tsconfig does not go through the compiler.
    for (const folder of foldersFrom(dirname(path))) {
      for (const config of ["tsconfig.json", "jsconfig.json"]) {
        this.#recorder.record({ kind: "existence", path: `${folder.replace(/\/$/, "")}/${config}` });
      }
    }
    return this.#recorder.during(() => this.#queries[name](path));
  }

  /** The inputs that were read since the last call, or all of them after an `update`. */
  takeUnsavedInputs(): Input[] {
    return this.#recorder.takeUnsaved().map((input) => {
      const outline = input.kind === "content" ? this.outlineIfUnused(input.path) : undefined;
      return outline === undefined ? input : { ...input, outline };
    });
  }
}
