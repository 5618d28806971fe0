import { LLMError } from "toolcrib";
import { sleep, withDeadline } from "../shared/deadline.js";
import { SERVICE } from "./nominatim.js";

/** How requests are spaced. */
export interface RateLimit {
  minIntervalMs: number;
  maxWaitMs: number;
}

const queues = new Map<string, RequestQueue>();

/**
 * Sends requests to one server one at a time. The pause runs from the end of a request, since only then is it
 * certain that the server has seen it: a slow connection cannot bring two requests closer together.
 */
export class RequestQueue {
  #tail: Promise<unknown> = Promise.resolve();
  #length = 0;
  #lastEnd = -Infinity;

  /** The queue that every toolbox shares for this server. */
  static for(server: URL): RequestQueue {
    const queue = queues.get(server.origin) ?? new RequestQueue();
    queues.set(server.origin, queue);
    return queue;
  }

  /** Runs `request` in its turn, or fails without running it if that takes longer than `maxWaitMs`. */
  async run<T>(pace: RateLimit, signal: AbortSignal, request: () => Promise<T>): Promise<T> {
    if (this.#length * pace.minIntervalMs > pace.maxWaitMs) throw tooBusy();
    const previous = this.#tail;
    let leave = (): void => {};
    const left = new Promise<void>((resolve) => (leave = resolve));
    // Leaving early must not let the next request overtake those ahead.
    this.#tail = previous.then(() => left);
    this.#length++;
    try {
      await withDeadline(pace.maxWaitMs, signal, tooBusy, async (waiting) => {
        await previous;
        const remaining = (): number => this.#lastEnd + pace.minIntervalMs - performance.now();
        // A timer can fire a little early.
        while (remaining() > 0) await sleep(Math.ceil(remaining()), waiting);
      });
      return await request().finally(() => (this.#lastEnd = performance.now()));
    } finally {
      this.#length--;
      leave();
    }
  }
}

function tooBusy(): LLMError {
  return new LLMError(
    `${SERVICE} has a rate limit, and too many look-ups are waiting. Try again shortly, with fewer at once.`,
  );
}
