// What the workflow and the activities send each other. Temporal stores it, so running workflows depend on these shapes.
import type { ModelRequest, ModelResponse } from "../agent/model.js";
import type { StoredAnswer } from "../call/call.js";
import type { PendingApproval, ToolErrorKind } from "../call/tool-error.js";
import type { ToolSuccess } from "../call/tool-result.js";

/** Temporal refuses a payload above 2 MiB. This leaves room for what is sent with it. */
export const MAX_PAYLOAD_BYTES = 1_500_000;

/** How often a tool that is safe to repeat is tried. */
export const TOOL_ATTEMPTS = 3;

/** The wait before an activity is repeated doubles from the first of these to the second, in ms. */
export const BACKOFF = { initialInterval: 1000, maximumInterval: 60_000 };

/** A request to the model. The activity adds the tools. */
export interface ModelTask extends Pick<ModelRequest, "instructions" | "messages" | "step" | "output"> {
  readonly data: unknown;
}

/** A model's turn, with the names of the tools in it that are marked idempotent or read-only. */
export interface ModelOutcome {
  readonly response: ModelResponse;
  readonly repeatable: readonly string[];
}

/** One tool call. */
export interface ToolTask {
  readonly name: string;
  readonly input: unknown;
  /** The provider's id. */
  readonly callId: string | undefined;
  /** The tool's `context.callId`. A task that an earlier release scheduled has none. */
  readonly id?: string;
  readonly data: unknown;
  readonly calledAs: string;
  readonly nullAsAbsent: boolean;
  readonly answer: StoredAnswer | undefined;
  readonly isRepeatable: boolean;
}

/** What the model reads of a result. The tool's `value` never enters Temporal's history. */
export type ToolOutcome =
  | Pick<ToolSuccess, "ok" | "text" | "content">
  | {
      readonly ok: false;
      readonly text: string;
      readonly kind: ToolErrorKind;
      readonly pending?: PendingApproval;
    };

/** The activities that `agentActivities` makes. */
export interface AgentActivities {
  toolcribAskModel(task: ModelTask): Promise<ModelOutcome>;
  toolcribCallTool(task: ToolTask): Promise<ToolOutcome>;
}

/** The size of a value as a payload. */
export function payloadBytes(value: unknown): number {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}
