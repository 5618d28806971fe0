import type { Content, GenerateContentConfig, GenerateContentResponse, Models, Tool } from "@google/genai";
import type { Model } from "../../agent/model.js";
import { type ToolSource, toToolBox } from "../../toolbox/to-tool-box.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { TARGET_RULES } from "../../dialects/targets.js";
import { answerReply, type ReplyOptions } from "../answer-reply.js";
import { checkSetup } from "../check-setup.js";
import type { MediaOption } from "../media.js";
import { type OfferOptions, offerTools } from "../offer-tools.js";
import { writeHistory } from "../write-history.js";
import { GEMINI_FORMAT, geminiTools, readGeminiReply } from "./content-format.js";
import { joinGeminiStream } from "./content-stream.js";

/** The settings of `gemini`: ours, and any other field of a request's `config`. */
export interface GeminiSettings
  extends
    Omit<GenerateContentConfig, "systemInstruction" | "abortSignal" | "tools" | "automaticFunctionCalling">,
    OfferOptions,
    MediaOption {
  /** Gemini's own tools, such as search. They are sent after the agent's. */
  readonly tools?: readonly Tool[] | undefined;
}

/** The `config.tools` for `models.generateContent`. */
export function toGeminiTools(source: ToolSource, options: OfferOptions = {}): Tool[] {
  return geminiTools(offerTools(toToolBox(source).definitions(), TARGET_RULES.gemini, options));
}

/**
 * Runs the calls of a response, and returns the contents to append: the model's own, then one that answers every
 * call. Nothing runs if the turn was cut off or refused.
 */
export function runGeminiToolCalls(
  source: ToolSource,
  reply: Pick<GenerateContentResponse, "candidates" | "promptFeedback">,
  options: ReplyOptions = {},
): Promise<Content[]> {
  const read = (plan: ToolPlan) => readGeminiReply(reply, plan);
  return answerReply(source, { rules: TARGET_RULES.gemini, format: GEMINI_FORMAT, read }, options);
}

/** Joins neighbours of one role, since Gemini wants turns to alternate. Answers to calls must stay on their own. */
function alternate(contents: readonly Content[]): Content[] {
  const joined: Content[] = [];
  for (const content of contents) {
    const last = joined.at(-1);
    if (!last || last.role !== content.role || last.parts?.some((part) => part.functionResponse)) {
      joined.push(content);
    } else last.parts = [...(last.parts ?? []), ...(content.parts ?? [])];
  }
  return joined;
}

/** A model for an `Agent` on Gemini's `generateContent` API. */
export function gemini(
  client: { readonly models: Pick<Models, "generateContent" | "generateContentStream"> },
  modelName: string,
  settings: GeminiSettings = {},
): Model {
  checkSetup("gemini", "GoogleGenAI", client?.models?.generateContent, modelName);
  const { onWarning, maxTools, media, tools: hosted = [], toolConfig, ...parameters } = settings;
  const said = new Set<string>();
  return {
    async generate(request) {
      const { instructions, signal } = request;
      const plan = offerTools(request.tools, TARGET_RULES.gemini, settings, said);
      const tools = [...geminiTools(plan), ...hosted];
      const body = {
        model: modelName,
        contents: alternate(writeHistory(request.messages, GEMINI_FORMAT, plan, media)),
        config: {
          ...parameters,
          // A signal for each request, because the SDK leaves its listener on it.
          ...(signal && { abortSignal: AbortSignal.any([signal]) }),
          ...(instructions && { systemInstruction: instructions }),
          ...(tools.length > 0 && { tools, toolConfig }),
        },
      };
      if (!request.onText) return readGeminiReply(await client.models.generateContent(body), plan);
      return readGeminiReply(
        await joinGeminiStream(await client.models.generateContentStream(body), request),
        plan,
      );
    },
  };
}
