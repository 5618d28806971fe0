import type OpenAI from "openai";
import type { Model } from "../../agent/model.js";
import { type ToolSource, toToolBox } from "../../toolbox/to-tool-box.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { answerReply, type ReplyOptions } from "../answer-reply.js";
import { checkSetup } from "../check-setup.js";
import type { MediaOption } from "../media.js";
import { type OfferOptions, offerTools, type StrictOption } from "../offer-tools.js";
import { writeHistory } from "../write-history.js";
import {
  readResponsesReply,
  RESPONSES_FORMAT,
  type ResponsesReply,
  responsesTools,
} from "./responses-format.js";
import { joinResponsesStream } from "./responses-stream.js";
import { openaiRules } from "./strict-rules.js";

/** These are the agent's business: it sends the whole history each time, and waits for the answer. */
type Reserved =
  "model" | "input" | "instructions" | "stream" | "background" | "conversation" | "previous_response_id";

/**
 * The settings of `openaiResponses`: ours, and any other parameter of a Responses request. Its `tools`, such as
 * web search, are sent after the agent's.
 */
export interface OpenAIResponsesSettings
  extends
    Omit<OpenAI.Responses.ResponseCreateParamsNonStreaming, Reserved>,
    OfferOptions,
    StrictOption,
    MediaOption {}

/** The `tools` for `responses.create`. */
export function toResponsesTools(
  source: ToolSource,
  options: OfferOptions & StrictOption = {},
): OpenAI.Responses.FunctionTool[] {
  const rules = openaiRules("openai-responses", options.strict);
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
  const rules = openaiRules("openai-responses", strict);
  const read = (plan: ToolPlan) => readResponsesReply(reply, plan);
  return answerReply(source, { rules, format: RESPONSES_FORMAT, read }, options);
}

/** A model for an `Agent` on the Responses API. */
export function openaiResponses(
  client: { readonly responses: Pick<OpenAI.Responses, "create"> },
  modelName: string,
  settings: OpenAIResponsesSettings = {},
): Model {
  checkSetup("openaiResponses", "OpenAI", client?.responses?.create, modelName);
  const { strict, onWarning, maxTools, media, tools: hosted = [], ...rest } = settings;
  const { tool_choice, parallel_tool_calls, stream_options, ...parameters } = rest;
  const rules = openaiRules("openai-responses", strict, modelName);
  const said = new Set<string>();
  return {
    async generate(request) {
      const { instructions, signal } = request;
      const plan = offerTools(request.tools, rules, settings, said);
      const tools = [...responsesTools(plan), ...hosted];
      const body: OpenAI.Responses.ResponseCreateParamsNonStreaming = {
        ...parameters,
        model: modelName,
        ...(instructions && { instructions }),
        input: writeHistory(request.messages, RESPONSES_FORMAT, plan, media),
        ...(tools.length > 0 && { tools, tool_choice, parallel_tool_calls }),
      };
      const { responses } = client;
      const reply: ResponsesReply = request.onText
        ? await joinResponsesStream(
            await responses.create({ ...body, stream: true, stream_options }, { signal }),
            request,
          )
        : await responses.create(body, { signal });
      if (reply.status === "failed") {
        throw new Error(`The response failed: ${reply.error?.message ?? "no reason was given"}`, {
          cause: reply.error,
        });
      }
      return readResponsesReply(reply, plan);
    },
  };
}
