import { reported } from "../core/failures.js";
import type { Policy } from "../core/policy.js";
import type { ToolErrorKind } from "../core/tool-error.js";
import { failed, type ToolFailure } from "../core/tool-result.js";

/** Hands `cause` to the policy's `onError`, and gives the failure whose text is `message`. */
export function reportFault(
  policy: Policy,
  name: string,
  kind: ToolErrorKind,
  message: string,
  cause: unknown,
): ToolFailure {
  return reported(failed(name, kind, message, { cause }), policy);
}
