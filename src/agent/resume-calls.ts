// From a person's answers to the calls that a resumed run starts with.
import { claimApproval } from "../call/claim.js";
import type { Approval } from "../call/policy.js";
import { copyJson } from "../json/json.js";
import type { AssistantMessage, Message } from "./model.js";
import { questionsOf, waitingCallsOf } from "./pending-calls.js";
import type { RunPlan } from "./run-plan.js";
import type { StepCall } from "./step-calls.js";

/** Answers by the `callId` of a pending call. */
export type AnswerMap = ReadonlyMap<string, Approval>;

/**
 * Claims the answers in the order of their calls, so that of two equal resumes one gets all. It stops at one that
 * cannot be claimed, and gives the `fault`. Those claimed before it cannot be given back, so they must still run.
 */
export async function claimAnswers(
  { claim }: RunPlan,
  history: readonly Message[],
  answers: AnswerMap,
): Promise<{ claimed: AnswerMap; fault?: { callId: string; cause?: unknown } }> {
  const claimed = new Map<string, Approval>();
  for (const { callId, approvalId } of waitingCallsOf(history).flatMap(questionsOf)) {
    const approval = answers.get(callId);
    if (approval === undefined) continue;
    try {
      if (!(await claimApproval(approvalId, claim))) return { claimed, fault: { callId } };
    } catch (cause) {
      return { claimed, fault: { callId, cause } };
    }
    claimed.set(callId, approval);
  }
  return { claimed };
}

/** The waiting calls that have an answer, each bound to the tool and arguments that were shown. */
export function answeredCalls(history: readonly Message[], answers: AnswerMap): StepCall[] {
  // A valid history has the calls right before their results.
  const { calls } = history.at(-2) as AssistantMessage;
  return waitingCallsOf(history).flatMap((waiting, index) => {
    const call = calls[index];
    if (!waiting || !call || !questionsOf(waiting).some(({ callId }) => answers.has(callId))) return [];
    const { callId, uniqueId, name, args, depth, subAgent } = waiting;
    const answer = subAgent
      ? { name, args, depth, approval: true, subAgent: { ...subAgent, answers } }
      : { name, args, depth, approval: answers.get(callId) ?? false };
    return { ...copyJson(call), callId, uniqueId, answer };
  });
}
