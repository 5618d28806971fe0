import type OpenAI from "openai";
import type { Message, Model } from "../../agent/model.js";
import { type ToolSource, toToolBox } from "../../toolbox/to-tool-box.js";
import { answerReply, type ReplyOptions } from "../answer-reply.js";
import { checkSetup } from "../check-setup.js";
import { contextHash } from "../context-hash.js";
import { type OfferOptions, offerTools, type StrictOption } from "../offer-tools.js";
import { apiSettings, type CommonSettings, providerModel } from "../provider-model.js";
import { chooseTools } from "../tool-choice.js";
import { entriesOf, writeHistory } from "../write-history.js";
import { CHAT_FORMAT, chatTools } from "./chat-format.js";
import { readChatReply } from "./chat-reply.js";
import { joinChatStream } from "./chat-stream.js";
import { type ConstraintsOption, isOllama, isOpenAI, jsonSchemaFormat, openaiRules } from "./server-rules.js";
import { CHAT_CHOICE } from "./tool-choices.js";

/** The settings of `openaiChat`: ours, and any other parameter of a Chat Completions request. */
export interface OpenAIChatSettings
  extends
    Omit<OpenAI.ChatCompletionCreateParamsNonStreaming, "model" | "messages" | "tools" | "stream">,
    CommonSettings,
    StrictOption,
    ConstraintsOption {}

/** The `tools` for `chat.completions.create`. */
export function toOpenAITools(
  source: ToolSource,
  options: OfferOptions & StrictOption & ConstraintsOption = {},
): OpenAI.ChatCompletionFunctionTool[] {
  return chatTools(offerTools(toToolBox(source).definitions(), openaiRules("openai", options), options));
}

/**
 * Runs the calls of a chat completion, and returns the messages to append: the model's own, then an answer to each
 * call. Nothing runs if the turn was cut off or refused. Pass the same `strict` as to `toOpenAITools`.
 */
export function runOpenAIToolCalls(
  source: ToolSource,
  reply: Pick<OpenAI.ChatCompletion, "choices">,
  { strict, ...options }: ReplyOptions & StrictOption = {},
): Promise<OpenAI.ChatCompletionMessageParam[]> {
  const rules = openaiRules("openai", { strict });
  return answerReply(
    source,
    { rules, format: CHAT_FORMAT, read: (plan) => readChatReply(reply, plan) },
    options,
  );
}

/** Each server has fields of its own in a turn, which another may refuse. So another server's turns are rebuilt. */
function forServer(message: Message, server: string): Message {
  if (message.role !== "assistant" || (message.native?.context ?? server) === server) return message;
  const { native, ...plain } = message;
  return plain;
}

/**
 * A model for an `Agent` on the Chat Completions API, which Ollama, llama.cpp, vLLM and many others serve too.
 *
 * @example
 * new Agent({ model: openaiChat(new OpenAI(), "MODEL"), tools });
 */
export function openaiChat(
  client: {
    readonly chat: { readonly completions: Pick<OpenAI.Chat.Completions, "create"> };
    readonly baseURL?: string;
  },
  modelName: string,
  settings: OpenAIChatSettings = {},
): Model {
  checkSetup("openaiChat", "OpenAI", client?.chat?.completions?.create, modelName);
  const { strict, describeConstraints = isOllama(client.baseURL), ...rest } = apiSettings(settings);
  const { tool_choice, parallel_tool_calls, stream_options, ...parameters } = rest;
  const rules = openaiRules("openai", { strict, describeConstraints }, modelName);
  const info = { provider: "openai", name: modelName };
  return providerModel({ info, rules, settings }, async (request, plan) => {
    const { instructions, signal } = request;
    const context = await contextHash(client.baseURL?.replace(/\/$/, "") ?? "");
    const messages = request.messages.map((message) => forServer(message, context));
    // Servers that constrain decoding to a format leave the model no way to call a tool.
    const takesFormat = settings.structuredOutput ?? (plan.tools.length === 0 || isOpenAI(client.baseURL));
    const format = takesFormat && !parameters.response_format && jsonSchemaFormat(request.output, modelName);
    const choice = chooseTools(request, tool_choice, CHAT_CHOICE, plan);
    const body: OpenAI.ChatCompletionCreateParamsNonStreaming = {
      ...parameters,
      model: modelName,
      messages: [
        ...(instructions ? [{ role: "system" as const, content: instructions }] : []),
        ...entriesOf(writeHistory(messages, CHAT_FORMAT, plan, settings.media)),
      ],
      // The API refuses an empty list, and these settings without a list.
      ...(plan.tools.length > 0 && { tools: chatTools(plan), tool_choice: choice, parallel_tool_calls }),
      ...(format && { response_format: { type: "json_schema", json_schema: format } }),
    };
    const { completions } = client.chat;
    const options = stream_options === null ? undefined : { include_usage: true, ...stream_options };
    const isOneTurn = (parameters.n ?? 1) === 1;
    const reply = request.onText
      ? await joinChatStream(
          await completions.create({ ...body, stream: true, stream_options: options }, { signal }),
          request,
          { plan, isOneTurn },
        )
      : await completions.create(body, { signal });
    const turn = readChatReply(reply, plan, { isOneTurn, context });
    return format && format.strict ? { ...turn, nullAsAbsent: true } : turn;
  });
}
