import { MAX_DELAY_MS, onAbort } from "./abort.js";
import { CallContext } from "./call-context.js";
import type { Call } from "./call.js";
import { aborted } from "./failures.js";
import { discard } from "./streams.js";
import { failed, type ToolFailure } from "./tool-result.js";

/** Stops the wait for a tool when its time is up or the caller aborts, and fires the tool's signal. */
export interface Deadline {
  /** Settles as `work` does, unless the call is stopped first. Then it rejects, and what comes later is discarded. */
  limit<T>(work: T): T | Promise<Awaited<T>>;
  /** Why the call was stopped, if it was. */
  readonly failure?: ToolFailure | undefined;
  /** Removes the timer and the listener. */
  clear(): void;
}

/** The deadline of a call that has neither a timeout nor a signal. */
const NO_DEADLINE: Deadline = { limit: (work) => work, clear() {} };

/** Starts the clock for a tool that is about to run. */
export function startDeadline(call: Call, context: CallContext): Deadline {
  const { tool, options } = call;
  const timeoutMs = tool.options.timeoutMs ?? options.timeoutMs ?? Infinity;
  return options.signal || timeoutMs <= MAX_DELAY_MS
    ? runningDeadline(call, context, timeoutMs)
    : NO_DEADLINE;
}

function runningDeadline(
  { name, options: { signal } }: Call,
  context: CallContext,
  timeoutMs: number,
): Deadline {
  let failure: ToolFailure | undefined;
  let interrupt: ((reason: unknown) => void) | undefined;
  const stop = (result: ToolFailure, reason: unknown): void => {
    failure = result;
    clear();
    interrupt?.(reason);
    CallContext.abort(context, reason);
  };
  const timeUp = (): void => {
    const message = `The tool timed out after ${timeoutMs} ms; its work may still have happened, so check before you repeat it.`;
    stop(failed(name, "timeout", message), new DOMException(message, "TimeoutError"));
  };
  const timer = timeoutMs <= MAX_DELAY_MS ? setTimeout(timeUp, timeoutMs) : undefined;
  const stopWaiting = signal && onAbort(signal, () => stop(aborted(name, signal), signal.reason));
  function clear(): void {
    clearTimeout(timer);
    stopWaiting?.();
  }

  return {
    limit: (work) =>
      new Promise((resolve, reject) => {
        interrupt = reject;
        if (failure) reject(failure.error);
        Promise.resolve(work)
          .then((value) => (failure ? discard(value) : resolve(value)))
          .catch(reject);
      }),
    get failure() {
      return failure;
    },
    clear,
  };
}
