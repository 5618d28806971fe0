import { readFileSync } from "node:fs";
import { stampOf } from "./file-stamp.js";
import { decodeSource, type SourceText } from "./source-text.js";

/** One version of a file. The same object is given out for as long as the file's bytes stay the same. */
export interface CachedFile extends SourceText {
  readonly bytes: Buffer;
}

/** The files that a run has read. Each is read once, so all stages of a run see the same text. */
export class FileCache {
  readonly #files = new Map<string, { stamp: string | undefined; file: CachedFile | undefined }>();

  /** The file at `path`, or `undefined` if there is none. */
  read(path: string): CachedFile | undefined {
    let entry = this.#files.get(path);
    if (!entry) this.#files.set(path, (entry = { stamp: stampOf(path), file: load(path) }));
    return entry.file;
  }

  /** Called for each file that types are taken from. */
  noteUse?(path: string): void;

  /** Reads changed files again. Returns the paths that were edited, made or removed. */
  refresh(): string[] {
    const changed: string[] = [];
    for (const [path, entry] of this.#files) {
      const stamp = stampOf(path);
      if (stamp !== undefined && stamp === entry.stamp) continue;
      entry.stamp = stamp;
      const file = load(path);
      if (file && entry.file ? file.bytes.equals(entry.file.bytes) : file === entry.file) continue;
      entry.file = file;
      changed.push(path);
    }
    return changed;
  }

  /** Every path that was asked for. */
  paths(): string[] {
    return [...this.#files.keys()];
  }
}

function load(path: string): CachedFile | undefined {
  const bytes = unlessMissing(() => readFileSync(path));
  return bytes && { bytes, ...decodeSource(bytes) };
}

// A file that cannot be read must not be treated as missing: its generated file would be removed.
function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EISDIR"].includes((error as NodeJS.ErrnoException).code ?? ""))
      return undefined;
    throw error;
  }
}
