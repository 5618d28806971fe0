import { onAbort } from "../call/abort.js";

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
  try {
    return await new Promise<T>((resolve, reject) => {
      own.signal.addEventListener("abort", () => reject(signal.reason));
      Promise.resolve(work(own.signal)).then(resolve, reject);
    });
  } finally {
    stopWaiting();
  }
}
