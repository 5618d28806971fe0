import type { CallStart } from "../call/call.js";
import { debugLog } from "../call/debug-log.js";
import type { CallOptions } from "../call/policy.js";
import { ToolError } from "../call/tool-error.js";
import { ToolResult } from "../call/tool-result.js";
import { uniqueId } from "../call/unique-id.js";
import { toOwnBox } from "../toolbox/to-tool-box.js";
import type { ToolBox } from "../toolbox/tool-box.js";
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
  box: ToolBox,
  calls: readonly ModelCall[],
  { concurrency, ...shared }: RunCallsOptions = {},
): Promise<ToolResult[]> {
  checkCount("concurrency", concurrency, 1);
  return runEach(calls, concurrency, (start, call) =>
    toOwnBox(box).start({ ...start, id: uniqueId(), options: { ...shared, callId: call.id } }),
  );
}

/** Has `run` start each call that may run, several at a time, and gives one result for each call, in their order. */
export async function runEach<Call extends ModelCall>(
  calls: readonly Call[],
  concurrency = DEFAULT_CONCURRENCY,
  run: (start: CallStart, call: Call) => Promise<ToolResult>,
): Promise<ToolResult[]> {
  const results: ToolResult[] = [];
  // The workers share one iterator, so each call is taken once.
  const waiting = calls.entries();
  const work = async (): Promise<void> => {
    for (const [index, call] of waiting) {
      const { name, args: input, calledAs, nullAsAbsent, problem } = call;
      results[index] =
        problem === undefined
          ? await run({ name, input, calledAs, nullAsAbsent }, call)
          : debugLog(ToolResult.failure(name, new ToolError("invalid-arguments", problem)));
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, calls.length) }, work));
  return results;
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
