// A pending call is stored as a failed result with a `pending` record, so a paused history can be sent to any model.
import type { Approval } from "../call/policy.js";
import { hashOf } from "../json/hash.js";
import { canonicalText, copyJson, isObject } from "../json/json.js";
import { AgentError } from "./agent-error.js";
import type { CallAnswer, Message, PendingRecord } from "./model.js";
import type { PendingCall } from "./step.js";

/** A person's answers to pending calls, by `callId`. A call without an answer stays pending. */
export type Answers = Readonly<Record<string, Approval | undefined>>;

/** The results that a history ends with, if it ends with any. */
export function lastResultsOf(history: readonly Message[]): readonly CallAnswer[] {
  const last = history.at(-1);
  return last?.role === "tool" ? last.results : [];
}

/** A call that waits, with all of its ids. */
export type WaitingCall = PendingRecord & Required<Pick<PendingRecord, "callId" | "uniqueId" | "approvalId">>;

/** For each of the last results, its call if that waits. */
export function waitingCallsOf(history: readonly Message[]): (WaitingCall | undefined)[] {
  let hash: string | undefined;
  return lastResultsOf(history).map(({ callId, pending }) => {
    if (!pending) return undefined;
    // An earlier release saved no ids, so the conversation up to the call has to stand for one.
    const approvalId =
      pending.approvalId ?? `${(hash ??= hashOf(canonicalText(history.slice(0, -1))))}-${callId}`;
    return { callId, uniqueId: callId, ...pending, approvalId };
  });
}

/** The calls that a person answers for one that waits: itself, or those inside the sub-agent that it goes to. */
export function questionsOf(call: WaitingCall | undefined): WaitingCall[] {
  if (!call) return [];
  return call.subAgent ? waitingCallsOf(call.subAgent.messages).flatMap(questionsOf) : [call];
}

/** The calls that a history waits on. */
export function pendingCallsOf(history: readonly Message[]): PendingCall[] {
  return waitingCallsOf(history)
    .flatMap(questionsOf)
    .map(({ callId, name, args }) => ({ callId, name, args: copyJson(args) }));
}

/** The result that replaces a pending one when the user goes on without answering. */
export function toUnanswered({ pending, ...result }: CallAnswer): CallAnswer {
  if (!pending) return result;
  const text = pending.subAgent
    ? `${result.text} No approval came before the next message, so the agent has ended there.`
    : "The call was not approved before the next message, and did not run.";
  return { ...result, text };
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

/** The answers that are given now. Throws, before anything runs, if one is not usable. */
export function checkAnswers(history: readonly Message[], answers: Answers): Map<string, Approval> {
  const fault = answersFault(
    answers,
    pendingCallsOf(history).map(({ callId }) => callId),
  );
  if (fault) throw fault;
  if (history.length === 0 || history.at(-1)?.role === "assistant")
    throw new AgentError(
      "not-pending",
      "There is nothing to resume. Load the history of a paused run, or call run().",
    );
  return new Map(Object.entries(answers).flatMap(([id, answer]) => (isAnswer(answer) ? [[id, answer]] : [])));
}
