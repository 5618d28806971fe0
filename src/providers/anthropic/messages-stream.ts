import type Anthropic from "@anthropic-ai/sdk";
import type { ModelRequest } from "../../agent/model.js";
import { throwDropped } from "../dropped-stream.js";
import { objectOf } from "../wire-calls.js";
import type { AnthropicReply } from "./messages-format.js";

function applyDelta(block: Anthropic.ContentBlock, delta: Anthropic.RawContentBlockDelta): void {
  if (block.type === "text") {
    if (delta.type === "text_delta") block.text += delta.text;
    if (delta.type === "citations_delta") block.citations = [...(block.citations ?? []), delta.citation];
  } else if (block.type === "thinking") {
    if (delta.type === "thinking_delta") block.thinking += delta.thinking;
    if (delta.type === "signature_delta") block.signature = delta.signature;
  }
}

/**
 * Joins the events of a stream. A call's arguments stay text, for the dispatcher to judge: the SDK's own helper
 * completes JSON that was cut off.
 */
export async function joinAnthropicStream(
  stream: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  { onText, signal }: ModelRequest,
): Promise<AnthropicReply> {
  const blocks = new Map<number, { block: Anthropic.ContentBlock; json: string }>();
  let ending: Pick<AnthropicReply, "stop_reason" | "stop_details"> = { stop_reason: null };
  let usage: Anthropic.Usage | undefined;
  let stopped = false;

  for await (const event of stream) {
    switch (event.type) {
      case "message_start":
        usage = event.message.usage;
        break;
      case "content_block_start": {
        const block = { ...event.content_block };
        blocks.set(event.index, { block, json: "" });
        if (block.type === "text" && block.text) onText?.(block.text);
        break;
      }
      case "content_block_delta": {
        const { delta } = event;
        const open = blocks.get(event.index);
        if (!open) break;
        if (delta.type === "input_json_delta") open.json += delta.partial_json;
        else applyDelta(open.block, delta);
        if (delta.type === "text_delta" && delta.text) onText?.(delta.text);
        break;
      }
      case "message_delta": {
        ending = event.delta;
        const totals = Object.entries(event.usage ?? {}).filter(([, count]) => count !== null);
        usage = usage && { ...usage, ...Object.fromEntries(totals) };
        break;
      }
      case "message_stop":
        stopped = true;
    }
  }
  if (!stopped) throwDropped(signal);
  const content = [...blocks.values()].map(({ block, json }) =>
    json ? { ...block, input: block.type === "tool_use" ? json : objectOf(json) } : block,
  );
  return { ...ending, content, usage };
}
