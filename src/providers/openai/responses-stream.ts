import type OpenAI from "openai";
import type { ModelRequest } from "../../agent/model.js";
import { throwDropped } from "../dropped-stream.js";
import { answerText } from "./responses-format.js";
import { ResponsesItemJoiner } from "./responses-item-joiner.js";
import type { OutputItem, ResponsesReply } from "./responses-reply.js";

/** Adds the streamed text as a message, if no item holds any. */
function withText(output: OutputItem[], text: string): OutputItem[] {
  if (!text || answerText(output)) return output;
  const message = {
    type: "message",
    role: "assistant",
    content: [{ type: "output_text", text, annotations: [] }],
  };
  const rest = output.filter(
    (item) => item.type !== "message" || item.content?.some(({ type }) => type === "refusal"),
  );
  const firstCall = rest.findIndex(({ type }) => type === "function_call");
  // The type asks for an id, which an input message does without.
  rest.splice(firstCall < 0 ? rest.length : firstCall, 0, message as unknown as OutputItem);
  return rest;
}

/** Passes on the text and reasoning of a stream, and joins its events into one response. */
export async function joinResponsesStream(
  stream: AsyncIterable<OpenAI.Responses.ResponseStreamEvent>,
  { onText, onReasoning, signal }: ModelRequest,
): Promise<ResponsesReply> {
  const items = new ResponsesItemJoiner();
  let text = "";
  let final: ResponsesReply | undefined;
  for await (const event of stream) {
    switch (event.type) {
      case "response.output_text.delta":
        text += event.delta ?? "";
        if (event.delta) onText?.(event.delta);
        break;
      case "response.reasoning_text.delta":
      case "response.reasoning_summary_text.delta":
        if (event.delta) onReasoning?.(event.delta);
        break;
      case "response.output_item.added":
      case "response.output_item.done":
        items.addItem(event.item, event.output_index, event.type === "response.output_item.done");
        break;
      case "response.function_call_arguments.delta":
        items.addArguments(event, event.delta, false);
        break;
      case "response.function_call_arguments.done":
        items.addArguments(event, event.arguments, true);
        break;
      case "response.completed":
        final = event.response;
        break;
      case "response.incomplete":
      case "response.failed":
        final = { ...event.response, status: event.type === "response.failed" ? "failed" : "incomplete" };
        break;
      case "error":
        throw Object.assign(new Error(`The response failed: ${event.message}`, { cause: event }), {
          code: event.code,
        });
    }
  }
  if (!final) throwDropped(signal);
  return { ...final, output: withText(items.output(final.output ?? []), text) };
}
