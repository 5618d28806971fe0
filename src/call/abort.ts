import { cached } from "../json/cached.js";

/** The longest delay that a timer takes. A longer one fires at once. */
export const MAX_DELAY_MS = 2 ** 31 - 1;

/** One real listener serves all the calls that share a signal, since Node warns of a leak from the eleventh on. */
const waiting = /* @__PURE__ */ new WeakMap<AbortSignal, Set<() => void>>();

function notify(this: AbortSignal): void {
  for (const listener of [...(waiting.get(this) ?? [])]) listener();
}

/** Calls `listener` when the signal fires. Returns the function that stops waiting. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  const listeners = cached(waiting, signal, () => new Set());
  if (listeners.size === 0) signal.addEventListener("abort", notify);
  listeners.add(listener);
  return () => {
    if (listeners.delete(listener) && listeners.size === 0) signal.removeEventListener("abort", notify);
  };
}

/** Settles as `work` does, unless the signal aborts first. Then it rejects with the signal's reason. */
export function raceAbort<T>(signal: AbortSignal, work: () => T | Promise<T>): Promise<T> {
  let stopWaiting: (() => void) | undefined;
  return new Promise<T>((resolve, reject) => {
    if (signal.aborted) return reject(signal.reason);
    stopWaiting = onAbort(signal, () => reject(signal.reason));
    Promise.resolve(work()).then(resolve, reject);
  }).finally(() => stopWaiting?.());
}

/**
 * Does `work`, but rejects as soon as `signal` aborts, even if the work takes no notice. The work gets a signal of
 * its own, because SDKs leave their listeners behind, and those would pile up on the caller's.
 */
export async function untilAborted<T>(
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal | undefined) => Promise<T>,
): Promise<T> {
  if (!signal) return work(undefined);
  signal.throwIfAborted();
  const own = new AbortController();
  const stopWaiting = onAbort(signal, () => own.abort(signal.reason));
  return raceAbort(own.signal, () => work(own.signal)).finally(stopWaiting);
}

/** Waits for `ms`. On an abort it rejects with the signal's reason, and leaves no timer behind. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const wait = (): Promise<void> =>
    new Promise((resolve) => (timer = setTimeout(resolve, Math.min(ms, MAX_DELAY_MS))));
  return untilAborted(signal, wait).finally(() => clearTimeout(timer));
}
