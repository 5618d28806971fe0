import type { ValidArguments } from "../arguments/parsed-arguments.js";
import { onAbort } from "./abort.js";
import { CallContext } from "./call-context.js";
import { timeoutOf } from "./call-options.js";
import { cutResult } from "./cut-result.js";
import { aborted, reported, thrownBy } from "./failures.js";
import { hasMark } from "./mark.js";
import type { CallOptions } from "./policy.js";
import type { Runnable } from "./resolved-tool.js";
import { failed, isToolResult, revised, succeeded, UNREPORTED, type ToolResult } from "./tool-result.js";

/** Timers take a longer delay for none at all. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** Runs the tool on arguments that have passed every check, for no longer than it may. It never throws or rejects. */
export function execute(
  tool: Runnable,
  reading: ValidArguments,
  options: CallOptions,
  context = tool.ignoresContext ? undefined : new CallContext(tool.definition.name, options),
  isApproved = false,
): ToolResult | Promise<ToolResult> {
  const timeoutMs = tool.options.timeoutMs ?? timeoutOf(options);
  return options.signal || timeoutMs <= LONGEST_TIMER
    ? invokeUntilStopped(tool, reading, options, context, isApproved, timeoutMs)
    : invoke(tool, reading, options, context, isApproved);
}

function invokeUntilStopped(
  tool: Runnable,
  reading: ValidArguments,
  options: CallOptions,
  context: CallContext | undefined,
  isApproved: boolean,
  timeoutMs: number,
): ToolResult | Promise<ToolResult> {
  const { signal } = options;
  const { name } = tool.definition;
  if (signal?.aborted) return aborted(name, signal);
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
      if (context) CallContext.abort(context, reason);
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
  reading: ValidArguments,
  options: CallOptions,
  context: CallContext | undefined,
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
  { repairs }: ValidArguments,
  context: CallContext | undefined,
  options: CallOptions,
): ToolResult {
  if (context) CallContext.finish(context);
  try {
    return cutResult(render(tool, value, repairs), options);
  } catch (thrown) {
    return failureOf(tool, thrown, context, options);
  }
}

function render(
  { definition: { name }, options }: Runnable,
  value: unknown,
  repairs: ValidArguments["repairs"],
): ToolResult {
  if (isToolResult(value)) {
    if (value.ok) return revised(value, { name, repairs: [...repairs, ...value.repairs] });
    if (hasMark(value.error, UNREPORTED)) throw value.error.cause;
    return revised(value, { name });
  }
  if (!options.toText) return succeeded(name, value, repairs);
  const text: unknown = options.toText(value);
  if (typeof text !== "string") throw new TypeError("toText must return a string.");
  return succeeded(name, value, repairs, text);
}

function failureOf(
  tool: Runnable,
  thrown: unknown,
  context: CallContext | undefined,
  options: CallOptions,
): ToolResult {
  if (context) CallContext.finish(context);
  return cutResult(thrownBy(tool.definition.name, thrown, options), options);
}
