import type { ModelResponse } from "../../agent/model.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { stopFor } from "../finish-reasons.js";
import { lostCall, type Turn } from "../finish-turn.js";
import { readCalls } from "../read-calls.js";
import { toUsage } from "../usage.js";
import { objectOf } from "../wire-calls.js";
import { nativeTurn } from "../write-history.js";
import type { AssistantPart, GenerateResult } from "./specification.js";

const STOPS: Partial<Record<string, ModelResponse["stop"]>> = {
  stop: "complete",
  "tool-calls": "complete",
  "content-filter": "refused",
};

/** The unified reason hides a paused turn, and does not tell a malformed call from other errors. */
function stopOf({
  unified,
  raw,
}: GenerateResult["finishReason"]): Pick<ModelResponse, "stop" | "reason" | "retry"> {
  const stop = unified === "length" ? "cut-off" : (stopFor(raw) ?? STOPS[unified] ?? "cut-off");
  if (stop === "complete") return { stop };
  return stop === "malformed" ? lostCall(raw ?? unified) : { stop, reason: raw ?? unified };
}

/** A part of a result as a part of the next prompt. Its metadata, which holds any signature, goes back as options. */
function toPromptPart(part: GenerateResult["content"][number]): AssistantPart | undefined {
  const providerOptions = part.providerMetadata;
  switch (part.type) {
    case "text":
      return part.text.trim() || providerOptions
        ? { type: "text", text: part.text, providerOptions }
        : undefined;
    case "reasoning":
      return { type: "reasoning", text: part.text, providerOptions };
    case "custom":
      return { type: "custom", kind: part.kind, providerOptions };
    case "tool-call": {
      const { type, toolCallId, toolName, providerExecuted } = part;
      return { type, toolCallId, toolName, input: objectOf(part.input), providerExecuted, providerOptions };
    }
    case "tool-result": {
      const { type, toolCallId, toolName } = part;
      const output = { type: part.isError ? ("error-json" as const) : ("json" as const), value: part.result };
      return part.preliminary ? undefined : { type, toolCallId, toolName, output, providerOptions };
    }
    case "tool-approval-request":
      throw new Error("A hosted tool asks for approval, which an Agent cannot give. Turn its approvals off.");
    default:
      return undefined;
  }
}

/** Reads the result of an AI SDK language model. */
export function readResult(
  { content, finishReason, usage, response }: GenerateResult,
  plan: ToolPlan,
  { format, context }: { format: { readonly name: string }; context: string },
): Turn {
  const calls = readCalls(content, plan, (part) =>
    part.type === "tool-call" && !part.providerExecuted
      ? { id: part.toolCallId, name: part.toolName, args: part.input }
      : undefined,
  );
  const turn = content.flatMap((part, at) => {
    if (part.type !== "tool-call" || part.providerExecuted) return toPromptPart(part) ?? [];
    const call = calls[at];
    if (!call) return [];
    return toPromptPart({ ...part, toolCallId: call.id, toolName: plan.names.toWire(call.name) }) ?? [];
  });
  const textOf = (type: "text" | "reasoning"): string =>
    content.map((part) => (part.type === type ? part.text : "")).join("");
  return {
    message: {
      role: "assistant",
      text: textOf("text"),
      calls: calls.filter((call) => call !== undefined),
      native: nativeTurn(format, turn, { context }),
    },
    ...stopOf(finishReason),
    claimsCalls: finishReason.unified === "tool-calls" && !content.some(({ type }) => type === "tool-call"),
    reasoning: textOf("reasoning"),
    usage: toUsage({
      inputTokens: usage.inputTokens.total,
      outputTokens: usage.outputTokens.total,
      cacheReadTokens: usage.inputTokens.cacheRead,
      cacheWriteTokens: usage.inputTokens.cacheWrite,
      reasoningTokens: usage.outputTokens.reasoning,
    }),
    id: response?.id,
    model: response?.modelId,
  };
}
