import type { ToolResult } from "../call/tool-result.js";
import type { ModelCall, ModelResponse, Usage } from "./model.js";

/** One turn of the model, and what came of its calls. */
export interface Step {
  readonly text: string;
  /** The calls that were dispatched. A turn that was cut off, refused or malformed has none. */
  readonly calls: readonly ModelCall[];
  /** One result for each call, in the same order. */
  readonly results: readonly ToolResult[];
  /** Why the model's turn ended. */
  readonly stop: ModelResponse["stop"];
  readonly usage: Usage;
}

/** What a run gives. */
export interface RunResult<Output = undefined> {
  /** The model's answer. */
  readonly text: string;
  /** The answer as a validated value, if the run had an `output` schema. */
  readonly output: Output;
  readonly steps: readonly Step[];
  /** The sum over all steps. */
  readonly usage: Usage;
}

/** The tokens that `steps` used in all. */
export function totalUsage(steps: readonly Step[]): Usage {
  return {
    inputTokens: steps.reduce((sum, step) => sum + step.usage.inputTokens, 0),
    outputTokens: steps.reduce((sum, step) => sum + step.usage.outputTokens, 0),
  };
}
