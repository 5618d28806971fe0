// Maps an approver's "later" onto LangGraph's interrupt().
import type { ToolRunnableConfig } from "@langchain/core/tools";
import { denied } from "../call/approval.js";
import { withAnswer } from "../call/call-options.js";
import { isApproved } from "../call/merge-policy.js";
import type { Approval, CallOptions } from "../call/policy.js";
import { ToolError } from "../call/tool-error.js";
import { ToolResult } from "../call/tool-result.js";
import { isObject } from "../json/json.js";

/** Runs a call, and interrupts the graph for as long as it is pending. Without a checkpointer it stays a failure. */
export async function interruptWhilePending(
  call: (options: CallOptions) => Promise<ToolResult>,
  config: ToolRunnableConfig,
  callsInTurn: number,
): Promise<ToolResult> {
  let result = await call({});
  while (!result.ok && result.error.pending && config.configurable?.__pregel_checkpointer) {
    if (callsInTurn > 1 && !hasOwnTask(config)) {
      const text = "The call needs approval, and has not run. Make it again, as the only call of your turn.";
      return ToolResult.failure(result.name, new ToolError("pending", text));
    }
    const { interrupt, task } = await import("@langchain/langgraph");
    const { pending } = result.error;
    // The node runs again on resume. A task gives its stored result then: the call that the person was shown.
    const shown = await task("toolcrib_pending_call", () => pending)();
    const approval: Approval = interrupt({ callId: config.toolCall?.id, name: shown.name, args: shown.args });
    if (!isApproved(approval)) return denied(result.name, isObject(approval) ? approval.reason : undefined);
    result = await call(withAnswer({}, { ...shown, approval }));
  }
  return result;
}

/** Whether the call came by `Send`, as in `createAgent`. Otherwise a resume would run the turn's other calls again. */
function hasOwnTask({ metadata }: ToolRunnableConfig): boolean {
  return Array.isArray(metadata?.langgraph_path) && metadata.langgraph_path[0] === "__pregel_push";
}
