import type Anthropic from "@anthropic-ai/sdk";
import type { ModelResponse, Usage } from "../../agent/model.js";
import type { Json } from "../../json/json.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { claimsCalls, stopFor } from "../finish-reasons.js";
import type { Turn } from "../finish-turn.js";
import { notAReply } from "../not-a-reply.js";
import { readCalls } from "../read-calls.js";
import { toUsage } from "../usage.js";
import { objectOf } from "../wire-calls.js";
import { nativeTurn, type NativeTurn } from "../write-history.js";
import { ANTHROPIC_FORMAT, textOf } from "./messages-format.js";

/** A block of a reply. The `input` of a streamed call is still the model's text. */
export type ReplyBlock = Anthropic.ContentBlock & { readonly isGarbled?: boolean | undefined };

/** What is read of a reply from the Messages API. */
export type AnthropicReply = { readonly content: readonly ReplyBlock[] } & Pick<
  Anthropic.Message,
  "stop_reason"
> &
  Partial<Pick<Anthropic.Message, "id" | "model" | "container" | "stop_details" | "usage">>;

/** The API sends blank text, and thinking that was cut off before its signature, but takes neither back. */
function canEcho(block: Anthropic.ContentBlock, stop: ModelResponse["stop"]): boolean {
  if (block.type === "text") return block.text.trim() !== "";
  return block.type !== "thinking" || Boolean(block.signature) || stop === "complete";
}

function usageOf({ usage }: AnthropicReply): Usage {
  const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = usage ?? {};
  return toUsage({
    inputTokens: (usage?.input_tokens ?? 0) + (read ?? 0) + (written ?? 0),
    outputTokens: usage?.output_tokens,
    cacheReadTokens: read,
    cacheWriteTokens: written,
    reasoningTokens: usage?.output_tokens_details?.thinking_tokens,
  });
}

/** Reads a reply from the Messages API. `about` is what the turn keeps of its request. */
export function readAnthropicReply(
  reply: AnthropicReply,
  plan: ToolPlan,
  about?: Pick<NativeTurn, "context" | "demand">,
): Turn {
  if (!Array.isArray(reply?.content as unknown)) throw notAReply(reply, "content");
  const stop = stopFor(reply.stop_reason) ?? "cut-off";
  // A turn that broke its schema must not be sent back at all.
  const blocks = stop === "malformed" ? [] : reply.content;
  const calls = readCalls(blocks, plan, (block) =>
    block.type === "tool_use" ? { ...block, args: block.input } : undefined,
  );
  const turn = blocks.flatMap<object>(({ isGarbled, ...block }, at) => {
    // The SDK's helpers add `parsed_output`.
    if (block.type !== "tool_use")
      return canEcho(block, stop) ? [{ ...block, parsed_output: undefined }] : [];
    const call = calls[at];
    return call ? [{ ...block, id: call.id, input: objectOf((block.input ?? {}) as Json) }] : [];
  });
  const container = reply.container
    ? { id: reply.container.id, expires_at: reply.container.expires_at }
    : undefined;
  const native = nativeTurn(ANTHROPIC_FORMAT, turn, { ...about, container });
  return {
    message: {
      role: "assistant",
      text: textOf(blocks),
      calls: calls.filter((call) => call !== undefined),
      native,
    },
    stop,
    ...(stop !== "complete" && { reason: reply.stop_details?.explanation ?? reply.stop_reason ?? undefined }),
    claimsCalls: claimsCalls(reply.stop_reason),
    reasoning: blocks.map((block) => (block.type === "thinking" ? block.thinking : "")).join(""),
    usage: usageOf(reply),
    id: reply.id,
    model: reply.model,
  };
}
