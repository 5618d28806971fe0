import type { Accepted } from "../arguments/reading.js";
import { onAbort } from "./abort.js";
import { CallContext } from "./call-context.js";
import { timeoutOf } from "./call-options.js";
import { aborted, reported, thrownBy } from "./failures.js";
import { hasMark } from "./mark.js";
import type { CallOptions } from "./policy.js";
import type { Runnable } from "./runnable.js";
import { failed, isToolResult, revised, succeeded, UNREPORTED, type ToolResult } from "./tool-result.js";

/** Timers take a longer delay for none at all. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** Runs the tool on arguments that have passed every check, for no longer than it may. It never throws or rejects. */
export function execute(
  tool: Runnable,
  reading: Accepted,
  options: CallOptions,
  context = new CallContext(tool.definition.name, options),
  isApproved = false,
): ToolResult | Promise<ToolResult> {
  const { signal } = options;
  const { name } = tool.definition;
  if (signal?.aborted) return aborted(name, signal);
  const timeoutMs = tool.options.timeoutMs ?? timeoutOf(options);
  if (!signal && timeoutMs > LONGEST_TIMER) return invoke(tool, reading, options, context, isApproved);

  return new Promise((resolve) => {
    let isOver = false;
    const finish = (result: ToolResult): void => {
      isOver = true;
      clearTimeout(timer);
      stopWaiting?.();
      resolve(result);
    };
    const stop = (result: ToolResult, reason: unknown): void => {
      finish(result);
      CallContext.abort(context, reason);
    };
    const timeUp = (): void => {
      const message = `The tool timed out after ${timeoutMs} ms; its work may still have happened, so check before you repeat it.`;
      stop(failed(name, "timeout", message), new DOMException(message, "TimeoutError"));
    };
    const timer = timeoutMs > LONGEST_TIMER ? undefined : setTimeout(timeUp, timeoutMs);
    const stopWaiting = signal && onAbort(signal, () => stop(aborted(name, signal), signal.reason));
    // A tool that was told to stop usually rejects with that very reason, which is no news.
    const onError: CallOptions["onError"] = (_, { error }) => {
      if (!isOver) reported({ ok: false, name, error, text: error.message }, options);
    };
    const result = invoke(tool, reading, options, context, isApproved, { ...options, onError });
    if (result instanceof Promise) void result.then(finish);
    else finish(result);
  });
}

function invoke(
  tool: Runnable,
  reading: Accepted,
  options: CallOptions,
  context: CallContext,
  isApproved: boolean,
  reporting = options,
): ToolResult | Promise<ToolResult> {
  try {
    const value = tool.invoke(tool.bind(reading.value, context), options, isApproved);
    if (typeof (value as PromiseLike<unknown> | undefined)?.then !== "function") {
      return resultOf(tool, value, reading, context, reporting);
    }
    return Promise.resolve(value).then(
      (awaited) => resultOf(tool, awaited, reading, context, reporting),
      (thrown: unknown) => failureOf(tool, thrown, context, reporting),
    );
  } catch (thrown) {
    return failureOf(tool, thrown, context, reporting);
  }
}

function resultOf(
  tool: Runnable,
  value: unknown,
  { repairs }: Accepted,
  context: CallContext,
  options: CallOptions,
): ToolResult {
  const { name } = tool.definition;
  CallContext.finish(context);
  try {
    if (isToolResult(value)) {
      if (!value.ok && hasMark(value.error, UNREPORTED)) return thrownBy(name, value.error.cause, options);
      return revised(value, value.ok ? { name, repairs: [...repairs, ...value.repairs] } : { name });
    }
    if (!tool.options.toText) return succeeded(name, value, repairs);
    const text: unknown = tool.options.toText(value);
    if (typeof text !== "string") throw new TypeError("toText must return a string.");
    return succeeded(name, value, repairs, text);
  } catch (thrown) {
    return thrownBy(name, thrown, options);
  }
}

function failureOf(tool: Runnable, thrown: unknown, context: CallContext, options: CallOptions): ToolResult {
  CallContext.finish(context);
  return thrownBy(tool.definition.name, thrown, options);
}
