import type Anthropic from "@anthropic-ai/sdk";
import type { Model, ModelRequest } from "../../agent/model.js";
import { type ToolSource, toToolBox } from "../../toolbox/to-tool-box.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { TARGET_RULES, type TargetRules } from "../../dialects/targets.js";
import { answerReply, type ReplyOptions } from "../answer-reply.js";
import { checkSetup } from "../check-setup.js";
import type { Turn } from "../finish-turn.js";
import { type OfferOptions, offerTools, type StrictOption } from "../offer-tools.js";
import { apiSettings, type CommonSettings, providerModel } from "../provider-model.js";
import { chooseTools } from "../tool-choice.js";
import { deferTools, type ToolSearchOption } from "../tool-search.js";
import { demandFor, refusesToolChoice, withDemands } from "./forced-choice.js";
import { ANTHROPIC_FORMAT, anthropicTools } from "./messages-format.js";
import { containerOf, isStaleThinking, lacksThinking, writeMessages } from "./messages-history.js";
import { readAnthropicReply } from "./messages-reply.js";
import {
  ANTHROPIC_CHOICE,
  defaultMaxTokens,
  outputFormat,
  withCaching,
  withHostedCosts,
} from "./messages-request.js";
import { joinAnthropicStream } from "./messages-stream.js";

const SEARCH_TOOL = { type: "tool_search_tool_bm25_20251119", name: "tool_search_tool_bm25" } as const;
/** Node's `fetch` waits 300 s for headers, in which the SDK expects 128,000 tokens an hour. A longer turn must stream. */
const MAX_TOKENS_UNSTREAMED = 10_666;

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
    CommonSettings,
    StrictOption,
    ToolSearchOption {
  /** The most tokens in one turn, thinking included. The default is 8192, and more for a model that thinks. */
  readonly max_tokens?: number | undefined;
  /** Turns on prompt caching of the tools, instructions and history: for five minutes, or with `"1h"` for an hour. */
  readonly cache?: boolean | "1h" | undefined;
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

/**
 * A model for an `Agent` on Anthropic's Messages API.
 *
 * @example
 * new Agent({ model: anthropic(new Anthropic(), "MODEL"), tools });
 */
export function anthropic(
  client: { readonly messages: Pick<Anthropic.Messages, "create"> },
  modelName: string,
  settings: AnthropicSettings = {},
): Model {
  checkSetup("anthropic", "Anthropic", client?.messages?.create, modelName);
  const { strict, cache, toolSearch, tools: hosted = [], tool_choice, ...parameters } = apiSettings(settings);
  const max_tokens = settings.max_tokens ?? defaultMaxTokens(settings, modelName);
  const search: Anthropic.ToolUnion[] = hosted.some(({ type }) => type?.startsWith("tool_search"))
    ? []
    : [SEARCH_TOOL];

  let takesForcedChoice = parameters.thinking?.type !== "enabled";

  async function send(request: ModelRequest, plan: ToolPlan, keepsThinking: boolean) {
    const { signal } = request;
    const choice = chooseTools(request, tool_choice, ANTHROPIC_CHOICE, plan);
    const tools = [...deferTools(anthropicTools(plan), { toolSearch, plan, choice, search }), ...hosted];
    const system = request.instructions?.trim() ? request.instructions : undefined;
    const demand = takesForcedChoice || tools.length === 0 ? undefined : demandFor(choice);
    const options = { system, tools, media: settings.media, keepsThinking };
    const { messages, context } = await writeMessages(withDemands(request.messages, demand), plan, options);
    const format = parameters.output_config?.format ?? outputFormat(request.output, plan);
    const body = withCaching(cache, {
      ...parameters,
      model: modelName,
      max_tokens,
      system,
      messages,
      container: containerOf(request.messages, parameters.container),
      ...(tools.length > 0 && {
        tools,
        tool_choice: choice && demand ? ANTHROPIC_CHOICE.unforced(choice) : choice,
      }),
      ...(format && { output_config: { ...parameters.output_config, format } }),
      ...(parameters.thinking?.type === "enabled" && lacksThinking(messages) && { thinking: undefined }),
    });
    const reply =
      !request.onText && max_tokens <= MAX_TOKENS_UNSTREAMED
        ? await client.messages.create(body, { signal })
        : await joinAnthropicStream(
            await client.messages.create({ ...body, stream: true }, { signal }),
            request,
          );
    return readAnthropicReply(reply, plan, { context, demand });
  }

  async function sendAsAccepted(request: ModelRequest, plan: ToolPlan, keepsThinking = true): Promise<Turn> {
    const mayBeForced = takesForcedChoice;
    try {
      return await send(request, plan, keepsThinking);
    } catch (error) {
      if (mayBeForced && refusesToolChoice(error)) takesForcedChoice = false;
      // A history from an older release, or one with hand-written turns, does not say what its thinking followed.
      else if (keepsThinking && isStaleThinking(error)) keepsThinking = false;
      else throw error;
      return sendAsAccepted(request, plan, keepsThinking);
    }
  }

  const info = { provider: "anthropic", name: modelName };
  return providerModel({ info, rules: withHostedCosts(rulesFor(strict), hosted), settings }, sendAsAccepted);
}
