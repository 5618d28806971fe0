import { statSync } from "node:fs";

/** The coarsest resolution of file times. A file written more recently may change again without a new time. */
const CLOCK_STEP_MS = 2000;

/** Metadata that stays the same as long as the file does. Without it, only reading the file can tell. */
export function stampOf(path: string): string | undefined {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return Date.now() - ctimeMs < CLOCK_STEP_MS ? undefined : `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return undefined;
  }
}
