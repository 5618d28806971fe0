import type OpenAI from "openai";
import type { Model } from "../../agent/model.js";
import { type ToolSource, toToolBox } from "../../toolbox/to-tool-box.js";
import { answerReply, type ReplyOptions } from "../answer-reply.js";
import { checkSetup } from "../check-setup.js";
import type { MediaOption } from "../media.js";
import { type OfferOptions, offerTools, type StrictOption } from "../offer-tools.js";
import { writeHistory } from "../write-history.js";
import { CHAT_FORMAT, chatTools, readChatReply } from "./chat-format.js";
import { joinChatStream } from "./chat-stream.js";
import { openaiRules } from "./strict-rules.js";

/** The settings of `openaiChat`: ours, and any other parameter of a Chat Completions request. */
export interface OpenAIChatSettings
  extends
    Omit<OpenAI.ChatCompletionCreateParamsNonStreaming, "model" | "messages" | "tools" | "stream">,
    OfferOptions,
    StrictOption,
    MediaOption {}

/** The `tools` for `chat.completions.create`. */
export function toOpenAITools(
  source: ToolSource,
  options: OfferOptions & StrictOption = {},
): OpenAI.ChatCompletionFunctionTool[] {
  return chatTools(
    offerTools(toToolBox(source).definitions(), openaiRules("openai", options.strict), options),
  );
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
  const rules = openaiRules("openai", strict);
  return answerReply(
    source,
    { rules, format: CHAT_FORMAT, read: (plan) => readChatReply(reply, plan) },
    options,
  );
}

/** A model for an `Agent` on the Chat Completions API, which Ollama, llama.cpp, vLLM and many others serve too. */
export function openaiChat(
  client: { readonly chat: { readonly completions: Pick<OpenAI.Chat.Completions, "create"> } },
  modelName: string,
  settings: OpenAIChatSettings = {},
): Model {
  checkSetup("openaiChat", "OpenAI", client?.chat?.completions?.create, modelName);
  const {
    strict,
    onWarning,
    maxTools,
    media,
    tool_choice,
    parallel_tool_calls,
    stream_options,
    ...parameters
  } = settings;
  const rules = openaiRules("openai", strict, modelName);
  const said = new Set<string>();
  return {
    async generate(request) {
      const { instructions, signal } = request;
      const plan = offerTools(request.tools, rules, settings, said);
      const body: OpenAI.ChatCompletionCreateParamsNonStreaming = {
        ...parameters,
        model: modelName,
        messages: [
          ...(instructions ? [{ role: "system" as const, content: instructions }] : []),
          ...writeHistory(request.messages, CHAT_FORMAT, plan, media),
        ],
        // The API refuses an empty list, and these settings without a list.
        ...(plan.tools.length > 0 && { tools: chatTools(plan), tool_choice, parallel_tool_calls }),
      };
      const { completions } = client.chat;
      if (!request.onText) return readChatReply(await completions.create(body, { signal }), plan);
      const options = stream_options === null ? undefined : { include_usage: true, ...stream_options };
      const stream = await completions.create({ ...body, stream: true, stream_options: options }, { signal });
      return readChatReply(await joinChatStream(stream, request), plan);
    },
  };
}
