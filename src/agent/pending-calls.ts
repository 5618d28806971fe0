// A pending call is stored as a failed result with a `pending` record, so a paused history can be sent to any model.
import { denied } from "../call/approval.js";
import { withAnswer, type StoredAnswer } from "../call/call-options.js";
import { instrumented } from "../call/instrument.js";
import { isApproved } from "../call/merge-policy.js";
import type { Approval } from "../call/policy.js";
import { copyJson, isObject } from "../json/json.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { AgentError } from "./agent-error.js";
import type { CallAnswer, Message } from "./model.js";
import type { PendingCall } from "./step.js";

/** A person's answers to pending calls, by `callId`. A call without an answer stays pending. */
export type Answers = Readonly<Record<string, Approval | undefined>>;

/** The results that a history ends with, if it ends with any. */
export function lastResultsOf(history: readonly Message[]): readonly CallAnswer[] {
  const last = history.at(-1);
  return last?.role === "tool" ? last.results : [];
}

/** The calls that a history waits on. */
export function pendingCallsOf(history: readonly Message[]): PendingCall[] {
  return lastResultsOf(history).flatMap(({ callId, pending }) =>
    pending ? { callId, name: pending.name, args: copyJson(pending.args) } : [],
  );
}

/** The result that replaces a pending one when the user goes on without answering. */
export function toUnanswered({ pending, ...result }: CallAnswer): CallAnswer {
  return pending
    ? { ...result, text: "The call was not approved before the next message, and did not run." }
    : result;
}

/** The error for answers that cannot be used, given the ids of the pending calls. */
export function answersFault(answers: Answers, pendingIds: readonly string[]): Error | undefined {
  if (!isObject(answers as unknown) || Symbol.iterator in answers)
    return new TypeError("Pass an object of answers, such as { [callId]: true }.");
  for (const [callId, approval] of Object.entries(answers)) {
    const id = JSON.stringify(callId);
    if (!pendingIds.includes(callId)) {
      const ids = pendingIds.map((pending) => JSON.stringify(pending)).join(", ");
      const state = ids
        ? `The pending calls are ${ids}.`
        : "No call is pending: it may have been answered already.";
      return new AgentError("not-pending", `There is no pending call ${id}. ${state}`);
    }
    if (isAnswer(approval) && typeof (isObject(approval) ? approval.approved : approval) !== "boolean")
      return new TypeError(`The answer for ${id} must be true, false or { approved, reason }.`);
  }
  return undefined;
}

/** Whether a call is answered now, and not left pending. */
export function isAnswer(approval: Approval | undefined): approval is Exclude<Approval, "later"> {
  return approval !== undefined && approval !== "later";
}

/** Binds each answer to the tool and arguments of its call. Throws, before anything runs, if one is not usable. */
export function bindAnswers(history: readonly Message[], answers: Answers): Map<string, StoredAnswer> {
  const fault = answersFault(
    answers,
    pendingCallsOf(history).map(({ callId }) => callId),
  );
  if (fault) throw fault;
  const bound = new Map<string, StoredAnswer>();
  for (const { callId, pending } of lastResultsOf(history)) {
    const approval = Object.hasOwn(answers, callId) ? answers[callId] : undefined;
    if (pending && isAnswer(approval)) bound.set(callId, { ...pending, approval });
  }
  if (history.length === 0 || history.at(-1)?.role === "assistant")
    throw new AgentError(
      "not-pending",
      "There is nothing to resume. Load the history of a paused run, or call run().",
    );
  return bound;
}

/** Makes each call to `box` carry its answer. A refused call is not dispatched, so no middleware can answer it. */
export function withAnswersByCall(
  box: ToolBox,
  answers: ReadonlyMap<string, StoredAnswer>,
): Pick<ToolBox, "call"> {
  return {
    call(name, input, options = {}) {
      const answer = answers.get(options.callId ?? "");
      if (isApproved(answer?.approval)) return box.call(name, input, withAnswer(options, answer));
      const reason = isObject(answer?.approval) ? answer.approval.reason : undefined;
      const refused = { name: answer?.name ?? name, input, options };
      return instrumented(refused, () => Promise.resolve(denied(refused.name, reason)));
    },
  };
}
