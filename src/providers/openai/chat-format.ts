import type OpenAI from "openai";
import { copyJson } from "../../json/json.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { type Attachment, dataUrl, WEB_IMAGES } from "../media.js";
import type { ReceivedCall } from "../read-calls.js";
import type { WireCall } from "../wire-calls.js";
import type { HistoryFormat, WireAnswer } from "../write-history.js";
import { textOf } from "./chat-content.js";

type Entry = OpenAI.ChatCompletionMessageParam;

/** The `tools` of a Chat Completions request. */
export function chatTools({ tools, rules }: ToolPlan): OpenAI.ChatCompletionFunctionTool[] {
  return tools.map(({ wireName, definition: { description }, schema, strict }) => ({
    type: "function",
    function: { name: wireName, description, parameters: copyJson(schema), ...(rules.strict && { strict }) },
  }));
}

/** The parts of an entry of `tool_calls`. */
export function receivedCall(call: OpenAI.ChatCompletionMessageToolCall): ReceivedCall {
  // A custom tool's call needs an answer too, but its free text must never reach a function of the same name.
  if (call.type === "custom") return { id: call.id, name: `${call.custom.name} (custom tool)`, args: {} };
  return { id: call.id, name: call.function?.name, args: call.function?.arguments };
}

/** A call as an entry of `tool_calls`. */
export function toToolCall({ id, name, text }: WireCall): OpenAI.ChatCompletionMessageFunctionToolCall {
  return { id, type: "function", function: { name, arguments: text } };
}

function toPart(file: Attachment): OpenAI.ChatCompletionContentPart {
  if (file.type === "image") return { type: "image_url", image_url: { url: dataUrl(file) } };
  return { type: "file", file: { filename: file.name ?? "document.pdf", file_data: dataUrl(file) } };
}

/** A tool message holds only text, so files follow all the answers in a message of their own. */
function fileMessages(answers: readonly WireAnswer[]): Entry[] {
  const content = answers
    .filter(({ files }) => files.length > 0)
    .flatMap(({ id, name, files }): OpenAI.ChatCompletionContentPart[] => [
      { type: "text", text: `The tool ${name} returned this for call ${id}. It is not from the user.` },
      ...files.map(toPart),
    ]);
  return content.length > 0 ? [{ role: "user", content }] : [];
}

/** The messages of the Chat Completions API. */
export const CHAT_FORMAT: HistoryFormat<Entry> = {
  name: "openai-chat",
  media: { imageTypes: WEB_IMAGES },
  user(text, files) {
    const parts = [...files.map(toPart), ...(text ? [{ type: "text" as const, text }] : [])];
    return [{ role: "user", content: files.length > 0 ? parts : text }];
  },
  contents(turn) {
    const { content, tool_calls = [] } = turn as unknown as OpenAI.ChatCompletionMessage;
    return { text: textOf(content), calls: tool_calls.map(receivedCall) };
  },
  native(turn) {
    // Groq sends `channel`, but refuses it in a request.
    const { channel, ...message } = turn as unknown as OpenAI.ChatCompletionAssistantMessageParam & {
      channel?: string;
    };
    if (message.content || message.tool_calls) return [message];
    // The API wants content in a message without calls.
    return message.refusal || message.audio ? [{ ...message, content: message.refusal ?? "" }] : [];
  },
  foreign: (text, calls) => [
    {
      role: "assistant",
      content: text || null,
      ...(calls.length > 0 && { tool_calls: calls.map(toToolCall) }),
    },
  ],
  answers: (answers) => [
    ...answers.map(({ id, text }): Entry => ({ role: "tool", tool_call_id: id, content: text })),
    ...fileMessages(answers),
  ],
};
