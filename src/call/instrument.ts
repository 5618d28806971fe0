import { reported } from "./failures.js";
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

/** Does `work` inside the policy's `instrument`. Whatever that does, the work runs once and its result is returned. */
export function instrumented(call: Observable, work: () => Promise<ToolResult>): Promise<ToolResult> {
  const { instrument, callId, data } = call.options;
  if (!instrument) return work();
  const observed: ObservedCall = {
    name: call.name,
    input: call.input,
    definition: call.resolved?.definition,
    callId,
    data,
    wasApproved: () => call.isApproved === true,
  };
  let result: Promise<ToolResult> | undefined;
  const run = (): Promise<ToolResult> => (result ??= work());
  new Promise((resolve) => resolve(instrument(observed, run))).catch((cause: unknown) =>
    reported(failed(call.name, "execution", "instrument failed", { cause }), call.options),
  );
  return run();
}
