import type { Issue } from "../arguments/issue.js";
import { isInstance } from "./mark.js";

const MARK = /* @__PURE__ */ Symbol.for("toolcrib.ToolError");

/** Why a call failed. */
export type ToolErrorKind =
  | "not-found"
  | "invalid-arguments"
  | "llm"
  | "execution"
  | "timeout"
  | "aborted"
  | "denied"
  | "pending"
  | "invalid-definition"
  | "definitions-not-ready";

/** A call that waits for approval, as the approver saw it. */
export interface PendingApproval {
  readonly name: string;
  /** The final arguments, after repair, defaults and middleware. */
  readonly args: Record<string, unknown>;
  /**
   * How many running tools the call was inside of.
   * @internal
   */
  readonly depth?: number | undefined;
}

/**
 * The error of a failed call, whose `message` the model reads. Registration throws it too, for the developer.
 *
 * @example
 * if (!result.ok && result.error.kind === "invalid-arguments") console.log(result.error.issues);
 */
export class ToolError extends Error {
  override name = "ToolError";
  readonly kind: ToolErrorKind;
  /** For `invalid-arguments`, the problems that the message lists. */
  readonly issues: readonly Issue[];
  /** For `pending`, the call that an answer is wanted for. */
  declare readonly pending?: PendingApproval;

  constructor(
    kind: ToolErrorKind,
    message: string,
    details?: { cause?: unknown; issues?: readonly Issue[]; pending?: PendingApproval },
  ) {
    super(message, details);
    this.kind = kind;
    this.issues = details?.issues ?? [];
    if (details?.pending) this.pending = details.pending;
  }

  /** @internal */
  get [MARK](): true {
    return true;
  }

  /** @internal */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return isInstance(value, MARK, ToolError, this);
  }
}

/** The message of anything that was thrown, even if reading it throws. */
export function messageOf(thrown: unknown): string {
  try {
    const message = (thrown as { message?: unknown } | null | undefined)?.message;
    if (typeof message === "string") return message;
    return typeof thrown === "object" ? JSON.stringify(thrown) : String(thrown);
  } catch {
    return "a value that cannot be shown";
  }
}
