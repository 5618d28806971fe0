import type OpenAI from "openai";
import type { ModelCall, ModelResponse } from "../../agent/model.js";
import { copyJson } from "../../json/json.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { type Attachment, dataUrl, WEB_IMAGES } from "../media.js";
import { notAReply } from "../not-a-reply.js";
import { callReader, toWireCall, type WireCall } from "../wire-calls.js";
import { type HistoryFormat, nativeTurn } from "../write-history.js";

type Entry = OpenAI.Responses.ResponseInputItem;
type OutputItem = OpenAI.Responses.ResponseOutputItem;

/** What is read of a reply from the Responses API. */
export type ResponsesReply = Pick<OpenAI.Responses.Response, "output"> &
  Partial<Pick<OpenAI.Responses.Response, "status" | "incomplete_details" | "error" | "usage">>;

/** The `tools` of a Responses request. Without the `strict` flag, the API would rewrite schemas by itself. */
export function responsesTools({ tools }: ToolPlan): OpenAI.Responses.FunctionTool[] {
  return tools.map(({ wireName, definition: { description }, schema, strict }) => ({
    type: "function",
    name: wireName,
    description,
    parameters: copyJson(schema),
    strict,
  }));
}

function toCallItem({ id, name, text }: WireCall): OpenAI.Responses.ResponseFunctionToolCall {
  return { type: "function_call", call_id: id, name, arguments: text };
}

function toPart(file: Attachment): OpenAI.Responses.ResponseFunctionCallOutputItem {
  if (file.type === "image") return { type: "input_image", image_url: dataUrl(file) };
  return { type: "input_file", filename: file.name ?? "document.pdf", file_data: dataUrl(file) };
}

/** The input items of the Responses API. */
export const RESPONSES_FORMAT: HistoryFormat<Entry> = {
  name: "openai-responses",
  media: { imageTypes: WEB_IMAGES },
  user: (content) => [{ role: "user", content }],
  native: (turn) => turn as unknown as Entry[],
  foreign: (text, calls) => [
    ...(text ? [{ role: "assistant" as const, content: text }] : []),
    ...calls.map(toCallItem),
  ],
  answers: (answers) =>
    answers.map(({ id, text, files }) => ({
      type: "function_call_output",
      call_id: id,
      output: files.length > 0 ? [{ type: "input_text", text }, ...files.map(toPart)] : text,
    })),
};

/** An item without what only a reply may have: who made it, and the values that the SDK's helpers parsed. */
function asInput(item: OutputItem): object {
  const { created_by, parsed_arguments, ...rest } = item as unknown as Record<string, unknown>;
  if (item.type !== "message") return rest;
  return { ...rest, content: item.content.map((part) => ({ ...part, parsed: undefined })) };
}

function stopOf(reply: ResponsesReply, refusal: string | undefined): Pick<ModelResponse, "stop" | "reason"> {
  const { status = "completed", output } = reply;
  const reason = reply.incomplete_details?.reason ?? reply.error?.message ?? status;
  if (refusal !== undefined || reason === "content_filter")
    return { stop: "refused", reason: refusal || reason };
  if (status !== "completed") return { stop: "cut-off", reason };
  const isPartial = output.some((item) => item.type === "function_call" && item.status === "incomplete");
  return isPartial ? { stop: "cut-off", reason: "incomplete" } : { stop: "complete" };
}

/** Reads a reply from the Responses API. */
export function readResponsesReply(reply: ResponsesReply, plan: ToolPlan): ModelResponse {
  if (!Array.isArray(reply?.output)) throw notAReply(reply, "output");
  const messages = reply.output.filter((item) => item.type === "message");
  const finals = messages.filter(({ phase }) => phase === "final_answer");
  // Commentary is no part of the answer, and would spoil a typed one.
  const parts = (finals.length > 0 ? finals : messages).flatMap(({ content }) => content);
  const refusal = messages.flatMap(({ content }) => content).find((part) => part.type === "refusal")?.refusal;
  const outcome = stopOf(reply, refusal);

  const read = callReader(plan);
  const calls: ModelCall[] = [];
  // The API refuses reasoning that nothing follows, which is what a turn cut off while thinking ends in.
  const kept = reply.output.slice(0, reply.output.findLastIndex(({ type }) => type !== "reasoning") + 1);
  const turn = kept.map((item) => {
    if (item.type !== "function_call") return asInput(item);
    const call = read({ id: item.call_id, name: item.name, args: item.arguments });
    calls.push(call);
    return { ...asInput(item), ...toCallItem(toWireCall(call, plan)) };
  });
  const text = parts.map((part) => (part.type === "output_text" ? part.text : "")).join("");
  return {
    message: { role: "assistant", text, calls, native: nativeTurn(RESPONSES_FORMAT, turn) },
    ...outcome,
    usage: { inputTokens: reply.usage?.input_tokens ?? 0, outputTokens: reply.usage?.output_tokens ?? 0 },
  };
}
