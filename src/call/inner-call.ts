import { forInnerCall } from "./call-options.js";
import type { CallRequest } from "./call.js";
import { mergeLevels } from "./merge-policy.js";
import type { CallOptions } from "./policy.js";

/** The options for calls that a tool makes on the model's behalf: every level's policy sees them under their real names. */
export function innerCallOptions(request: CallRequest): CallOptions {
  return forInnerCall(mergeLevels(request));
}
