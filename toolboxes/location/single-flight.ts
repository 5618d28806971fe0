import { untilAborted } from "../shared/deadline.js";

interface Running<T> {
  result: Promise<T>;
  controller: AbortController;
  callers: number;
}

/** Deduplicates concurrent work: callers with the same key share one run, which is aborted once all of them have aborted. */
export class SingleFlight<T> {
  readonly #running = new Map<string, Running<T>>();

  async run(
    key: string,
    signal: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    signal?.throwIfAborted();
    let running = this.#running.get(key);
    if (!running) {
      const controller = new AbortController();
      running = { result: work(controller.signal), controller, callers: 0 };
      this.#running.set(key, running);
    }
    running.callers++;
    try {
      return await untilAborted(running.result, signal);
    } finally {
      if (--running.callers === 0) {
        this.#running.delete(key);
        running.controller.abort();
      }
    }
  }
}
