import { onAbort } from "./abort.js";
import type { Call, CallRequest } from "./call.js";
import { dispatch } from "./dispatch.js";
import { aborted, thrownBy } from "./failures.js";
import { instrumented } from "./instrument.js";
import { mergeLevels } from "./merge-policy.js";
import type { ToolResult } from "./tool-result.js";

/** Builds the `Call` for a resolved tool and dispatches it. It never rejects. */
export function startCall(request: CallRequest): Promise<ToolResult> {
  const { resolved, input, callerOptions } = request;
  const { tool, definition } = resolved;
  const { name } = definition;
  const options = mergeLevels(request, definition);
  if ("delegate" in tool) return tool.delegate(request).catch((thrown) => thrownBy(name, thrown, options));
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
  return instrumented(call, () => (options.signal ? untilAborted(call, options.signal) : dispatch(call)));
}

/** An abort also ends the wait for middleware or for an approver. */
function untilAborted(call: Call, signal: AbortSignal): Promise<ToolResult> {
  if (signal.aborted) return Promise.resolve(aborted(call.name, signal, false));
  return new Promise((resolve) => {
    const finish = (result: ToolResult): void => {
      stopWaiting();
      resolve(result);
    };
    const stopWaiting = onAbort(signal, () => finish(aborted(call.name, signal, call.hasStarted)));
    void dispatch(call).then(finish);
  });
}
