import { FileCache, type CachedFile } from "../../schema-gen/project/file-cache.js";
import { cached } from "../../src/json/cached.js";
import type { InputRecorder } from "./input-recorder.js";
import { mayHaveOutline, scan, type Scan } from "./scan.js";

/** The generator's files, with a record of which it has read, and which it has taken types from. */
export class RecordingFileCache extends FileCache {
  readonly #recorded = new Set<string>();
  readonly #used = new Set<string>();
  readonly #scans = new WeakMap<CachedFile, Scan>();

  constructor(private readonly recorder: InputRecorder) {
    super();
  }

  override read(path: string): CachedFile | undefined {
    if (!this.#recorded.has(path)) this.recorder.recordScan(path);
    this.#recorded.add(path);
    return super.read(path);
  }

  override noteUse(path: string): void {
    if (!this.#used.has(path)) this.recorder.record({ kind: "content", path });
    this.#used.add(path);
  }

  /** The scan of the file at `path`, if there is such a file. */
  scan(path: string): Scan | undefined {
    const file = this.read(path);
    return file && cached(this.#scans, file, () => scan(path, file.text));
  }

  /** The outline of a file, if nothing else of it has mattered so far. */
  outlineIfUnused(path: string): string | undefined {
    return mayHaveOutline(path) && this.recorder.isOnlyScanned(path) ? this.scan(path)?.outline : undefined;
  }
}
