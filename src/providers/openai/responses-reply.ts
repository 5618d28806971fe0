import type OpenAI from "openai";
import type { ModelResponse } from "../../agent/model.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import type { Turn } from "../finish-turn.js";
import { notAReply } from "../not-a-reply.js";
import { readCalls } from "../read-calls.js";
import { toUsage } from "../usage.js";
import { toWireCall } from "../wire-calls.js";
import { nativeTurn } from "../write-history.js";
import { answerText, RESPONSES_FORMAT, toCallItem } from "./responses-format.js";

/** An item of `output`, with what joining a stream found out about it. */
export type OutputItem = OpenAI.Responses.ResponseOutputItem & { readonly isGarbled?: boolean | undefined };

/** What is read of a reply from the Responses API. */
export type ResponsesReply = { readonly output: readonly OutputItem[] } & Partial<
  Pick<OpenAI.Responses.Response, "id" | "model" | "status" | "incomplete_details" | "error" | "usage">
>;

const CLIENT_CALLS = [
  "custom_tool_call",
  "computer_call",
  "local_shell_call",
  "shell_call",
  "apply_patch_call",
];

/** Whether an item waits for an answer from the client, other than a function's result. */
function isUnanswered(item: OutputItem, output: readonly OutputItem[]): boolean {
  if (item.type === "mcp_approval_request") return true;
  const isClients = CLIENT_CALLS.includes(item.type) || ("execution" in item && item.execution === "client");
  const callId = (each: OutputItem): unknown => "call_id" in each && each.call_id;
  return isClients && !output.some((other) => other !== item && callId(other) === callId(item));
}

/** Throws for a response that failed, or that waits for something which an agent cannot give. */
export function checkResponse({ status, error, output }: ResponsesReply): void {
  if (status === "failed") {
    const failure = new Error(`The response failed: ${error?.message ?? "no reason was given"}`, {
      cause: error,
    });
    throw Object.assign(failure, { code: error?.code });
  }
  const waiting = Array.isArray(output) ? output.find((item) => isUnanswered(item, output)) : undefined;
  if (!waiting) return;
  throw new Error(
    waiting.type === "mcp_approval_request"
      ? `The hosted MCP tool \`${waiting.name}\` of \`${waiting.server_label}\` asks for approval (mcp_approval_request), ` +
          'which an Agent cannot give. Set require_approval: "never" on it, or use connectMcp and toolcrib\'s approvals.'
      : `The model made a ${waiting.type}, which an Agent cannot answer. Remove that tool from the \`tools\` setting.`,
  );
}

/** An item without what only a reply may have: who made it, and the values that the SDK's helpers parsed. */
function asInput(item: OutputItem): object {
  const { created_by, parsed_arguments, isGarbled, ...rest } = item as unknown as Record<string, unknown>;
  if (item.type !== "message") return rest;
  return { ...rest, content: item.content?.map((part) => ({ ...part, parsed: undefined })) };
}

function stopOf(reply: ResponsesReply): Pick<ModelResponse, "stop" | "reason"> {
  const { output } = reply;
  const status = reply.status ?? "completed";
  const parts = output.flatMap((item) => (item.type === "message" ? (item.content ?? []) : []));
  const refusal = parts.find((part) => part.type === "refusal")?.refusal;
  const reason = reply.incomplete_details?.reason ?? reply.error?.message ?? status;
  if (refusal !== undefined || reason === "content_filter")
    return { stop: "refused", reason: refusal || reason };
  if (status !== "completed") return { stop: "cut-off", reason };
  const isPartial = output.some((item) => item.type === "function_call" && item.status === "incomplete");
  return isPartial ? { stop: "cut-off", reason: "incomplete" } : { stop: "complete" };
}

function reasoningOf(output: readonly OutputItem[]): string {
  const items = output.filter((item) => item.type === "reasoning");
  const parts = items.flatMap<{ text: string }>((item) =>
    item.content?.length ? item.content : (item.summary ?? []),
  );
  return parts.map(({ text }) => text).join("\n\n");
}

/** Reads a reply from the Responses API. */
export function readResponsesReply(reply: ResponsesReply, plan: ToolPlan): Turn {
  if (!Array.isArray(reply?.output as unknown)) throw notAReply(reply, "output");
  const { output, usage } = reply;
  const calls = readCalls(output, plan, (item) =>
    item.type === "function_call"
      ? { id: item.call_id, name: item.name, args: item.arguments, isGarbled: item.isGarbled }
      : undefined,
  );
  // The API refuses reasoning that nothing follows, which is what a turn cut off while thinking ends in.
  const kept = output.slice(0, output.findLastIndex(({ type }) => type !== "reasoning") + 1);
  const turn = kept.flatMap((item, at) => {
    if (item.type !== "function_call") return [asInput(item)];
    const call = calls[at];
    return call ? [{ ...asInput(item), ...toCallItem(toWireCall(call, plan)) }] : [];
  });
  return {
    message: {
      role: "assistant",
      text: answerText(output),
      calls: calls.filter((call) => call !== undefined),
      native: nativeTurn(RESPONSES_FORMAT, turn),
    },
    ...stopOf(reply),
    reasoning: reasoningOf(output),
    usage: toUsage({
      inputTokens: usage?.input_tokens,
      outputTokens: usage?.output_tokens,
      cacheReadTokens: usage?.input_tokens_details?.cached_tokens,
      cacheWriteTokens: usage?.input_tokens_details?.cache_write_tokens,
      reasoningTokens: usage?.output_tokens_details?.reasoning_tokens,
    }),
    id: reply.id,
    model: reply.model,
  };
}
