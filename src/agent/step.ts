import type { ToolResult } from "../call/tool-result.js";
import type { ModelCall, ModelResponse, Usage } from "./model.js";

/** One turn of the model, and what came of its calls. A resumed run starts with a step that has only calls. */
export interface Step {
  /** The run's id, a colon, and the step's index. */
  readonly id: string;
  readonly text: string;
  /** The calls that were dispatched. A turn that was cut off, refused or malformed has none. */
  readonly calls: readonly ModelCall[];
  /** One result for each call, in the same order. */
  readonly results: readonly ToolResult[];
  /** Why the model's turn ended. */
  readonly stop: ModelResponse["stop"];
  /** That of the turn, and of the sub-agents that it called. */
  readonly usage: Usage;
  /** The time of the request and the calls together. */
  readonly durationMs: number;
  /** The provider's id for the response. */
  readonly responseId?: string;
  /** The model that answered, as the provider names it. */
  readonly model?: string;
}

/** A call that waits for a person's answer. */
export interface PendingCall {
  readonly callId: string;
  readonly name: string;
  /** The arguments that the tool would run on. */
  readonly args: Record<string, unknown>;
}

/** What a run gives. */
export interface RunResult<Output = undefined> {
  readonly id: string;
  /** The model's answer, or what it said with the calls that are pending. */
  readonly text: string;
  /** The answer as a validated value, if the run had an `output` schema. Reading it throws while calls are pending. */
  readonly output: Output;
  /** The calls that wait for `agent.resume`. It is empty when the run has its answer. */
  readonly pending: readonly PendingCall[];
  readonly steps: readonly Step[];
  /** The sum over all steps. */
  readonly usage: Usage;
  readonly durationMs: number;
}
