import type OpenAI from "openai";
import type { ModelResponse } from "../../agent/model.js";
import { copyJson } from "../../json/json.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { type Attachment, dataUrl, WEB_IMAGES } from "../media.js";
import { notAReply } from "../not-a-reply.js";
import { callReader, toWireCall, type WireCall } from "../wire-calls.js";
import { type HistoryFormat, nativeTurn, type WireAnswer } from "../write-history.js";

type Entry = OpenAI.ChatCompletionMessageParam;

/** What is read of a Chat Completions reply. */
export interface ChatReply {
  readonly choices: readonly {
    readonly message: OpenAI.ChatCompletionMessage;
    readonly finish_reason: string | null;
  }[];
  readonly usage?: OpenAI.CompletionUsage | null | undefined;
}

/** The last three are what other servers say for `stop`. Whatever is not here may hide a cut-off call. */
const WHOLE_TURN = ["stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn"];

/** The `tools` of a Chat Completions request. */
export function chatTools({ tools, rules }: ToolPlan): OpenAI.ChatCompletionFunctionTool[] {
  return tools.map(({ wireName, definition: { description }, schema, strict }) => ({
    type: "function",
    function: { name: wireName, description, parameters: copyJson(schema), ...(rules.strict && { strict }) },
  }));
}

function toToolCall({ id, name, text }: WireCall): OpenAI.ChatCompletionMessageFunctionToolCall {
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
  user: (content) => [{ role: "user", content }],
  native(turn) {
    const message = turn as unknown as OpenAI.ChatCompletionAssistantMessageParam;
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

function stopOf(finish: string | null, refusal: string | null): Pick<ModelResponse, "stop" | "reason"> {
  if (refusal || finish === "content_filter") return { stop: "refused", reason: refusal || "content_filter" };
  return !finish || WHOLE_TURN.includes(finish) ? { stop: "complete" } : { stop: "cut-off", reason: finish };
}

/** The text of a message. Some servers send a list of parts. */
function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content
    .map((part: { type?: string; text?: string }) => (part.type === "text" ? part.text : ""))
    .join("");
}

/** Reads the first choice of a reply. Calls count whatever the finish reason: local servers say `stop`. */
export function readChatReply(reply: ChatReply, plan: ToolPlan): ModelResponse {
  const choice = reply?.choices?.[0];
  if (!choice?.message) throw notAReply(reply, "choices");
  // `parsed` is the SDK's own addition, and the API refuses an empty `tool_calls`.
  const { tool_calls, parsed, ...message } = choice.message as OpenAI.ChatCompletionMessage & {
    parsed?: unknown;
  };
  const read = callReader(plan);
  const pairs = (tool_calls ?? []).map((received) => {
    if (received.type === "custom") {
      // It needs an answer like any call, but its free text must never reach a function of the same name.
      const call = read({ id: received.id, name: `${received.custom.name} (custom tool)`, args: {} });
      return { call, echo: { ...received, id: call.id } };
    }
    const call = read({ id: received.id, name: received.function?.name, args: received.function?.arguments });
    // The same as received, unless a server would refuse that: no id, or text that does not parse.
    return { call, echo: { ...received, ...toToolCall(toWireCall(call, plan)) } };
  });
  const turn = {
    ...message,
    role: "assistant",
    ...(pairs.length > 0 && { tool_calls: pairs.map(({ echo }) => echo) }),
  };
  return {
    message: {
      role: "assistant",
      text: textOf(message.content),
      calls: pairs.map(({ call }) => call),
      native: nativeTurn(CHAT_FORMAT, turn),
    },
    ...stopOf(choice.finish_reason, message.refusal),
    usage: {
      inputTokens: reply.usage?.prompt_tokens ?? 0,
      outputTokens: reply.usage?.completion_tokens ?? 0,
    },
  };
}
