import { copyJson, type Json } from "../json/json.js";
import type { Progress } from "../call/policy.js";
import type { ToolBox } from "../toolbox/tool-box.js";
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

/** Reports the start, progress and end of each call that goes through `box`. */
export function reportingCalls(box: Pick<ToolBox, "call">, emit: Emit): Pick<ToolBox, "call"> {
  return {
    async call(name, args, options) {
      const about = { callId: options?.callId ?? "", name };
      let running = true;
      // A copy, so that a listener which redacts it for a log does not change the call. A model sends only JSON.
      emit({ type: "tool-start", ...about, args: copyJson(args as Json) });
      const result = await box.call(name, args, {
        ...options,
        onProgress: (progress) => {
          // A tool that timed out may go on reporting.
          if (running) emit({ type: "tool-progress", ...about, ...progress });
        },
      });
      running = false;
      emit({ type: "tool-end", ...about, result });
      return result;
    },
  };
}
