/** For each group of inputs, the earliest `performance.now()` of a check that can still be trusted. */
export interface Freshness {
  readonly project: number;
  readonly installed: number;
}

/** Outside a build, how long a check of installed packages is reused. */
const RECHECK_MS = 1000;

/** For a module that was asked for at `time`: it reflects every edit of the project's files before then. */
export function freshSince(time = performance.now()): Freshness {
  return { project: time, installed: time - RECHECK_MS };
}

/** For a build that starts now: the whole file system is checked, once. */
export function freshNow(): Freshness {
  const now = performance.now();
  return { project: now, installed: now };
}
