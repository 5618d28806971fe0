import type OpenAI from "openai";
import { copyJson } from "../../json/json.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { type Attachment, dataUrl, WEB_IMAGES } from "../media.js";
import type { WireCall } from "../wire-calls.js";
import type { HistoryFormat } from "../write-history.js";

type Entry = OpenAI.Responses.ResponseInputItem;
type OutputItem = OpenAI.Responses.ResponseOutputItem;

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

/** A call as an input item. */
export function toCallItem({ id, name, text }: WireCall): OpenAI.Responses.ResponseFunctionToolCall {
  return { type: "function_call", call_id: id, name, arguments: text };
}

function toPart(file: Attachment) {
  if (file.type === "image") return { type: "input_image" as const, image_url: dataUrl(file) };
  return { type: "input_file" as const, filename: file.name ?? "document.pdf", file_data: dataUrl(file) };
}

/** The text of a turn. Commentary is no part of the answer, and would spoil a typed one. */
export function answerText(output: readonly OutputItem[]): string {
  const messages = output.filter((item) => item.type === "message");
  const finals = messages.filter(({ phase }) => phase === "final_answer");
  const parts = (finals.length > 0 ? finals : messages).flatMap(({ content }) => content ?? []);
  return parts.map((part) => (part.type === "output_text" ? part.text : "")).join("");
}

/** The input items of the Responses API. */
export const RESPONSES_FORMAT: HistoryFormat<Entry> = {
  name: "openai-responses",
  media: { imageTypes: WEB_IMAGES },
  user(text, files) {
    const parts = files
      .map(toPart)
      .map((part) => (part.image_url ? { ...part, detail: "auto" as const } : part));
    const content = [...parts, ...(text ? [{ type: "input_text", text }] : [])];
    return [{ role: "user", content: files.length > 0 ? content : text } as Entry];
  },
  contents(turn) {
    const output = turn as unknown as OutputItem[];
    const calls = output.filter((item) => item.type === "function_call");
    return {
      text: answerText(output),
      calls: calls.map((call) => ({ id: call.call_id, name: call.name, args: call.arguments })),
    };
  },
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
