import type Anthropic from "@anthropic-ai/sdk";
import type { ModelCall, ModelResponse } from "../../agent/model.js";
import { copyJson, type Json } from "../../json/json.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { type Attachment, WEB_IMAGES } from "../media.js";
import { notAReply } from "../not-a-reply.js";
import { callReader, objectOf } from "../wire-calls.js";
import { type HistoryFormat, nativeTurn, type WireAnswer } from "../write-history.js";

/** What is read of a reply from the Messages API. The `input` of a streamed call is still the model's text. */
export type AnthropicReply = Pick<Anthropic.Message, "content" | "stop_reason"> &
  Partial<Pick<Anthropic.Message, "stop_details" | "usage">>;

/** Any other reason, and none at all, means that the turn is not whole. */
const STOPS = new Map<string | null, ModelResponse["stop"]>([
  ["end_turn", "complete"],
  ["tool_use", "complete"],
  ["stop_sequence", "complete"],
  ["pause_turn", "paused"],
  ["compaction", "paused"],
  ["refusal", "refused"],
  ["schema_enforcement_failed", "malformed"],
]);

/** The `tools` of a Messages request. */
export function anthropicTools({ tools }: ToolPlan): Anthropic.Tool[] {
  return tools.map(({ wireName, definition: { description }, schema, strict }) => ({
    name: wireName,
    description,
    input_schema: copyJson(schema),
    ...(strict && { strict }),
  }));
}

function toBlock({
  type,
  data,
  mimeType,
  name,
}: Attachment): Anthropic.ImageBlockParam | Anthropic.DocumentBlockParam {
  if (type === "image") {
    return { type, source: { type: "base64", media_type: mimeType as (typeof WEB_IMAGES)[number], data } };
  }
  return {
    type,
    source: { type: "base64", media_type: "application/pdf", data },
    ...(name && { title: name }),
  };
}

/** The API refuses a text block that is blank. */
function textBlocks(text: string): Anthropic.TextBlockParam[] {
  return text.trim() ? [{ type: "text", text }] : [];
}

function toResult({ id, ok, text, files }: WireAnswer): Anthropic.ToolResultBlockParam {
  const result = { type: "tool_result", tool_use_id: id } as const;
  if (!ok) return { ...result, content: text.trim() ? text : "The call failed.", is_error: true };
  if (files.length > 0) return { ...result, content: [...textBlocks(text), ...files.map(toBlock)] };
  return text.trim() ? { ...result, content: text } : result;
}

/** The messages of the Messages API, which itself joins neighbours of one role. */
export const ANTHROPIC_FORMAT: HistoryFormat<Anthropic.MessageParam> = {
  name: "anthropic",
  media: { imageTypes: WEB_IMAGES, maxImageLength: 5 * 1024 * 1024 },
  user: (content) => [{ role: "user", content }],
  native(turn) {
    const content = turn as unknown as Anthropic.ContentBlockParam[];
    return content.length > 0 ? [{ role: "assistant", content } as Anthropic.MessageParam] : [];
  },
  foreign(text, calls) {
    const uses = calls.map(({ id, name, text }) => ({
      type: "tool_use" as const,
      id,
      name,
      input: objectOf(text),
    }));
    return [{ role: "assistant", content: [...textBlocks(text), ...uses] }];
  },
  answers: (answers) => [{ role: "user", content: answers.map(toResult) }],
};

/** The API sends blank text, and thinking that was cut off before its signature, but takes neither back. */
function canEcho(block: Anthropic.ContentBlock, stop: ModelResponse["stop"]): boolean {
  if (block.type === "text") return block.text.trim() !== "";
  return block.type !== "thinking" || Boolean(block.signature) || stop === "complete";
}

/** Reads a reply from the Messages API. */
export function readAnthropicReply(reply: AnthropicReply, plan: ToolPlan): ModelResponse {
  if (!Array.isArray(reply?.content)) throw notAReply(reply, "content");
  const stop = STOPS.get(reply.stop_reason) ?? "cut-off";
  // A turn that broke its schema must not be sent back at all.
  const blocks = stop === "malformed" ? [] : reply.content;
  const read = callReader(plan);
  const calls: ModelCall[] = [];
  const turn = blocks
    .filter((block) => canEcho(block, stop))
    .map((block) => {
      // The SDK's helpers add `parsed_output`.
      if (block.type !== "tool_use") return { ...block, parsed_output: undefined };
      const call = read({ id: block.id, name: block.name, args: block.input });
      calls.push(call);
      return { ...block, id: call.id, input: objectOf((block.input ?? {}) as Json) };
    });
  const text = blocks.map((block) => (block.type === "text" ? block.text : "")).join("");
  const { usage } = reply;
  const cached = (usage?.cache_read_input_tokens ?? 0) + (usage?.cache_creation_input_tokens ?? 0);
  return {
    message: { role: "assistant", text, calls, native: nativeTurn(ANTHROPIC_FORMAT, turn) },
    stop,
    ...(stop !== "complete" && { reason: reply.stop_details?.explanation ?? reply.stop_reason ?? undefined }),
    usage: { inputTokens: (usage?.input_tokens ?? 0) + cached, outputTokens: usage?.output_tokens ?? 0 },
  };
}
