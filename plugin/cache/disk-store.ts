import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "./hash.js";

/** Past this size, the entries that were written longest ago are removed. */
const MAX_BYTES = 256 * 2 ** 20;
/** The size is checked on a process's first write, and again after it has written this much. */
const PRUNE_EVERY_BYTES = 32 * 2 ** 20;

/**
 * JSON values on disk, by key. An entry that is damaged, half written or from another `version` reads as absent.
 * Failures to write are ignored, because a read-only file system should only cost time.
 */
export class DiskStore {
  #untilPrune = 0;

  /** @param folder Without one, nothing is stored. */
  constructor(
    private readonly folder: string | undefined,
    private readonly version: string,
  ) {}

  read<T>(key: string): T | undefined {
    if (this.folder === undefined) return undefined;
    try {
      const [checksum, json = ""] = readFileSync(join(this.folder, hashOf(key)), "utf8").split("\n");
      return checksum === this.#checksum(key, json) ? (JSON.parse(json) as T) : undefined;
    } catch {
      return undefined;
    }
  }

  write(key: string, value: unknown): void {
    if (this.folder === undefined) return;
    const json = JSON.stringify(value);
    const temporary = join(this.folder, `${randomUUID()}.tmp`);
    try {
      mkdirSync(this.folder, { recursive: true });
      writeFileSync(temporary, `${this.#checksum(key, json)}\n${json}`);
      // A rename is atomic, so another process reads either the old entry or the new one.
      renameSync(temporary, join(this.folder, hashOf(key)));
      this.#untilPrune -= json.length;
      if (this.#untilPrune < 0) this.#prune(this.folder);
    } catch {
      // The entry is computed again next time.
    }
  }

  #checksum(key: string, json: string): string {
    return hashOf(`${this.version}\n${key}\n${json}`);
  }

  #prune(folder: string): void {
    this.#untilPrune = PRUNE_EVERY_BYTES;
    // TOOLCRIB_CACHE_DIR may name a folder that also holds other files.
    const own = readdirSync(folder).filter((name) => /^(?:[\da-f]{32}|[\da-f-]{36}\.tmp)$/.test(name));
    const files = own.map((name) => ({ path: join(folder, name), stats: statSync(join(folder, name)) }));
    let total = 0;
    for (const { path, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
      total += stats.size;
      if (total > MAX_BYTES) rmSync(path, { force: true });
    }
  }
}
