// Maps an approver's "later" onto LangGraph's interrupt().
import type { ToolRunnableConfig } from "@langchain/core/tools";
import { denied, isApproved } from "../call/approval.js";
import type { Approval } from "../call/policy.js";
import { ToolError, type PendingApproval } from "../call/tool-error.js";
import { ToolResult } from "../call/tool-result.js";
import { isObject } from "../json/json.js";
import type { CallExtras } from "./bridge.js";

/** Runs a call, and interrupts the graph for as long as it is pending. Without a checkpointer it stays a failure. */
export async function interruptWhilePending(
  call: (more: CallExtras) => Promise<ToolResult>,
  config: ToolRunnableConfig,
  callsInTurn: number,
): Promise<ToolResult> {
  const mayInterrupt = callsInTurn <= 1 || hasOwnTask(config);
  // The node runs again on resume. The person's answer must be read even if the call no longer needs approval.
  let shown = mayInterrupt && isResuming(config) ? await remembered(null) : null;
  let more: CallExtras = {};
  for (;;) {
    if (shown) {
      const { interrupt } = await import("@langchain/langgraph");
      const approval: Approval = interrupt({
        callId: config.toolCall?.id,
        name: shown.name,
        args: shown.args,
      });
      if (!isApproved(approval)) return denied(shown.name, isObject(approval) ? approval.reason : undefined);
      more = { answer: { ...shown, approval } };
    }
    const result = await call(more);
    if (result.ok || !result.error.pending || !config.configurable?.__pregel_checkpointer) return result;
    if (!mayInterrupt) {
      const text = "The call needs approval, and has not run. Make it again, as the only call of your turn.";
      return ToolResult.failure(result.name, new ToolError("pending", text));
    }
    shown = await remembered(result.error.pending);
  }
}

/** Stores the call that a person is shown. On resume, the task in the same place gives what it stored then. */
async function remembered(pending: PendingApproval | null): Promise<PendingApproval | null> {
  const { task } = await import("@langchain/langgraph");
  return (await task("toolcrib_pending_call", () => ({ pending }))()).pending;
}

/** Whether an answer waits to be read. LangGraph has no public way to ask, so a test pins this. */
function isResuming({ configurable }: ToolRunnableConfig): boolean {
  const { resume = [], nullResume } = (configurable?.__pregel_scratchpad ?? {}) as {
    resume?: unknown[];
    nullResume?: unknown;
  };
  return resume.length > 0 || nullResume !== undefined;
}

/** Whether the call came by `Send`, as in `createAgent`. Otherwise a resume would run the turn's other calls again. */
function hasOwnTask({ metadata }: ToolRunnableConfig): boolean {
  return Array.isArray(metadata?.langgraph_path) && metadata.langgraph_path[0] === "__pregel_push";
}
