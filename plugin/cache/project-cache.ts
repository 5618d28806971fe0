import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { foldersFrom } from "../../schema-gen/project/paths.js";
import { cached } from "../../src/json/cached.js";
import type { Compiler, Queries } from "../compiler.js";
import type { EmitRequest, Output } from "../output.js";
import { COMPILER_FILE, toolVersions } from "../own-package.js";
import { DiskStore } from "./disk-store.js";
import type { Freshness } from "./freshness.js";
import { hashOf } from "./hash.js";
import { isUnchanged, observe, type Input } from "./input.js";
import { Snapshots, type SnapshotIds } from "./snapshots.js";

/** A cached answer of the compiler, with what it was computed from. */
interface Entry<T> {
  readonly sourceHash: string;
  /** Set if the answer also holds for other content with this outline. */
  readonly outline: string | undefined;
  readonly snapshots: SnapshotIds;
  readonly value: T;
}

/** An answer, and a way to list every input that the compiler had read when it gave it. */
export interface Answer<T> {
  readonly value: T;
  inputs(): Input[];
}

const byFolder = new Map<string, ProjectCache>();
const byRoot = new Map<string, ProjectCache>();
let versions: string | undefined;

/** The compiler's answers for the files that share a `node_modules`. The compiler is loaded on the first miss. */
export class ProjectCache {
  readonly #store: DiskStore;
  readonly #snapshots: Snapshots;
  readonly #outputs = new Map<string, { requestHash: string; output: Output }>();
  #compiler: Compiler | undefined;
  /** The snapshots of all that the compiler has read in this process. */
  #compilerSnapshots: SnapshotIds = {};
  /** Whether a file has changed in a way that leaves the answers valid, but not the compiler's copy of it. */
  #hasHarmlessEdit = false;

  /** The cache in the nearest `node_modules` above `file`. */
  static of(file: string): ProjectCache {
    return cached(byFolder, dirname(file), () => {
      const outside = dirname(file).replace(/[\\/]node_modules[\\/].*/, "");
      const root = foldersFrom(outside).find((folder) => existsSync(join(folder, "node_modules")));
      const chosen = process.env.TOOLCRIB_CACHE_DIR;
      const folder = chosen ? resolve(chosen) : root && join(root, "node_modules/.cache/toolcrib");
      return cached(byRoot, root ?? "", () => new ProjectCache(root ?? process.cwd(), folder));
    });
  }

  private constructor(
    private readonly root: string,
    folder: string | undefined,
  ) {
    versions ??= toolVersions();
    this.#store = new DiskStore(folder, `${versions} ${root}`);
    this.#snapshots = new Snapshots(this.#store, (input) => isUnchanged(input) || this.#acceptEdit(input));
  }

  /** Answers a question about the types in the file at `path`, whose content is `bytes`. */
  ask<Name extends keyof Queries>(
    name: Name,
    path: string,
    bytes: Buffer,
    freshness: Freshness,
  ): Answer<Queries[Name]> {
    const key = `${name} ${path}`;
    const sourceHash = hashOf(bytes);
    let entry = this.#store.read<Entry<Queries[Name]>>(key);
    const fits = (found: Entry<unknown>): boolean =>
      this.#snapshots.areCurrent(found.snapshots, freshness) &&
      (found.sourceHash === sourceHash || this.#hasOutline(path, bytes, found.outline));
    if (!entry || !fits(entry)) {
      entry = this.#compute(name, path, sourceHash, freshness);
      this.#store.write(key, entry);
    }
    const { value, snapshots } = entry;
    return { value, inputs: () => this.#snapshots.inputsOf(snapshots) };
  }

  /** The code for a request. It depends on the request alone. */
  emit(request: EmitRequest): Output {
    const key = `${request.format} ${request.path}`;
    const requestHash = hashOf(JSON.stringify(request));
    let entry = this.#outputs.get(key) ?? this.#store.read(key);
    if (entry?.requestHash !== requestHash) {
      entry = { requestHash, output: this.#loadCompiler().emit(request) };
      this.#store.write(key, entry);
    }
    this.#outputs.set(key, entry);
    return entry.output;
  }

  #compute<Name extends keyof Queries>(
    name: Name,
    path: string,
    sourceHash: string,
    freshness: Freshness,
  ): Entry<Queries[Name]> {
    const compiler = this.#loadCompiler();
    const startedAt = performance.now();
    const isBehind =
      compiler.sourceHash(path) !== sourceHash ||
      !this.#snapshots.areCurrent(this.#compilerSnapshots, freshness) ||
      this.#hasHarmlessEdit;
    if (isBehind) {
      this.#compilerSnapshots = {};
      this.#hasHarmlessEdit = false;
      compiler.update();
    }
    const value = compiler.ask(name, path);
    const snapshots = this.#snapshots.save(this.#compilerSnapshots, compiler.takeUnsavedInputs(), startedAt);
    this.#compilerSnapshots = snapshots;
    return {
      sourceHash: compiler.sourceHash(path),
      outline: compiler.outlineIfUnused(path),
      snapshots,
      value,
    };
  }

  /** Whether a changed file still has the outline that was recorded. If so, `input` takes on its new content. */
  #acceptEdit(input: Input): boolean {
    if (input.outline === undefined) return false;
    const now = observe({ kind: "content", path: input.path });
    if (now.answer === null || !this.#hasOutline(input.path, readFileSync(input.path), input.outline))
      return false;
    Object.assign(input, now);
    return (this.#hasHarmlessEdit = true);
  }

  #hasOutline(path: string, bytes: Buffer, outline: string | undefined): boolean {
    if (outline === undefined) return false;
    const key = `outline ${path}`;
    const sourceHash = hashOf(bytes);
    let entry = this.#store.read<Pick<Entry<never>, "sourceHash" | "outline">>(key);
    if (entry?.sourceHash !== sourceHash) {
      entry = { sourceHash, outline: this.#loadCompiler().outlineOf(path, bytes) };
      this.#store.write(key, entry);
    }
    return entry.outline === outline;
  }

  #loadCompiler(): Compiler {
    const loaded = createRequire(COMPILER_FILE)(COMPILER_FILE) as { Compiler: typeof Compiler };
    return (this.#compiler ??= new loaded.Compiler(this.root));
  }
}
