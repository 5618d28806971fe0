// The AI SDK and the OpenAI Agents SDK must know before a call starts whether it will pause. So the call is first
// made as a dry run, which parses the arguments and asks the approvers, and their decision is kept for the real one.
import type { Precheck } from "../call/call.js";
import type { CallOptions } from "../call/policy.js";
import { cached } from "../json/cached.js";
import type { BridgedTool, CallExtras } from "./bridge.js";

/** The approvers' decisions about the calls to one tool. */
export class ApprovalCheck {
  /** By an object of the framework's run, because two users' calls may have one id. */
  readonly #checks = new WeakMap<object, Map<string | undefined, Precheck>>();

  constructor(private readonly tool: BridgedTool) {}

  /** Whether an approver answers "later" to the call. */
  async isPending(run: object, args: unknown, options: CallOptions, more?: CallExtras): Promise<boolean> {
    const precheck: Precheck = { isDryRun: true };
    // The real call reports faults.
    const result = await this.tool.call(args, { ...options, onError() {} }, { ...more, precheck });
    cached(this.#checks, run, () => new Map()).set(options.callId, precheck);
    return !result.ok && result.error.kind === "pending";
  }

  /** What the real call starts with. `isApproved` says whether a person has approved it in the framework. */
  precheckFor(run: object, callId: string | undefined, isApproved: boolean): Precheck {
    const checks = this.#checks.get(run);
    const decision = checks?.get(callId)?.decision;
    checks?.delete(callId);
    return { decision, isApproved };
  }
}
