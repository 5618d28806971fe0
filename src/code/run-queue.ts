// Each run takes a thread and its own memory. The count is the process's, since servers often make a box per request.
import { AsyncLocalStorage } from "node:async_hooks";
import { onAbort } from "../call/abort.js";

const insideRun = new AsyncLocalStorage<true>();
const waiting = new Set<{ readonly maxRuns: number; start(): void }>();
let running = 0;

/** Does `run` once fewer than `maxRuns` are under way. Gives nothing if the signal fires first. */
export async function whenFewerRuns<T>(
  maxRuns: number,
  signal: AbortSignal,
  run: () => Promise<T>,
): Promise<T | undefined> {
  if (signal.aborted) return undefined;
  // Code whose tool runs more code would otherwise wait for its own place.
  if (running < maxRuns || insideRun.getStore()) running++;
  else if (!(await waitForPlace(maxRuns, signal))) return undefined;
  try {
    return await insideRun.run(true, run);
  } finally {
    running--;
    for (const waiter of waiting) if (running < waiter.maxRuns) waiter.start();
  }
}

function waitForPlace(maxRuns: number, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const leave = (hasPlace: boolean): void => {
      waiting.delete(waiter);
      stopWaiting();
      if (hasPlace) running++;
      resolve(hasPlace);
    };
    const waiter = { maxRuns, start: () => leave(true) };
    const stopWaiting = onAbort(signal, () => leave(false));
    waiting.add(waiter);
  });
}
