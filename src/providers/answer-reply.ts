import { AgentError } from "../agent/agent-error.js";
import { declineCalls, runCalls, type RunCallsOptions, toCallAnswer } from "../agent/run-calls.js";
import { checkPolicy } from "../call/check-policy.js";
import { type ToolSource, toToolBox } from "../toolbox/to-tool-box.js";
import { planTools, type ToolPlan } from "../dialects/plan-tools.js";
import type { TargetRules } from "../dialects/targets.js";
import { finishTurn, type Turn } from "./finish-turn.js";
import type { MediaOption } from "./media.js";
import { entriesOf, type HistoryFormat, writeHistory } from "./write-history.js";

const OTHER_OPTIONS = [
  "concurrency",
  "signal",
  "data",
  "traceContext",
  "onProgress",
  "parent",
  "media",
  "onLostCall",
];

/** The policy and other settings for the calls of one reply. */
export interface ReplyOptions extends Omit<RunCallsOptions, "callId">, MediaOption {
  /**
   * What to do if the reply shows that the model meant a call and the call was lost. `"throw"`, the default, rejects
   * with an `AgentError` of kind `malformed`. `"retry"` ends the result with a user message that asks for it again.
   */
  readonly onLostCall?: "throw" | "retry" | undefined;
}

/** Runs the calls of a reply, unless it is not whole, and gives the model's turn and their answers. */
export async function answerReply<Entry>(
  source: ToolSource,
  api: { rules: TargetRules; format: HistoryFormat<Entry>; read(plan: ToolPlan): Turn },
  { media, onLostCall, ...options }: ReplyOptions,
): Promise<Entry[]> {
  checkPolicy(options, "The options for a reply's calls", OTHER_OPTIONS);
  const box = toToolBox(source);
  const plan = planTools(box.definitions(), api.rules);
  const { message, stop, reason, retry } = finishTurn(api.read(plan), plan);
  if (retry !== undefined) {
    if (onLostCall !== "retry") {
      const remedy = 'Send the request again, or pass onLostCall: "retry" to tell the model.';
      throw new AgentError(
        "malformed",
        `The model's call was lost (${reason}), so nothing was run. ${remedy}`,
      );
    }
    const turn = { role: "assistant", text: message.text, calls: [] } as const;
    return entriesOf(writeHistory([turn, { role: "user", text: retry }], api.format, plan));
  }
  const { calls } = message;
  const isWhole = stop === "complete" || stop === "paused";
  const outcomes = isWhole ? await runCalls(box, calls, options) : declineCalls(calls, stop);
  const results = calls.flatMap((call, index) =>
    outcomes[index] ? [toCallAnswer(call, outcomes[index])] : [],
  );
  return entriesOf(writeHistory([message, { role: "tool", results }], api.format, plan, media));
}
