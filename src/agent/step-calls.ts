import { denied, isApproved } from "../call/approval.js";
import type { CallStart, StoredAnswer } from "../call/call.js";
import type { ToolResult } from "../call/tool-result.js";
import { uniqueId } from "../call/unique-id.js";
import { copyJson, isObject } from "../json/json.js";
import type { OwnBox } from "../toolbox/own-box.js";
import type { AgentEvent } from "./events.js";
import type { CallAnswer, ModelCall } from "./model.js";
import { runEach, toCallAnswer } from "./run-calls.js";
import type { RunLog } from "./run-log.js";
import type { OuterRun, RunPlan } from "./run-plan.js";

/** A model's call with its ids, and on resume with its answer. */
export interface StepCall extends ModelCall {
  /** What policy, events and answers know it by. */
  readonly callId: string;
  /** The tool's `context.callId`. */
  readonly uniqueId: string;
  readonly answer?: StoredAnswer;
}

/**
 * Runs the calls of one step, and gives their results and what the history keeps of them. `toolsOfStep` is the
 * step's index if its tools came from `prepareStep`, so that a pending call can find them again.
 */
export async function runStepCalls(
  plan: RunPlan,
  log: RunLog,
  box: OwnBox,
  calls: readonly StepCall[],
  toolsOfStep: number | undefined,
): Promise<{ results: ToolResult[]; answers: CallAnswer[] }> {
  const results = await runEach(calls, plan.concurrency, (start, call) =>
    runCall(plan, log, box, start, call),
  );
  const answers = calls.map((call, index) => {
    // There is a result at the index of each call.
    const result = results[index] as ToolResult;
    const answer = toCallAnswer(call, result);
    if (result.ok || !result.error.pending) return answer;
    const ids = { callId: call.callId, uniqueId: call.uniqueId, approvalId: uniqueId() };
    return { ...answer, pending: { ...result.error.pending, ...ids, toolsOfStep } };
  });
  return { results, answers };
}

/** Runs one call, and reports its start, progress and end. */
async function runCall(
  plan: RunPlan,
  log: RunLog,
  box: OwnBox,
  given: CallStart,
  call: StepCall,
): Promise<ToolResult> {
  const { callId, name, answer } = call;
  const about = { callId, name };
  let isRunning = true;
  // A tool that timed out may go on reporting.
  const report = (event: AgentEvent): void => void (isRunning && plan.emit(event));
  const agentRun: OuterRun = {
    plan,
    onEvent(event) {
      report({ type: "sub-agent", ...about, event });
      if (isRunning && event.type === "usage") log.addUsage(event.usage);
    },
  };
  const { signal, data } = plan;
  const start: CallStart = {
    ...plan.calls,
    ...given,
    options: {
      signal,
      data,
      callId,
      onProgress: (progress) => report({ type: "tool-progress", ...about, ...progress }),
    },
    id: call.uniqueId,
    answer,
    agentRun,
  };

  // A copy, so that a listener which redacts it for a log does not change the call.
  report({ type: "tool-start", ...about, args: copyJson(call.args) });
  // A call that a person has refused is not dispatched, so no middleware can answer it.
  const result = await (answer && !isApproved(answer.approval)
    ? box.refuse({ ...start, name: answer.name }, () =>
        denied(answer.name, isObject(answer.approval) ? answer.approval.reason : undefined),
      )
    : box.start(start));
  report({ type: "tool-end", ...about, result });
  isRunning = false;
  return result;
}
