import type { Call, Level } from "./call.js";
import { debugLog, isDebugging } from "./debug-log.js";
import { reportFailure } from "./failures.js";
import { failed, type ToolResult } from "./tool-result.js";

/** Does the `work` of a call in sight of the debug log, and of the `instrument` of every level. */
export function instrumented<C extends Call<unknown>>(
  call: C,
  work: (call: C) => Promise<ToolResult>,
): Promise<ToolResult> {
  if (!isDebugging() || call.isPassedOn) return inInstruments(call, work);
  const started = Date.now();
  return inInstruments(call, work).then((result) => {
    // A real call follows a dry run, unless that finds it pending.
    const isFinal = !call.precheck?.isDryRun || (!result.ok && result.error.kind === "pending");
    return isFinal ? debugLog(result, started) : result;
  });
}

/** A function that several levels have watches once. */
function inInstruments<C extends Call<unknown>>(
  call: C,
  work: (call: C) => Promise<ToolResult>,
): Promise<ToolResult> {
  if (!call.levels.some(hasInstrument) || call.precheck?.isDryRun) return work(call);
  const { input, tool, options } = call;
  const { callId, data, traceContext } = options;
  const wasApproved = (): boolean => call.isApproved;
  const onFault = (cause: unknown): unknown =>
    reportFailure(failed(call.name, "execution", "instrument failed", { cause }), options);

  const levels = call.levels.filter(hasInstrument);
  const watch = (index: number): Promise<ToolResult> => {
    const level = levels[index];
    if (!level) return work(call);
    const { policy, definition } = level;
    if (levels.findIndex((outer) => outer.policy.instrument === policy.instrument) < index)
      return watch(index + 1);
    const known = tool === undefined ? undefined : definition;
    const observed = {
      name: definition.name,
      input,
      definition: known,
      callId,
      data,
      traceContext,
      wasApproved,
    };
    return observe(policy.instrument, observed, () => watch(index + 1), onFault);
  };
  return watch(0);
}

function hasInstrument({ policy, isRepeat, isSameTool }: Level): boolean {
  return Boolean(policy.instrument) && !(isRepeat && isSameTool);
}

/** Does `work` inside a hook that only watches. Whatever the hook does, the work runs once and its outcome is returned. */
export function observe<Subject, T>(
  hook: ((subject: Subject, run: () => Promise<T>) => unknown) | undefined,
  subject: Subject,
  work: () => Promise<T>,
  onFault = (cause: unknown): unknown => console.error("toolcrib: an instrument hook failed:", cause),
): Promise<T> {
  if (!hook) return work();
  let outcome: Promise<T> | undefined;
  const run = (): Promise<T> => (outcome ??= work());
  new Promise((resolve) => resolve(hook(subject, run))).catch(async (cause: unknown) => {
    // A hook that passes on the work's own error has not failed.
    if ((await run().catch((error: unknown) => error)) !== cause) onFault(cause);
  });
  return run();
}
