import type { CallOptions } from "../core/policy.js";
import type { ToolBox } from "../core/tool-box.js";
import type { ToolResult } from "../core/tool-result.js";
import { checkCount } from "./check-count.js";
import type { CallAnswer, ModelCall } from "./model.js";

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
    for (const [index, { id, name, args }] of waiting) {
      // A signal for each call, because Node warns when more than ten listeners wait on one.
      const signal = shared.signal && AbortSignal.any([shared.signal]);
      results[index] = await box.call(name, args, { ...shared, signal, callId: id });
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, calls.length) }, work));
  return results;
}

/** What the model reads of a call's result. */
export function toCallAnswer(call: ModelCall, result: ToolResult): CallAnswer {
  const answer = { callId: call.id, name: call.name, ok: result.ok, text: result.text };
  return result.ok && result.content?.length ? { ...answer, content: result.content } : answer;
}
