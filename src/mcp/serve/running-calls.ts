import { waitAtMost } from "../wait.js";

/** How long aborted calls get to return their result. */
const ABORT_MS = 1000;

/** The tool calls that a server is running, so that it can let them finish before it stops. */
export class RunningCalls {
  /** True once `drain` was called. The server must not start another call. */
  isDraining = false;
  readonly #calls = new Map<AbortController, Promise<unknown>>();

  /** Runs a call with a signal that aborts when `signal` does, or when the time for draining is up. */
  run<T>(signal: AbortSignal, call: (signal: AbortSignal) => Promise<T>): Promise<T> {
    // On Node 20, `AbortSignal.any` with a signal that lives as long as the server leaks memory on each call.
    const controller = new AbortController();
    const abort = (): void => controller.abort(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    const result = call(controller.signal).finally(() => this.#calls.delete(controller));
    this.#calls.set(controller, result);
    return result;
  }

  /** Waits up to `graceMs` for the running calls, then aborts the rest. An aborted call still sends a result. */
  async drain(graceMs: number): Promise<void> {
    this.isDraining = true;
    if (graceMs > 0) await waitAtMost(graceMs, Promise.allSettled(this.#calls.values()));
    for (const controller of this.#calls.keys())
      controller.abort(new Error("The MCP server is shutting down"));
    await waitAtMost(ABORT_MS, Promise.allSettled(this.#calls.values()));
  }
}
