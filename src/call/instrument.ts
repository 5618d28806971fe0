import { precheckOf } from "./call-options.js";
import { reportFailure } from "./failures.js";
import type { CallOptions, ObservedCall } from "./policy.js";
import type { ToolDefinition } from "./tool-definition.js";
import { failed, type ToolResult } from "./tool-result.js";

/** A `Call`, or as much of one as is known when no tool was found. */
interface Observable {
  readonly name: string;
  readonly input: unknown;
  readonly options: CallOptions;
  readonly resolved?: { readonly definition: ToolDefinition };
  readonly isApproved?: boolean;
}

/** Does `work` inside the policy's `instrument`. */
export function instrumented(call: Observable, work: () => Promise<ToolResult>): Promise<ToolResult> {
  const { instrument, callId, data, traceContext } = call.options;
  if (!instrument || precheckOf(call.options)?.isDryRun) return work();
  const observed: ObservedCall = {
    name: call.name,
    input: call.input,
    definition: call.resolved?.definition,
    callId,
    data,
    traceContext,
    wasApproved: () => call.isApproved === true,
  };
  return observe(instrument, observed, work, (cause) =>
    reportFailure(failed(call.name, "execution", "instrument failed", { cause }), call.options),
  );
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
