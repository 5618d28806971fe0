import type { GenerateContentResponse } from "@google/genai";
import type { ModelResponse } from "../../agent/model.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { lostCall, type Turn } from "../finish-turn.js";
import { notAReply } from "../not-a-reply.js";
import { readCalls } from "../read-calls.js";
import { toUsage } from "../usage.js";
import { nativeTurn } from "../write-history.js";
import { geminiFormat, thoughtText, visibleText } from "./content-format.js";

/** What is read of a reply from Gemini. */
export type GeminiReply = Pick<
  GenerateContentResponse,
  "candidates" | "promptFeedback" | "usageMetadata" | "responseId" | "modelVersion"
>;

/** Every other reason is one filter or another. Some proxies say `FUNCTION_CALL`. */
const STOPS = new Map<string, ModelResponse["stop"]>([
  ["STOP", "complete"],
  ["FUNCTION_CALL", "complete"],
  ["MAX_TOKENS", "cut-off"],
  ["CONTINUATION", "cut-off"],
  ["FINISH_REASON_UNSPECIFIED", "cut-off"],
  ["MALFORMED_FUNCTION_CALL", "malformed"],
  ["MALFORMED_RESPONSE", "malformed"],
  ["MISSING_THOUGHT_SIGNATURE", "malformed"],
  ["TOO_MANY_TOOL_CALLS", "malformed"],
  ["UNEXPECTED_TOOL_CALL", "malformed"],
]);

function stopOf({
  candidates,
  promptFeedback,
}: GeminiReply): Pick<ModelResponse, "stop" | "reason" | "retry"> {
  const [candidate] = candidates ?? [];
  if (!candidate) {
    return { stop: "refused", reason: promptFeedback?.blockReasonMessage ?? promptFeedback?.blockReason };
  }
  // With `streamFunctionCallArguments`, a call's first part looks like a call without arguments.
  if (candidate.content?.parts?.some(({ functionCall: call }) => call?.willContinue || call?.partialArgs)) {
    return { stop: "malformed", reason: "a call came in pieces; turn streamFunctionCallArguments off" };
  }
  const { finishReason = "STOP", finishMessage } = candidate;
  const stop = STOPS.get(finishReason) ?? "refused";
  if (stop === "complete") return { stop };
  const reason = finishMessage ? `${finishReason}: ${finishMessage}` : finishReason;
  return finishReason === "MALFORMED_FUNCTION_CALL" ? lostCall(reason) : { stop, reason };
}

/** Reads the first candidate of a reply. */
export function readGeminiReply(reply: GeminiReply, plan: ToolPlan): Turn {
  if (!reply?.candidates?.length && !reply?.promptFeedback) throw notAReply(reply, "candidates");
  const { content, finishReason } = reply.candidates?.[0] ?? {};
  const received = content?.parts ?? [];
  // A call comes whole, and Gemini may leave out `args` that are empty.
  const calls = readCalls(
    received,
    plan,
    ({ functionCall: call }) => call && { ...call, args: call.args ?? {} },
  );
  // Gemini refuses empty text, unless it carries a signature.
  const parts = received.filter(({ functionCall, text, thoughtSignature }, at) =>
    functionCall ? calls[at] : text !== "" || thoughtSignature,
  );
  const usage = reply.usageMetadata ?? {};
  const native = nativeTurn(geminiFormat(), { ...content, role: "model", parts });
  return {
    message: {
      role: "assistant",
      text: visibleText(parts),
      calls: calls.filter((call) => call !== undefined),
      native,
    },
    ...stopOf(reply),
    claimsCalls: String(finishReason) === "FUNCTION_CALL",
    reasoning: thoughtText(parts),
    usage: toUsage({
      inputTokens: (usage.promptTokenCount ?? 0) + (usage.toolUsePromptTokenCount ?? 0),
      outputTokens: (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0),
      cacheReadTokens: usage.cachedContentTokenCount,
      reasoningTokens: usage.thoughtsTokenCount,
    }),
    id: reply.responseId,
    model: reply.modelVersion,
  };
}
