import type OpenAI from "openai";
import type { Model } from "../../agent/model.js";
import { type ToolSource, toToolBox } from "../../toolbox/to-tool-box.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { answerReply, type ReplyOptions } from "../answer-reply.js";
import { checkSetup } from "../check-setup.js";
import { type OfferOptions, offerTools, type StrictOption } from "../offer-tools.js";
import { apiSettings, type CommonSettings, providerModel } from "../provider-model.js";
import { chooseTools } from "../tool-choice.js";
import { deferTools, type ToolSearchOption } from "../tool-search.js";
import { entriesOf, writeHistory } from "../write-history.js";
import { RESPONSES_FORMAT, responsesTools } from "./responses-format.js";
import { checkResponse, readResponsesReply } from "./responses-reply.js";
import { joinResponsesStream } from "./responses-stream.js";
import { type ConstraintsOption, isOllama, jsonSchemaFormat, openaiRules } from "./server-rules.js";
import { RESPONSES_CHOICE } from "./tool-choices.js";

/** The agent sets these itself: it sends the whole history each time, and waits for the answer. */
type Reserved =
  "model" | "input" | "instructions" | "stream" | "background" | "conversation" | "previous_response_id";

/**
 * The settings of `openaiResponses`: ours, and any other parameter of a Responses request. Its `tools`, such as
 * web search, are sent after the agent's.
 */
export interface OpenAIResponsesSettings
  extends
    Omit<OpenAI.Responses.ResponseCreateParamsNonStreaming, Reserved>,
    CommonSettings,
    StrictOption,
    ConstraintsOption,
    ToolSearchOption {}

/** The `tools` for `responses.create`. */
export function toResponsesTools(
  source: ToolSource,
  options: OfferOptions & StrictOption & ConstraintsOption = {},
): OpenAI.Responses.FunctionTool[] {
  const rules = openaiRules("openai-responses", options);
  return responsesTools(offerTools(toToolBox(source).definitions(), rules, options));
}

/**
 * Runs the function calls of a response, and returns the input items to append: the model's own, then an answer to
 * each call. Nothing runs if the turn was cut off or refused. Pass the same `strict` as to `toResponsesTools`.
 */
export function runResponsesToolCalls(
  source: ToolSource,
  reply: Pick<OpenAI.Responses.Response, "output" | "status" | "incomplete_details">,
  { strict, ...options }: ReplyOptions & StrictOption = {},
): Promise<OpenAI.Responses.ResponseInputItem[]> {
  const rules = openaiRules("openai-responses", { strict });
  const read = (plan: ToolPlan) => readResponsesReply(reply, plan);
  return answerReply(source, { rules, format: RESPONSES_FORMAT, read }, options);
}

/**
 * A model for an `Agent` on the Responses API.
 *
 * @example
 * new Agent({ model: openaiResponses(new OpenAI(), "MODEL"), tools });
 */
export function openaiResponses(
  client: { readonly responses: Pick<OpenAI.Responses, "create">; readonly baseURL?: string },
  modelName: string,
  settings: OpenAIResponsesSettings = {},
): Model {
  checkSetup("openaiResponses", "OpenAI", client?.responses?.create, modelName);
  const {
    strict,
    describeConstraints = isOllama(client.baseURL),
    toolSearch,
    ...rest
  } = apiSettings(settings);
  const { tools: hosted = [], tool_choice, parallel_tool_calls, stream_options, ...parameters } = rest;
  const rules = openaiRules("openai-responses", { strict, describeConstraints }, modelName);
  const hasSearch = hosted.some(({ type }) => type === "tool_search");
  const info = { provider: "openai", name: modelName };
  return providerModel({ info, rules, settings }, async (request, plan) => {
    const { instructions, signal } = request;
    const choice = chooseTools(request, tool_choice, RESPONSES_CHOICE, plan);
    const search: OpenAI.Responses.Tool[] = hasSearch ? [] : [{ type: "tool_search" }];
    const tools = [...deferTools(responsesTools(plan), { toolSearch, plan, choice, search }), ...hosted];
    const takesFormat = settings.structuredOutput ?? (tools.length === 0 || !isOllama(client.baseURL));
    const format = takesFormat && !parameters.text?.format && jsonSchemaFormat(request.output, modelName);
    const body: OpenAI.Responses.ResponseCreateParamsNonStreaming = {
      ...parameters,
      model: modelName,
      ...(instructions && { instructions }),
      input: entriesOf(writeHistory(request.messages, RESPONSES_FORMAT, plan, settings.media)),
      ...(tools.length > 0 && { tools, tool_choice: choice, parallel_tool_calls }),
      ...(format && { text: { ...parameters.text, format: { type: "json_schema", ...format } } }),
    };
    const { responses } = client;
    const reply = request.onText
      ? await joinResponsesStream(
          await responses.create({ ...body, stream: true, stream_options }, { signal }),
          request,
        )
      : await responses.create(body, { signal });
    checkResponse(reply);
    const turn = readResponsesReply(reply, plan);
    return format && format.strict ? { ...turn, nullAsAbsent: true } : turn;
  });
}
