import type { Json } from "../json/json.js";
import type { Progress } from "../call/policy.js";
import type { ToolResult } from "../call/tool-result.js";
import type { AgentError } from "./agent-error.js";
import type { Usage } from "./model.js";
import type { RunResult, Step } from "./step.js";

interface AboutCall {
  readonly callId: string;
  readonly name: string;
}

/** Something that happened in a run. Each run that starts ends with one `run-end` or one `run-error`. */
export type AgentEvent =
  | { readonly type: "run-start"; readonly runId: string; readonly prompt: string }
  | { readonly type: "step-start"; readonly index: number }
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "reasoning"; readonly text: string }
  | { readonly type: "usage"; readonly usage: Usage; readonly total: Usage }
  | ({ readonly type: "tool-start"; readonly args: Json } & AboutCall)
  | ({ readonly type: "tool-progress" } & AboutCall & Progress)
  | ({ readonly type: "sub-agent"; readonly event: AgentEvent } & AboutCall)
  | ({ readonly type: "tool-end"; readonly result: ToolResult } & AboutCall)
  | { readonly type: "step-end"; readonly index: number; readonly step: Step }
  | { readonly type: "run-end"; readonly result: RunResult<unknown> }
  | { readonly type: "run-error"; readonly error: AgentError };

/** Passes an event to a run's listeners. It never throws. */
export type Emit = (event: AgentEvent) => void;

/** Joins listeners into one. A listener only watches, so its failure is logged and the run goes on. */
export function emitTo(listeners: readonly ((event: AgentEvent) => unknown)[]): Emit {
  return (event) => {
    for (const listener of listeners) {
      new Promise((resolve) => resolve(listener(event))).catch((error: unknown) => {
        console.error(`toolcrib: an onEvent listener failed on "${event.type}":`, error);
      });
    }
  };
}
