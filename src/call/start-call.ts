import { onAbort } from "./abort.js";
import { precheckOf } from "./call-options.js";
import type { Call, CallRequest } from "./call.js";
import { dispatch } from "./dispatch.js";
import { dryRun, notRun } from "./dry-run.js";
import { aborted, failureFromError } from "./failures.js";
import { instrumented } from "./instrument.js";
import { mergeLevels } from "./merge-policy.js";
import type { ToolResult } from "./tool-result.js";

/** Builds the `Call` for a resolved tool and dispatches it. It never rejects. */
export function startCall(request: CallRequest): Promise<ToolResult> {
  const { resolved, input, callerOptions } = request;
  const { tool, definition } = resolved;
  const { name } = definition;
  const options = mergeLevels(request, definition);
  if ("delegate" in tool)
    return tool.delegate(request).catch((thrown) => failureFromError(name, thrown, options));
  const call: Call = {
    resolved,
    input,
    callerOptions,
    name,
    tool,
    options,
    isApproved: false,
    hasStarted: false,
    isSerialized: false,
  };
  if (precheckOf(options)?.isDryRun) return untilAborted(call, () => dryRun(call).catch(() => notRun(name)));
  return instrumented(call, () => untilAborted(call, dispatch));
}

/** An abort also ends the wait for middleware or for an approver. */
function untilAborted(call: Call, work: (call: Call) => Promise<ToolResult>): Promise<ToolResult> {
  const { signal } = call.options;
  if (!signal) return work(call);
  if (signal.aborted) return Promise.resolve(aborted(call.name, signal, false));
  return new Promise((resolve) => {
    const finish = (result: ToolResult): void => {
      stopWaiting();
      resolve(result);
    };
    const stopWaiting = onAbort(signal, () => finish(aborted(call.name, signal, call.hasStarted)));
    void work(call).then(finish);
  });
}
