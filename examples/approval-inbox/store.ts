import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** JSON values in the files of one folder. A real service would use its database. */
export class Store<T> {
  constructor(private readonly folder: string) {}

  ids(): string[] {
    return readdirSync(this.folder).flatMap((file) =>
      file.endsWith(".json") ? decodeURIComponent(file.slice(0, -5)) : [],
    );
  }

  get(id: string): T | undefined {
    return existsSync(this.#path(id)) ? (JSON.parse(readFileSync(this.#path(id), "utf8")) as T) : undefined;
  }

  /** A crash leaves either the old value or the new one. */
  set(id: string, value: T): void {
    writeFileSync(`${this.#path(id)}.new`, JSON.stringify(value));
    renameSync(`${this.#path(id)}.new`, this.#path(id));
  }

  /** Records an id, and gives `false` if it was there. Of two processes that try at once, one gets `true`. */
  claim(id: string): boolean {
    try {
      writeFileSync(this.#path(id), "true", { flag: "wx" });
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw error;
    }
  }

  #path(id: string): string {
    return join(this.folder, `${encodeURIComponent(id)}.json`);
  }
}
