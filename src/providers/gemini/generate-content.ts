import type {
  Content,
  GenerateContentConfig,
  GenerateContentResponse,
  HttpOptions,
  Models,
  Tool,
} from "@google/genai";
import type { Model } from "../../agent/model.js";
import { type ToolSource, toToolBox } from "../../toolbox/to-tool-box.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { TARGET_RULES } from "../../dialects/targets.js";
import { checkPeer } from "../../peers/check-peer.js";
import { answerReply, type ReplyOptions } from "../answer-reply.js";
import { checkSetup } from "../check-setup.js";
import { type OfferOptions, offerTools } from "../offer-tools.js";
import { outputSchema } from "../output-schema.js";
import { apiSettings, type CommonSettings, providerModel } from "../provider-model.js";
import { chooseTools } from "../tool-choice.js";
import { entriesOf, writeHistory } from "../write-history.js";
import { besideCache } from "./cached-content.js";
import { geminiFormat, geminiTools, isBeforeGemini3 } from "./content-format.js";
import { readGeminiReply } from "./content-reply.js";
import { joinGeminiStream } from "./content-stream.js";
import { GEMINI_CHOICE } from "./tool-config.js";

/** The settings of `gemini`: ours, and any other field of a request's `config`. */
export interface GeminiSettings
  extends
    Omit<GenerateContentConfig, "systemInstruction" | "abortSignal" | "tools" | "automaticFunctionCalling">,
    CommonSettings {
  /** Gemini's own tools, such as search. They are sent after the agent's. */
  readonly tools?: readonly Tool[] | undefined;
  /** Says that `cachedContent` was created with the agent's tools, which a request then cannot send. */
  readonly toolsInCache?: boolean | undefined;
}

/** The `config.tools` for `models.generateContent`. */
export function toGeminiTools(source: ToolSource, options: OfferOptions = {}): Tool[] {
  checkPeer("toGeminiTools", "@google/genai");
  return geminiTools(offerTools(toToolBox(source).definitions(), TARGET_RULES.gemini, options));
}

/**
 * Runs the calls of a response, and returns the contents to append: the model's own, then one that answers every
 * call. Nothing runs if the turn was cut off or refused.
 */
export function runGeminiToolCalls(
  source: ToolSource,
  reply: Pick<GenerateContentResponse, "candidates" | "promptFeedback" | "modelVersion">,
  options: ReplyOptions = {},
): Promise<Content[]> {
  const read = (plan: ToolPlan) => readGeminiReply(reply, plan);
  return answerReply(
    source,
    { rules: TARGET_RULES.gemini, format: geminiFormat(reply?.modelVersion), read },
    options,
  );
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

/** Google's SDK does not retry unless it is asked to. The other SDKs try three times. */
function withRetries(client: object, options: HttpOptions | undefined): HttpOptions | undefined {
  // The client's own options are private, and a request's would override them.
  const { httpOptions } = client as { httpOptions?: HttpOptions };
  return httpOptions?.retryOptions ? options : { retryOptions: { attempts: 3 }, ...options };
}

/**
 * A model for an `Agent` on Gemini's `generateContent` API.
 *
 * @example
 * new Agent({ model: gemini(new GoogleGenAI({}), "MODEL"), tools });
 */
export function gemini(
  client: {
    readonly models: Pick<Models, "generateContent" | "generateContentStream">;
    readonly vertexai?: boolean;
  },
  modelName: string,
  settings: GeminiSettings = {},
): Model {
  checkSetup("gemini", "GoogleGenAI", client?.models?.generateContent, modelName);
  const { tools: hosted = [], toolConfig, httpOptions, toolsInCache, ...parameters } = apiSettings(settings);
  const format = geminiFormat(modelName);
  const isOld = isBeforeGemini3(modelName);
  const info = { provider: client.vertexai ? "gcp.vertex_ai" : "gcp.gemini", name: modelName };
  return providerModel({ info, rules: TARGET_RULES.gemini, settings }, async (request, plan) => {
    const { instructions, signal } = request;
    const tools = [...geminiTools(plan), ...hosted];
    const choice = chooseTools(request, toolConfig, GEMINI_CHOICE, plan);
    // Hosted tools beside functions need a flag, which Vertex AI and older models refuse.
    const isMixed = plan.tools.length > 0 && hosted.length > 0 && !client.vertexai && !isOld;
    // Older models refuse a JSON format beside tools.
    const takesFormat =
      !parameters.responseMimeType && (settings.structuredOutput ?? (tools.length === 0 || !isOld));
    const output = takesFormat && outputSchema(request.output, TARGET_RULES.gemini.dialect);
    const whole = {
      contents: entriesOf(writeHistory(request.messages, format, plan, settings.media)),
      config: {
        ...parameters,
        httpOptions: withRetries(client, httpOptions),
        // A signal for each request, because the SDK leaves its listener on it.
        ...(signal && { abortSignal: AbortSignal.any([signal]) }),
        ...(instructions && { systemInstruction: instructions }),
        ...(tools.length > 0 && { tools, toolConfig: choice }),
        ...(isMixed && { toolConfig: { includeServerSideToolInvocations: true, ...choice } }),
        ...(output && { responseMimeType: "application/json", responseJsonSchema: output.schema }),
      },
    };
    const { contents, config } = besideCache(whole, toolsInCache);
    const body = { model: modelName, contents: alternate(contents), config };
    const reply = request.onText
      ? await joinGeminiStream(await client.models.generateContentStream(body), request)
      : await client.models.generateContent(body);
    return readGeminiReply(reply, plan);
  });
}
