import { copyJson, equalJson, isObject } from "../json/json.js";
import { shorten } from "../json/shorten.js";
import type { Call, Level, ResolvedTool, StoredAnswer } from "./call.js";
import { aborted, reportFailure } from "./failures.js";
import { toolCallOf } from "./middleware.js";
import type { Approval, Policy, ToolCall } from "./policy.js";
import { failed, type ToolFailure } from "./tool-result.js";

/** False if neither the tool nor any level has a rule about approval. */
export function mayNeedApproval({ tool, levels, answer }: Call): boolean {
  return Boolean(tool.options.needsApproval || answer || levels.some(({ policy }) => policy.needsApproval));
}

/** False if no approver can answer "later" to a call to this tool. */
export function mayPause({ tool, levels }: ResolvedTool, outer: Policy): boolean {
  if ("forward" in tool) return true;
  const policies = [outer, ...levels.map((level) => level.policy)];
  const rules = [tool.options, ...policies];
  return policies.some(({ approve }) => approve) && rules.some(({ needsApproval }) => needsApproval);
}

/** Asks for approval if the call needs it. Gives the failure if the call may not run. Rejects if a predicate does. */
export async function askApproval(
  call: Call,
  args: unknown,
  params: unknown[],
): Promise<ToolFailure | undefined> {
  const { name, options, depth } = call;
  call.isApproved = false;
  if (!(await needsApproval(call, args, params))) return undefined;
  if (options.signal?.aborted) return aborted(name, options.signal, call.hasStarted);

  let approval: Approval;
  try {
    approval = await decide(call, args);
  } catch (cause) {
    return reportFailure(denied(name, "approval could not be obtained.", cause), options);
  }
  if (approval === "later") approval = personsAnswer(call, args);
  if (approval === "later") {
    const pending = { name, args: args as ToolCall["args"], ...(depth > 0 && { depth }) };
    return failed(name, "pending", "The call is waiting for approval, and has not run.", { pending });
  }
  call.isApproved = isApproved(approval);
  return call.isApproved ? undefined : denied(name, isObject(approval) ? approval.reason : approval);
}

/** The failure for a call that was refused. The model reads the reason. */
export function denied(name: string, reason: unknown, cause?: unknown): ToolFailure {
  const why = typeof reason === "string" && reason !== "" ? `: ${shorten(reason, 1900)}` : ".";
  return failed(name, "denied", `The call was denied${why}`, cause === undefined ? {} : { cause });
}

/** Whether an approver's answer is a plain yes. */
export function isApproved(answer: Approval | undefined): boolean {
  return answer === true || (typeof answer === "object" && answer?.approved === true);
}

/** A call with its own copy of the arguments, so that one callback cannot change what the next one sees. */
function shownAt(level: Pick<Level, "definition">, call: Call, args: unknown): ToolCall {
  return toolCallOf(call, level, copyJson(args));
}

async function needsApproval(call: Call, args: unknown, params: unknown[]): Promise<boolean> {
  const { tool, answer } = call;
  // A call that was paused needs approval, even if the process that resumes it has other rules.
  if (answer && (answer.depth ?? 0) === call.depth) return true;
  const own = tool.options.needsApproval;
  if (typeof own === "function" ? await own.apply(tool.options, params) : own) return true;
  for (const level of call.levels) {
    const rule = level.policy.needsApproval;
    if (typeof rule === "function" ? await rule(shownAt(level, call, args)) : rule) return true;
  }
  return false;
}

/** What the approvers say, or said in the dry run of this call. */
async function decide(call: Call, args: unknown): Promise<Approval> {
  const { name, precheck } = call;
  const earlier = precheck?.decision;
  const approval =
    earlier && isAbout(earlier, name, args) ? earlier.approval : await askApprovers(call, args);
  if (precheck)
    precheck.decision = precheck.isDryRun ? { name, args: args as ToolCall["args"], approval } : undefined;
  return approval;
}

/** All must agree. After a "later" the rest are still asked, since nobody should wait for a call that another refuses. */
async function askApprovers(call: Call, args: unknown): Promise<Approval> {
  const isApprovedOutside = equalJson(call.approvedArgs, args);
  let verdict: true | "later" | undefined = isApprovedOutside || undefined;
  for (const level of call.levels) {
    const { approve } = level.policy;
    if (!approve || (isApprovedOutside && level.isRepeat)) continue;
    const approval = await approve(shownAt(level, call, args));
    if (approval !== "later" && !isApproved(approval)) return approval;
    verdict = approval === "later" ? "later" : (verdict ?? true);
  }
  if (verdict) return verdict;
  if (call.answer || call.precheck?.isApproved) return "later";
  const fallback = call.defaults?.approve;
  if (fallback) return fallback(shownAt(call, call, args));
  return { approved: false, reason: "it needs approval, and nobody is there to give it." };
}

/** The answer that the call was resumed with, if that was given for this tool and these arguments. */
function personsAnswer({ name, answer, precheck, depth }: Call, args: unknown): Approval {
  if (!answer) return precheck?.isApproved || "later";
  // A pause inside this call shows that it had been approved.
  if ((answer.depth ?? 0) > depth) return true;
  return isAbout(answer, name, args) ? answer.approval : "later";
}

function isAbout(answer: StoredAnswer, name: string, args: unknown): boolean {
  return answer.name === name && equalJson(answer.args, args);
}
