import type OpenAI from "openai";
import type { ModelRequest } from "../../agent/model.js";
import { throwDropped } from "../dropped-stream.js";
import type { ResponsesReply } from "./responses-format.js";

/** Passes on the text of a stream, and gives the response that ends it. */
export async function joinResponsesStream(
  stream: AsyncIterable<OpenAI.Responses.ResponseStreamEvent>,
  { onText, signal }: ModelRequest,
): Promise<ResponsesReply> {
  const items: OpenAI.Responses.ResponseOutputItem[] = [];
  let reply: ResponsesReply | undefined;
  for await (const event of stream) {
    switch (event.type) {
      case "response.output_text.delta":
        if (event.delta) onText?.(event.delta);
        break;
      case "response.output_item.done":
        items.push(event.item);
        break;
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        // Some servers do not repeat the items here.
        reply = { ...event.response, output: event.response.output?.length ? event.response.output : items };
        break;
      case "error":
        throw new Error(`The response failed: ${event.message}`, { cause: event });
    }
  }
  return reply ?? throwDropped(signal);
}
