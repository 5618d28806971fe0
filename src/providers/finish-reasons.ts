import type { ModelResponse } from "../agent/model.js";

/** The finish reasons of Chat Completions and Messages, and what the servers that copy them say instead. */
const CALLS = /^(tool|function)[_-]?(calls?|use)$/i;
const STOPS: readonly (readonly [RegExp, ModelResponse["stop"]])[] = [
  [CALLS, "complete"],
  [/^(stop(ped|_sequence|_token|_word)?|eos(_token)?|eot|end(_turn|_of_turn)?)$/i, "complete"],
  [/^(completed?|finish(ed)?|done|normal)$/i, "complete"],
  [/^(pause_turn|compaction)$/i, "paused"],
  [
    /^(content_filter(ed)?|refusal|safety|sensitive|recitation|prohibited_content|guardrail_intervened)$/i,
    "refused",
  ],
  [/^(malformed_\w+|schema_enforcement_failed)$/i, "malformed"],
  [/^(length|model_length|max_(output_)?tokens|model_context_window_exceeded|abort(ed)?|error)$/i, "cut-off"],
];

/** What a finish reason means, or nothing if it is unknown. An unknown reason may hide a call that was cut off. */
export function stopFor(reason: string | null | undefined): ModelResponse["stop"] | undefined {
  return STOPS.find(([pattern]) => pattern.test(reason ?? ""))?.[1];
}

/** Whether a finish reason says that the model called a tool. */
export function claimsCalls(reason: string | null | undefined): boolean {
  return CALLS.test(reason ?? "");
}
