// A history holds no options. It holds this much of them, so that resuming it cannot lift a demand for approval.
import type { Policy } from "../call/policy.js";
import type { ApprovalDemand } from "./model.js";

/** What the policies of a run demand. The agent's is the last. */
export function demandOf(policies: readonly Policy[]): ApprovalDemand | undefined {
  const needsApproval =
    policies.some((policy) => policy.needsApproval === true) || count(policies, "needsApproval");
  const approvers = count(policies.slice(0, -1), "approve") && count(policies, "approve");
  if (!needsApproval && !approvers) return undefined;
  return { ...(needsApproval && { needsApproval }), ...(approvers && { approvers }) };
}

/** The policies of a resumed run, with what they lack of `demand`. Throws if that is a predicate, which cannot be saved. */
export function withDemand(policies: readonly Policy[], demand: ApprovalDemand = {}): readonly Policy[] {
  const { needsApproval = 0, approvers = 0 } = demand;
  const now = demandOf(policies)?.needsApproval ?? 0;
  if (needsApproval !== true && now !== true && now < needsApproval) {
    throw new TypeError(
      "resume: this run had a `needsApproval` function, which a saved history cannot hold. Pass it again, as in agent.resume(answers, { needsApproval }).",
    );
  }
  // A person answers in place of an approver that is gone.
  const missing = Array.from({ length: approvers - count(policies, "approve") }, (): Policy => ({
    approve: () => "later",
  }));
  return [...(needsApproval === true ? [{ needsApproval }] : []), ...missing, ...policies];
}

function count(policies: readonly Policy[], key: "needsApproval" | "approve"): number {
  return policies.filter((policy) => policy[key]).length;
}
