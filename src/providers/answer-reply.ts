import type { ModelResponse } from "../agent/model.js";
import { declineCalls, runCalls, type RunCallsOptions, toCallAnswer } from "../agent/run-calls.js";
import { checkPolicy } from "../call/call-options.js";
import { type ToolSource, toToolBox } from "../toolbox/to-tool-box.js";
import { planTools, type ToolPlan } from "../dialects/plan-tools.js";
import type { TargetRules } from "../dialects/targets.js";
import type { MediaOption } from "./media.js";
import { type HistoryFormat, writeHistory } from "./write-history.js";

/** The policy and other settings for the calls of one reply. */
export interface ReplyOptions extends Omit<RunCallsOptions, "callId">, MediaOption {}

/** Runs the calls of a reply, unless it is not whole, and gives the model's turn and their answers. */
export async function answerReply<Entry>(
  source: ToolSource,
  api: { rules: TargetRules; format: HistoryFormat<Entry>; read(plan: ToolPlan): ModelResponse },
  { media, ...options }: ReplyOptions,
): Promise<Entry[]> {
  checkPolicy(options, "The options for a reply's calls");
  const box = toToolBox(source);
  const plan = planTools(box.definitions(), api.rules);
  const { message, stop } = api.read(plan);
  const { calls } = message;
  const isWhole = stop === "complete" || stop === "paused";
  const outcomes = isWhole ? await runCalls(box, calls, options) : declineCalls(calls, stop);
  const results = calls.flatMap((call, index) =>
    outcomes[index] ? [toCallAnswer(call, outcomes[index])] : [],
  );
  return writeHistory([message, { role: "tool", results }], api.format, plan, media);
}
