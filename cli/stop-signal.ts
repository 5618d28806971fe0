import { constants } from "node:os";

/** A request to stop, from Ctrl-C or a supervisor. */
export interface Stop {
  readonly signal: AbortSignal;
  /** Resolves when `signal` aborts, to the shell's exit status for that signal. */
  readonly status: Promise<number>;
}

/** Turns the first SIGINT or SIGTERM into an abort, which running tools see. A second one kills the process. */
export function stopSignal(): Stop {
  const controller = new AbortController();
  const status = new Promise<number>((resolve) => {
    for (const name of ["SIGINT", "SIGTERM"] as const) {
      process.once(name, () => {
        controller.abort();
        resolve(128 + constants.signals[name]);
      });
    }
  });
  return { signal: controller.signal, status };
}
