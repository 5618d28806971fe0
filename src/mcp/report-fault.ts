import { reportFailure } from "../call/failures.js";
import type { Policy } from "../call/policy.js";
import type { ToolErrorKind } from "../call/tool-error.js";
import { failed, type ToolFailure } from "../call/tool-result.js";

/** Hands `cause` to the policy's `onError`, and gives the failure whose text is `message`. */
export function reportFault(
  policy: Policy,
  name: string,
  kind: ToolErrorKind,
  message: string,
  cause: unknown,
): ToolFailure {
  return reportFailure(failed(name, kind, message, { cause }), policy);
}
