import { existsSync } from "node:fs";
import { freshNow } from "../cache/freshness.js";
import { transformFile, type Transformed } from "../transform.js";
import { updateKeptTypes } from "./keep-types.js";
import { typeSources } from "./watched-paths.js";

/** The part of Vite's development server that is used here. */
export interface ViteServer {
  readonly watcher: {
    add(paths: string[]): unknown;
    on(event: "add" | "change" | "unlink", listener: (path: string) => void): unknown;
    emit(event: "change", path: string): unknown;
  };
  readonly moduleGraph: { onFileChange(path: string): void };
}

/** Files whose change can change a schema. */
const RELEVANT = /\.(?:[cm]?[jt]s|[jt]sx|json|yaml|lock)$/;

/**
 * Reloads a module in Vite's development server when its schemas change. `addWatchFile` is not enough: if the
 * module also imports the changed file, Vite only "soft invalidates" the module, and serves its old code again.
 */
export class ViteWatcher {
  readonly #served = new Map<string, string>();
  #isEmitting = false;

  constructor(private readonly server: ViteServer) {
    for (const event of ["add", "change", "unlink"] as const) {
      server.watcher.on(event, (path) => this.#onChange(path));
    }
  }

  /** Notes what was served for the file at `path`. */
  track(path: string, result: Transformed): void {
    if (!result.usesTypes) return void this.#served.delete(path);
    this.#served.set(path, summaryOf(result));
    this.server.watcher.add(typeSources(result.inputs()));
  }

  #onChange(changed: string): void {
    if (!RELEVANT.test(changed) || this.#isEmitting) return;
    const freshness = freshNow();
    updateKeptTypes(freshness);
    for (const [path, before] of this.#served) {
      // Vite reloads the changed file itself.
      if (path === changed || !existsSync(path)) continue;
      const result = transformFile(path, "preserve", freshness);
      if (summaryOf(result) === before) continue;
      this.track(path, result);
      this.server.moduleGraph.onFileChange(path);
      this.#isEmitting = true;
      this.server.watcher.emit("change", path);
      this.#isEmitting = false;
    }
  }
}

function summaryOf({ output, errors, warnings }: Transformed): string {
  return JSON.stringify([output?.code, errors, warnings]);
}
