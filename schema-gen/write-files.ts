import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { GenerateError } from "./generate-error.js";

/** A file's bytes as they were read, and as they should be. `undefined` stands for no file. */
export interface FileChange {
  readonly path: string;
  readonly before: Buffer | undefined;
  readonly after: Buffer | undefined;
}

/** The name that `stagedPath` gives, with the id of the process. */
const STAGED = /^\..+\.[cm]?[jt]sx?\.(\d+)\.tmp$/;

/** Makes all of the changes or none. A reader, such as a bundler that watches, never sees half a file. */
export function writeFiles(changes: readonly FileChange[]): void {
  const done: FileChange[] = [];
  let current: string | undefined;
  try {
    for (const change of changes) {
      current = change.path;
      stage(change);
    }
    for (const change of changes) {
      current = change.path;
      if (change.after) renameSync(stagedPath(current), current);
      else rmSync(current);
      done.push(change);
    }
  } catch (error) {
    for (const { path } of changes) if (existsSync(stagedPath(path))) rmSync(stagedPath(path));
    for (const { path, before } of done) {
      if (before) writeFileSync(path, before);
      else rmSync(path, { force: true });
    }
    const message = `cannot write this file: ${(error as Error).message}`;
    const remedy =
      "See that the file and its folder can be written, and run `toolcrib generate` again. Nothing was changed.";
    throw new GenerateError([{ severity: "error", file: current, message, remedy }]);
  }
}

/** Removes the temporary files that a killed run left in the folders of `paths`. Those of a live run stay. */
export function removeLeftovers(paths: Iterable<string>): void {
  for (const folder of new Set([...paths].map((path) => dirname(path)))) {
    try {
      for (const name of readdirSync(folder)) {
        const pid = STAGED.exec(name)?.[1];
        if (pid !== undefined && !isOtherProcess(Number(pid))) rmSync(join(folder, name), { force: true });
      }
    } catch {
      // A leftover in a read-only folder does no harm.
    }
  }
}

// In a container, each run may get the same id.
function isOtherProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function stage({ path, before, after }: FileChange): void {
  if (before) {
    // Renaming would replace a read-only file, or lose an edit that was saved during the run.
    accessSync(path, constants.W_OK);
    const now = readFileSync(path);
    if (!now.equals(before) && !after?.equals(now)) throw new Error("it changed while the generator ran.");
  }
  if (!after) return;
  writeFileSync(stagedPath(path), after);
  if (before) chmodSync(stagedPath(path), statSync(path).mode);
}

function stagedPath(path: string): string {
  return join(dirname(path), `.${basename(path)}.${process.pid}.tmp`);
}
