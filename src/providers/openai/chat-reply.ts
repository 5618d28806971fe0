import type OpenAI from "openai";
import type { ModelResponse, Usage } from "../../agent/model.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { claimsCalls, stopFor } from "../finish-reasons.js";
import { lostCall, type Turn } from "../finish-turn.js";
import { notAReply } from "../not-a-reply.js";
import { readCalls } from "../read-calls.js";
import { toUsage } from "../usage.js";
import { toWireCall } from "../wire-calls.js";
import { nativeTurn } from "../write-history.js";
import { appendFields, reasoningOf, textOf } from "./chat-content.js";
import { CHAT_FORMAT, receivedCall, toToolCall } from "./chat-format.js";

/** An entry of `tool_calls`, with what joining a stream found out about it. */
export type ChatCall = OpenAI.ChatCompletionMessageToolCall & { readonly isGarbled?: boolean | undefined };

/** What is read of one choice. */
export interface ChatChoice {
  readonly message: Omit<Partial<OpenAI.ChatCompletionMessage>, "tool_calls"> & { tool_calls?: ChatCall[] };
  readonly finish_reason: string | null;
  /** On OpenRouter, the reason that the provider behind it gave. */
  readonly native_finish_reason?: string | null;
}

/** What is read of a Chat Completions reply. */
export interface ChatReply {
  readonly id?: string | undefined;
  readonly model?: string | undefined;
  readonly choices: readonly ChatChoice[];
  readonly usage?: (OpenAI.CompletionUsage & { prompt_cache_hit_tokens?: number }) | null | undefined;
}

type Outcome = Pick<ModelResponse, "stop" | "reason" | "retry">;

function outcomeOf({ finish_reason: finish, native_finish_reason: native, message }: ChatChoice): Outcome {
  if (message.refusal) return { stop: "refused", reason: message.refusal };
  const reason = (stopFor(native) ?? "complete") === "complete" ? finish : native;
  const stop = reason ? (stopFor(reason) ?? "cut-off") : "complete";
  if (!reason || stop === "complete") return { stop };
  return stop === "malformed" ? lostCall(reason) : { stop, reason };
}

/** The calls of a choice. Some servers still use the older `function_call`. */
function callsOf({ message: { tool_calls, function_call } }: ChatChoice): ChatCall[] {
  if (tool_calls?.length) return tool_calls;
  return function_call?.name ? [{ id: "", type: "function", function: function_call }] : [];
}

/** The fields of the choices' messages, apart from their calls, as one message. */
function joinMessages(choices: readonly ChatChoice[]): Record<string, unknown> {
  const joined: Record<string, unknown> = {};
  for (const { message } of choices) {
    // `parsed` is the SDK's own addition.
    const { role, tool_calls, function_call, parsed, ...fields } = message as Record<string, unknown>;
    if (choices.length === 1) return fields;
    appendFields(
      joined,
      Object.fromEntries(Object.entries(fields).filter(([key, value]) => value !== joined[key])),
    );
  }
  return joined;
}

function usageOf({ usage }: ChatReply): Usage {
  const { prompt_tokens: input, completion_tokens: output = 0, total_tokens: total } = usage ?? {};
  const reasoning = usage?.completion_tokens_details?.reasoning_tokens;
  // xAI counts reasoning in the total, but not in `completion_tokens`.
  const withReasoning =
    total && input ? total - input : (reasoning ?? 0) > output ? output + (reasoning ?? 0) : 0;
  return toUsage({
    inputTokens: input,
    outputTokens: Math.max(output, withReasoning),
    cacheReadTokens: usage?.prompt_tokens_details?.cached_tokens ?? usage?.prompt_cache_hit_tokens,
    cacheWriteTokens: usage?.prompt_tokens_details?.cache_write_tokens,
    reasoningTokens: reasoning,
  });
}

/**
 * Reads a reply. Calls count whatever the finish reason: local servers say `stop`. Some gateways spread one turn
 * over several choices. Where `isOneTurn` is not known, that shows as a first choice that lacks the calls it claims.
 */
export function readChatReply(
  reply: ChatReply,
  plan: ToolPlan,
  { isOneTurn, context }: { isOneTurn?: boolean; context?: string } = {},
): Turn {
  const first = reply?.choices?.[0];
  if (!first?.message) throw notAReply(reply, "choices");
  const isSpread = isOneTurn ?? (claimsCalls(first.finish_reason) && callsOf(first).length === 0);
  const choices = isSpread ? reply.choices.filter(({ message }) => message) : [first];
  const entries = choices.flatMap(callsOf);
  const read = readCalls(entries, plan, (entry) => ({ ...receivedCall(entry), isGarbled: entry.isGarbled }));
  const pairs = entries.flatMap(({ isGarbled, ...received }, at) => {
    const call = read[at];
    if (!call) return [];
    // The same as received, unless a server would refuse that: no id, or text that does not parse.
    const mended = received.type === "custom" ? { id: call.id } : toToolCall(toWireCall(call, plan));
    return [{ call, echo: { ...received, ...mended } }];
  });
  const fields = joinMessages(choices);
  // The API refuses an empty `tool_calls`.
  const turn = {
    ...fields,
    role: "assistant",
    ...(pairs.length > 0 && { tool_calls: pairs.map(({ echo }) => echo) }),
  };
  return {
    message: {
      role: "assistant",
      text: textOf(fields.content),
      calls: pairs.map(({ call }) => call),
      native: nativeTurn(CHAT_FORMAT, turn, { context }),
    },
    ...(choices.map(outcomeOf).find(({ stop }) => stop !== "complete") ?? { stop: "complete" }),
    claimsCalls: choices.some(({ finish_reason }) => claimsCalls(finish_reason)),
    reasoning: reasoningOf(fields),
    usage: usageOf(reply),
    id: reply.id,
    model: reply.model,
  };
}
