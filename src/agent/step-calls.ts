import { mayPause } from "../call/approval.js";
import type { ToolResult } from "../call/tool-result.js";
import { copyJson } from "../json/json.js";
import { toOwnBox } from "../toolbox/to-tool-box.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { reportingCalls } from "./events.js";
import type { CallAnswer, ModelCall } from "./model.js";
import { runCalls, toCallAnswer } from "./run-calls.js";
import type { RunPlan } from "./run-plan.js";

/**
 * Runs the calls of one step, and gives their results and what the history keeps of them. `toolsOfStep` is the
 * step's index if its tools came from `prepareStep`, so that a pending call can find them again.
 */
export async function runStepCalls(
  { emit, callOptions }: RunPlan,
  box: Pick<ToolBox, "call">,
  calls: readonly ModelCall[],
  toolsOfStep: number | undefined,
): Promise<{ results: ToolResult[]; answers: CallAnswer[] }> {
  const results = await runCalls(reportingCalls(box, emit), copyJson(calls), callOptions);
  const answers = calls.map((call, index) => {
    // There is a result at the index of each call.
    const result = results[index] as ToolResult;
    const pending = !result.ok && result.error.pending;
    return { ...toCallAnswer(call, result), ...(pending && { pending: { ...pending, toolsOfStep } }) };
  });
  return { results, answers };
}

/** Whether an approver may answer "later" to a call. */
export function callMayPause({ callOptions }: RunPlan, box: ToolBox, { name }: ModelCall): boolean {
  try {
    const resolved = toOwnBox(box).resolveTool(name);
    return resolved !== undefined && mayPause(resolved, callOptions);
  } catch {
    // The call itself reports why the tool is unavailable.
    return false;
  }
}
