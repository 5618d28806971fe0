import type Anthropic from "@anthropic-ai/sdk";
import type { ModelRequest } from "../../agent/model.js";
import { throwDropped } from "../dropped-stream.js";
import { BlockJoiner } from "./messages-block-joiner.js";
import type { AnthropicReply } from "./messages-reply.js";

/** The fields that are set. A later event has `null` for what it does not change. */
function changes(fields: object | undefined): object {
  return Object.fromEntries(Object.entries(fields ?? {}).filter(([, value]) => value !== null));
}

/** Ignores an error after `message_stop`. Some gateways add a `[DONE]` event, on which the SDK throws. */
async function* untilStop(stream: AsyncIterable<Anthropic.RawMessageStreamEvent>) {
  let isStopped = false;
  try {
    for await (const event of stream) {
      isStopped ||= event.type === "message_stop";
      yield event;
    }
  } catch (error) {
    if (!isStopped) throw error;
  }
}

/** Passes on the text and reasoning of a stream, and joins its events into one message. */
export async function joinAnthropicStream(
  stream: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  { onText, onReasoning, signal }: ModelRequest,
): Promise<AnthropicReply> {
  const joiner = new BlockJoiner();
  let reply: AnthropicReply = { content: [], stop_reason: null };
  let isStopped = false;

  for await (const event of untilStop(stream)) {
    switch (event.type) {
      case "message_start":
        reply = { ...reply, ...event.message };
        break;
      case "content_block_start": {
        const block = event.content_block;
        joiner.start(event.index, block);
        if (block.type === "text" && block.text) onText?.(block.text);
        if (block.type === "thinking" && block.thinking) onReasoning?.(block.thinking);
        break;
      }
      case "content_block_delta": {
        const { delta } = event;
        joiner.add(event.index, delta);
        if (delta.type === "text_delta" && delta.text) onText?.(delta.text);
        if (delta.type === "thinking_delta" && delta.thinking) onReasoning?.(delta.thinking);
        break;
      }
      case "content_block_stop":
        joiner.stop(event.index);
        break;
      case "message_delta": {
        const usage = { ...reply.usage, ...changes(event.usage) } as Anthropic.Usage;
        reply = { ...reply, ...changes(event.delta), usage };
        break;
      }
      case "message_stop":
        isStopped = true;
    }
  }
  if (!isStopped) throwDropped(signal);
  // Arguments show that a call was meant, whatever the stop reason.
  if (joiner.hasStrayInput && reply.stop_reason === "end_turn") reply = { ...reply, stop_reason: "tool_use" };
  // A call from code execution comes whole in `message_start`.
  return { ...reply, content: [...(reply.content ?? []), ...joiner.blocks()] };
}
