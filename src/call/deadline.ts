import { onAbort } from "./abort.js";
import { CallContext } from "./call-context.js";
import { timeoutOf } from "./call-options.js";
import type { Call } from "./call.js";
import { aborted } from "./failures.js";
import { failed, type ToolResult } from "./tool-result.js";

/** `setTimeout` fires at once for a longer delay. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** Does `work` until the time is up or the caller aborts. Then it fires the tool's signal, and drops what comes later. */
export function withDeadline(
  { name, tool, options }: Call,
  context: CallContext,
  work: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const { signal } = options;
  const timeoutMs = tool.options.timeoutMs ?? timeoutOf(options);
  if (!signal && !(timeoutMs <= LONGEST_TIMER)) return work();
  if (signal?.aborted) return Promise.resolve(aborted(name, signal, false));

  let timer: ReturnType<typeof setTimeout> | undefined;
  let stopWaiting: (() => void) | undefined;
  return new Promise<ToolResult>((resolve, reject) => {
    const stop = (result: ToolResult, reason: unknown): void => {
      clearTimeout(timer);
      resolve(result);
      CallContext.abort(context, reason);
    };
    const timeUp = (): void => {
      const message = `The tool timed out after ${timeoutMs} ms; its work may still have happened, so check before you repeat it.`;
      stop(failed(name, "timeout", message), new DOMException(message, "TimeoutError"));
    };
    if (timeoutMs <= LONGEST_TIMER) timer = setTimeout(timeUp, timeoutMs);
    stopWaiting = signal && onAbort(signal, () => stop(aborted(name, signal), signal.reason));
    work().then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    stopWaiting?.();
  });
}
