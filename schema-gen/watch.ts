import { existsSync, readdirSync, statSync, watch as watchFolder, type FSWatcher } from "node:fs";
import { dirname, join } from "node:path";
import type { Outcome } from "./run.js";

/** An editor saves in several steps, and a checkout touches many files. */
const SETTLE_MS = 40;
/** How often to look at folders that the system cannot watch. */
const POLL_MS = 1000;

/** Names that cannot be a source, a config or a folder of them. */
const IRRELEVANT = /\.(?:tmp|log|map|md|tsbuildinfo|sw.)$|~$/;
const PACKAGES = /^(?:node_modules|package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;

/** Work that can be done again after an edit. */
export interface Job<Result = Outcome> {
  attempt(): Result;
  /** What to watch after the last attempt: these paths, and everything below these folders. */
  inputs(): { paths: readonly string[]; folders: readonly string[] };
  /** Called when packages were installed or removed. */
  forget?(): void;
}

/** Runs a job now and after every edit, until the returned function is called. `report` gets each result or error. */
export function watch<Result>(job: Job<Result>, report: (outcome: Result) => void): () => void {
  const watchers = new Map<string, FSWatcher>();
  let timer: NodeJS.Timeout | undefined;

  const schedule = (delay: number): void => {
    clearTimeout(timer);
    timer = setTimeout(update, delay);
  };

  const open = (folder: string): FSWatcher =>
    watchFolder(folder, (_event, name) => {
      if (name !== null && IRRELEVANT.test(name)) return;
      if (name !== null && PACKAGES.test(name)) job.forget?.();
      schedule(SETTLE_MS);
    }).on("error", () => schedule(SETTLE_MS));

  function follow(): void {
    const { paths, folders } = job.inputs();
    const wanted = new Set([".", ...paths.map(dirname), ...folders.flatMap(foldersBelow)]);
    // A folder that was removed and made again has its old name, but needs a new watcher.
    const keys = new Map([...wanted].map(nearestExisting).map((folder) => [identity(folder), folder]));
    for (const [key, watcher] of watchers) {
      if (keys.has(key)) continue;
      watcher.close();
      watchers.delete(key);
    }
    for (const [key, folder] of keys) {
      if (watchers.has(key)) continue;
      try {
        watchers.set(key, open(folder));
        // It may have changed between being read and being watched.
        schedule(SETTLE_MS);
      } catch {
        schedule(POLL_MS);
      }
    }
  }

  function update(): void {
    const outcome = job.attempt();
    try {
      follow();
    } catch {
      // A folder went away while it was being listed.
      schedule(POLL_MS);
    }
    report(outcome);
  }

  update();
  return () => {
    clearTimeout(timer);
    for (const watcher of watchers.values()) watcher.close();
  };
}

function foldersBelow(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  const inner = entries.filter(
    (entry) => entry.isDirectory() && entry.name !== "node_modules" && !entry.name.startsWith("."),
  );
  return [folder, ...inner.flatMap(({ name }) => foldersBelow(join(folder, name)))];
}

function nearestExisting(folder: string): string {
  return existsSync(folder) || dirname(folder) === folder ? folder : nearestExisting(dirname(folder));
}

function identity(folder: string): string {
  const { dev, ino, birthtimeMs } = statSync(folder);
  return `${dev} ${ino} ${birthtimeMs}`;
}
