import { isInstance } from "../call/mark.js";
import type { Usage } from "./model.js";
import type { Step } from "./step.js";
import { addUsage, NO_USAGE } from "./usage.js";

const MARK = /* @__PURE__ */ Symbol.for("toolcrib.AgentError");

/** The ways in which an agent fails. */
export type AgentErrorKind =
  | "max-steps"
  | "aborted"
  | "model"
  | "cut-off"
  | "refused"
  | "malformed"
  | "invalid-output"
  | "tools"
  | "prepare-step"
  | "pending"
  | "not-pending"
  | "claim"
  | "busy"
  | "invalid-history";

/**
 * A run that ended without an answer, or a saved history that cannot be loaded.
 *
 * @example
 * if (error instanceof AgentError) console.log(error.kind);
 */
export class AgentError extends Error {
  override readonly name = "AgentError";
  readonly kind: AgentErrorKind;
  /** The steps that the run had taken. */
  readonly steps: readonly Step[];
  /** The tokens that those steps used. */
  readonly usage: Usage;

  constructor(
    kind: AgentErrorKind,
    message: string,
    { steps = [], ...options }: { steps?: readonly Step[]; cause?: unknown } = {},
  ) {
    super(message, options);
    this.kind = kind;
    this.steps = steps;
    this.usage = steps.reduce((total, step) => addUsage(total, step.usage), NO_USAGE);
    Object.defineProperty(this, MARK, { value: true });
  }

  /** Makes `instanceof` accept an error from another copy of the package too. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return isInstance(value, MARK, AgentError, this);
  }
}
