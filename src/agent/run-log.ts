import { untilAborted } from "../call/abort.js";
import { messageOf } from "../call/tool-error.js";
import { AgentError, type AgentErrorKind } from "./agent-error.js";
import type { Usage } from "./model.js";
import type { RunPlan } from "./run-plan.js";
import type { PendingCall, RunResult, Step } from "./step.js";
import { addUsage, NO_USAGE } from "./usage.js";

/** The steps that a run has taken, and the result or error that it ends with. */
export class RunLog {
  readonly steps: Step[] = [];
  usage: Usage = NO_USAGE;
  readonly #plan: RunPlan;
  readonly #started = Date.now();
  #stepStarted = 0;
  #stepUsage: Usage = NO_USAGE;

  constructor(plan: RunPlan) {
    this.#plan = plan;
  }

  startStep(): void {
    this.#stepStarted = Date.now();
    this.#stepUsage = NO_USAGE;
    this.#plan.emit({ type: "step-start", index: this.steps.length });
  }

  addUsage(usage: Usage): void {
    this.usage = addUsage(this.usage, usage);
    this.#stepUsage = addUsage(this.#stepUsage, usage);
    this.#plan.emit({ type: "usage", usage, total: this.usage });
  }

  endStep(outcome: Omit<Step, "id" | "usage" | "durationMs">): void {
    const index = this.steps.length;
    const step = {
      id: `${this.#plan.id}:${index}`,
      ...outcome,
      usage: this.#stepUsage,
      durationMs: since(this.#stepStarted),
    };
    this.steps.push(step);
    this.#plan.emit({ type: "step-end", index, step });
  }

  result(text: string, output: unknown, pending: readonly PendingCall[] = []): RunResult<unknown> {
    const { steps, usage } = this;
    const result = {
      id: this.#plan.id,
      text,
      output,
      pending,
      steps,
      usage,
      durationMs: since(this.#started),
    };
    if (pending.length === 0 || !this.#plan.answer) return result;
    const get = (): never => {
      throw this.error(
        "pending",
        "The run is paused, so it has no `output` yet. Check `pending`, and call agent.resume().",
      );
    };
    // Not enumerable, so that the result can still be logged and stored.
    return Object.defineProperty(result, "output", { get, enumerable: false });
  }

  error(kind: AgentErrorKind, message: string, options?: { cause: unknown }): AgentError {
    return new AgentError(kind, message, { ...options, steps: this.steps });
  }

  throwIfAborted(): void {
    const { signal } = this.#plan;
    if (signal?.aborted) throw this.error("aborted", "The run was aborted.", { cause: signal.reason });
  }

  /** Does work that may be anybody's code, until an abort. Its failure ends the run with an error of this kind. */
  async attempt<T>(
    kind: AgentErrorKind,
    what: string,
    work: (signal?: AbortSignal) => T | Promise<T>,
  ): Promise<T> {
    try {
      return await untilAborted(this.#plan.signal, async (signal) => work(signal));
    } catch (cause) {
      this.throwIfAborted();
      throw this.error(kind, `${what}: ${messageOf(cause)}`, { cause });
    }
  }
}

/** The clock may have been set back. */
function since(start: number): number {
  return Math.max(0, Date.now() - start);
}
