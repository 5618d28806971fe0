import { calledAs, withNullAsAbsent } from "../call/call-options.js";
import type { CallOptions } from "../call/policy.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { ToolError } from "../call/tool-error.js";
import { ToolResult } from "../call/tool-result.js";
import { checkCount } from "./check-count.js";
import type { CallAnswer, ModelCall, ModelResponse } from "./model.js";

const DEFAULT_CONCURRENCY = 8;

/** The settings for the calls of one turn. */
export interface RunCallsOptions extends CallOptions {
  /** How many calls may run at once. The default is 8. */
  readonly concurrency?: number | undefined;
}

/** Runs the calls of one turn, several at a time, and gives one result for each, in their order. */
export async function runCalls(
  box: Pick<ToolBox, "call">,
  calls: readonly ModelCall[],
  options: RunCallsOptions = {},
): Promise<ToolResult[]> {
  const { concurrency = DEFAULT_CONCURRENCY, ...shared } = options;
  checkCount("concurrency", concurrency, 1);
  const results: ToolResult[] = [];
  // The workers share one iterator, so each call is taken once.
  const waiting = calls.entries();
  const work = async (): Promise<void> => {
    for (const [index, call] of waiting) {
      results[index] =
        call.problem === undefined
          ? await box.call(call.name, call.args, optionsFor(call, shared))
          : ToolResult.failure(call.name, new ToolError("invalid-arguments", call.problem));
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, calls.length) }, work));
  return results;
}

function optionsFor(call: ModelCall, shared: CallOptions): CallOptions {
  const own = { ...shared, callId: call.id };
  const named = call.calledAs === undefined ? own : calledAs(own, call.calledAs);
  return call.nullAsAbsent ? withNullAsAbsent(named) : named;
}

/** The results for the calls of a turn that was not complete, none of which may run. */
export function declineCalls(
  calls: readonly ModelCall[],
  stop: Exclude<ModelResponse["stop"], "complete" | "paused">,
): ToolResult[] {
  const why = {
    "cut-off": "was cut off. Send the call again, whole",
    malformed: "was malformed. Send the call again",
    refused: "was refused",
  }[stop];
  const message = `This call did not run, because its turn ${why}.`;
  return calls.map((call) => ToolResult.failure(call.name, new ToolError("aborted", message)));
}

/** What the model reads of a call's result. */
export function toCallAnswer(call: ModelCall, result: ToolResult): CallAnswer {
  const answer = { callId: call.id, name: call.name, ok: result.ok, text: result.text };
  return result.ok && result.content?.length ? { ...answer, content: result.content } : answer;
}
