import { askApproval, mayNeedApproval } from "./approval.js";
import { CallContext } from "./call-context.js";
import { parseSettingsOf } from "./call-options.js";
import type { Call } from "./call.js";
import { failed, type ToolFailure } from "./tool-result.js";

/** Asks the approvers about a call without running it. The failure has the kind `pending` if the call would pause. */
export async function dryRun(call: Call): Promise<ToolFailure> {
  if (!mayNeedApproval(call)) return notRun(call.name);
  const args = await (await call.tool.parser()).parse(call.input, parseSettingsOf(call.options));
  const refusal =
    args.ok && (await askApproval(call, args, call.tool.bind(args.value, new CallContext(call))));
  return refusal || notRun(call.name);
}

/** The outcome of a dry run that found no reason to pause. No model reads it. */
export function notRun(name: string): ToolFailure {
  return failed(name, "aborted", "This was a dry run.");
}
