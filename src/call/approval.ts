import type { ValidArguments } from "../arguments/parsed-arguments.js";
import { equalJson, isObject } from "../json/json.js";
import { shorten } from "../json/shorten.js";
import { answerOf, forwardDepthOf, pausesByDefault, precheckOf, type StoredAnswer } from "./call-options.js";
import type { Call, ResolvedTool } from "./call.js";
import { aborted, reportFailure } from "./failures.js";
import { jsonFormOf } from "./json-form.js";
import { copyOfCall, isApproved } from "./merge-policy.js";
import { toolCallOf } from "./middleware.js";
import type { Approval, CallOptions, Policy, ToolCall } from "./policy.js";
import { failed, type ToolFailure } from "./tool-result.js";

/** False if neither the tool nor any level has a rule about approval. */
export function mayNeedApproval({ tool, options }: Call): boolean {
  return Boolean(tool.options.needsApproval || options.needsApproval || answerOf(options));
}

/** False if no approver can answer "later" to a call to this tool. */
export function mayPause({ tool, levels }: ResolvedTool, outer: Policy): boolean {
  if ("delegate" in tool && !tool.isSameTool) return true;
  const policies = [outer, ...levels.map((level) => level.policy)];
  const rules = [tool.options, ...policies];
  return policies.some(({ approve }) => approve) && rules.some(({ needsApproval }) => needsApproval);
}

/** Asks for approval if the call needs it. Gives the failure if the call may not run. Rejects if a predicate does. */
export async function askApproval(
  call: Call,
  args: ValidArguments,
  params: unknown[],
): Promise<ToolFailure | undefined> {
  const { name, options } = call;
  const shown = toolCallOf(call, finalArguments(args));
  call.isApproved = false;
  if (!(await needsApproval(call, shown, params))) return undefined;
  if (options.signal?.aborted) return aborted(name, options.signal, call.hasStarted);

  const approve = options.approve ?? (pausesByDefault(options) ? (): Approval => "later" : undefined);
  if (!approve) return denied(name, "it needs approval, and nobody is there to give it.");
  let approval: Approval;
  try {
    approval = await decide(call, shown, approve);
  } catch (cause) {
    return reportFailure(denied(name, "approval could not be obtained.", cause), options);
  }
  if (approval === "later") approval = storedApproval(options, shown);
  if (approval === "later") return pendingFailure(name, shown, options);
  call.isApproved = isApproved(approval);
  return call.isApproved ? undefined : denied(name, isObject(approval) ? approval.reason : approval);
}

/** The failure for a call that was refused. The model reads the reason. */
export function denied(name: string, reason: unknown, cause?: unknown): ToolFailure {
  const why = typeof reason === "string" && reason !== "" ? `: ${shorten(reason, 1900)}` : ".";
  return failed(name, "denied", `The call was denied${why}`, cause === undefined ? {} : { cause });
}

async function needsApproval({ tool, options }: Call, shown: ToolCall, params: unknown[]): Promise<boolean> {
  // A call that was paused needs approval, even if the process that resumes it has other rules.
  const answer = answerOf(options);
  if (answer && (answer.depth ?? 0) === forwardDepthOf(options)) return true;
  const own = tool.options.needsApproval;
  if (typeof own === "function" ? await own.apply(tool.options, params) : own) return true;
  const imposed = options.needsApproval;
  return Boolean(typeof imposed === "function" ? await imposed(copyOfCall(shown)) : imposed);
}

async function decide(
  { options }: Call,
  shown: ToolCall,
  approve: NonNullable<Policy["approve"]>,
): Promise<Approval> {
  const precheck = precheckOf(options);
  const earlier = precheck?.decision;
  const approval = earlier && isAbout(earlier, shown) ? earlier.approval : await approve(copyOfCall(shown));
  if (precheck)
    precheck.decision = precheck.isDryRun ? { name: shown.name, args: shown.args, approval } : undefined;
  return approval;
}

function isAbout(answer: StoredAnswer, { name, args }: ToolCall): boolean {
  return answer.name === name && equalJson(answer.args, args);
}

/** The answer that the call was resumed with, if that was given for this tool and these arguments. */
export function storedApproval(options: CallOptions, shown: ToolCall): Approval {
  const answer = answerOf(options);
  if (!answer) return precheckOf(options)?.isApproved || "later";
  // A pause behind a hand-written box shows that the call to that box had been approved.
  if ((answer.depth ?? 0) > forwardDepthOf(options)) return true;
  return isAbout(answer, shown) ? answer.approval : "later";
}

/** The failure for a call that waits for an answer. */
export function pendingFailure(
  calledName: string,
  { name, args }: ToolCall,
  options: CallOptions,
): ToolFailure {
  const depth = forwardDepthOf(options);
  return failed(calledName, "pending", "The call is waiting for approval, and has not run.", {
    pending: { name, args, ...(depth > 0 && { depth }) },
  });
}

/**
 * Another library's defaults apply last, and the approver must see them. What its transforms make is shown only
 * if it has the shape of the definition's `parameters`, as a DTO does: a policy is written against those.
 */
export function finalArguments({ json, value, keepsShape, shown }: ValidArguments): unknown {
  return keepsShape ? jsonFormOf(shown ? shown() : value) : json;
}
