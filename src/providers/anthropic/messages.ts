import type Anthropic from "@anthropic-ai/sdk";
import type { Model } from "../../agent/model.js";
import { type ToolSource, toToolBox } from "../../toolbox/to-tool-box.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { TARGET_RULES, type TargetRules } from "../../dialects/targets.js";
import { answerReply, type ReplyOptions } from "../answer-reply.js";
import { checkSetup } from "../check-setup.js";
import type { MediaOption } from "../media.js";
import { type OfferOptions, offerTools, type StrictOption } from "../offer-tools.js";
import { writeHistory } from "../write-history.js";
import { ANTHROPIC_FORMAT, anthropicTools, readAnthropicReply } from "./messages-format.js";
import { joinAnthropicStream } from "./messages-stream.js";

const DEFAULT_MAX_TOKENS = 8192;
/** Above this the SDK refuses a request that does not stream. */
const MAX_TOKENS_UNSTREAMED = 21_333;

/**
 * The settings of `anthropic`: ours, and any other parameter of a Messages request. Its `tools`, such as web
 * search, are sent after the agent's.
 */
export interface AnthropicSettings
  extends
    Omit<
      Anthropic.MessageCreateParamsNonStreaming,
      "model" | "messages" | "system" | "stream" | "max_tokens"
    >,
    OfferOptions,
    StrictOption,
    MediaOption {
  /** The most tokens in one turn. The default is 8192, on top of any thinking budget. */
  readonly max_tokens?: number | undefined;
}

const rulesFor = (strict = false): TargetRules => TARGET_RULES[strict ? "anthropic-strict" : "anthropic"];

/** The `tools` for `messages.create`. */
export function toAnthropicTools(
  source: ToolSource,
  options: OfferOptions & StrictOption = {},
): Anthropic.Tool[] {
  return anthropicTools(offerTools(toToolBox(source).definitions(), rulesFor(options.strict), options));
}

/**
 * Runs the calls of a message, and returns the messages to append: the model's own, then one that answers every
 * call. Nothing runs if the turn was cut off or refused.
 */
export function runAnthropicToolCalls(
  source: ToolSource,
  reply: Pick<Anthropic.Message, "content" | "stop_reason">,
  { strict, ...options }: ReplyOptions & StrictOption = {},
): Promise<Anthropic.MessageParam[]> {
  const read = (plan: ToolPlan) => readAnthropicReply(reply, plan);
  return answerReply(source, { rules: rulesFor(strict), format: ANTHROPIC_FORMAT, read }, options);
}

/** A model for an `Agent` on Anthropic's Messages API. */
export function anthropic(
  client: { readonly messages: Pick<Anthropic.Messages, "create"> },
  modelName: string,
  settings: AnthropicSettings = {},
): Model {
  checkSetup("anthropic", "Anthropic", client?.messages?.create, modelName);
  const { strict, onWarning, maxTools, media, tools: hosted = [], tool_choice, ...parameters } = settings;
  const thinkingBudget = settings.thinking?.type === "enabled" ? settings.thinking.budget_tokens : 0;
  const max_tokens = settings.max_tokens ?? DEFAULT_MAX_TOKENS + thinkingBudget;
  const said = new Set<string>();
  return {
    async generate(request) {
      const { instructions, signal } = request;
      const plan = offerTools(request.tools, rulesFor(strict), settings, said);
      const tools = [...anthropicTools(plan), ...hosted];
      const body: Anthropic.MessageCreateParamsNonStreaming = {
        ...parameters,
        model: modelName,
        max_tokens,
        ...(instructions?.trim() && { system: instructions }),
        messages: writeHistory(request.messages, ANTHROPIC_FORMAT, plan, media),
        ...(tools.length > 0 && { tools, tool_choice }),
      };
      if (!request.onText && max_tokens <= MAX_TOKENS_UNSTREAMED) {
        return readAnthropicReply(await client.messages.create(body, { signal }), plan);
      }
      const stream = await client.messages.create({ ...body, stream: true }, { signal });
      return readAnthropicReply(await joinAnthropicStream(stream, request), plan);
    },
  };
}
