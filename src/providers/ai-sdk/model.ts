import type { LanguageModel } from "ai";
import type { Model } from "../../agent/model.js";
import { copyJson } from "../../json/json.js";
import { ANY_PROVIDER, PORTABLE } from "../../dialects/dialect.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import type { TargetRules } from "../../dialects/targets.js";
import { oneLine } from "../../display/control-codes.js";
import { imageLimits } from "../anthropic/image-limits.js";
import { dropStaleThinking } from "../context-hash.js";
import { outputSchema } from "../output-schema.js";
import { apiSettings, type CommonSettings, providerModel } from "../provider-model.js";
import { type ChoiceFormat, chooseTools } from "../tool-choice.js";
import { writeHistory } from "../write-history.js";
import { joinPartStream } from "./part-stream.js";
import { promptFormat, withoutClaudeThinking } from "./prompt-format.js";
import { readResult } from "./read-result.js";
import type { CallOptions, GenerateResult, SpecModel } from "./specification.js";
import { withRetries } from "./with-retries.js";

/** The options of a call in specification v3, which both ai 6 and ai 7 have. */
type ModelOptions = Parameters<Extract<LanguageModel, { specificationVersion: "v3" }>["doGenerate"]>[0];

/**
 * The settings of `aiSdkModel`: ours, and the options of a call to the model, such as `temperature` and
 * `providerOptions`. Its `tools`, such as web search, are sent after the agent's.
 */
export interface AISDKModelSettings extends Omit<ModelOptions, "prompt" | "abortSignal">, CommonSettings {
  /** How much the model reasons. Only models of specification v4 take this. */
  readonly reasoning?: "provider-default" | "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";
  /** How often to repeat a request after a 429, a 5xx or a network error. The default is 2. */
  readonly maxRetries?: number | undefined;
}

/** What OpenAI, Anthropic, Gemini and Bedrock all take. */
const RULES: TargetRules = {
  provider: "the AI SDK",
  names: { character: /[\w-]/, first: /[A-Za-z_]/, maxLength: 64 },
  dialect: ANY_PROVIDER,
};

const CHOICE: ChoiceFormat<NonNullable<CallOptions["toolChoice"]>> = {
  write: (choice) =>
    typeof choice === "string" ? { type: choice } : { type: "tool", toolName: choice.name },
  unforced: ({ type }) => ({ type: type === "none" ? "none" : "auto" }),
};

function functionTools({ tools }: ToolPlan): NonNullable<CallOptions["tools"]> {
  return tools.map(({ wireName, definition, schema }) => ({
    type: "function",
    name: wireName,
    // Bedrock refuses an empty one.
    description: definition.description || definition.name,
    inputSchema: copyJson(schema),
    // Unless told otherwise, OpenAI's Responses API makes the model fill in every optional property.
    strict: false,
  }));
}

function checkModel(model: unknown): asserts model is SpecModel {
  const { specificationVersion: version, doGenerate, doStream } = Object(model) as Record<string, unknown>;
  if (typeof doGenerate !== "function" || typeof doStream !== "function") {
    throw new TypeError(
      'aiSdkModel needs a language model object, such as bedrock("model") or gateway("provider/model").',
    );
  }
  if (version === "v3" || version === "v4") return;
  throw new TypeError(
    `aiSdkModel takes models of specification v3 and v4, and this one is ${String(version)}. ` +
      "Install the version of its provider package that goes with ai 6 or 7.",
  );
}

/** A model for an `Agent` from any AI SDK provider, such as Bedrock, Vertex AI or Azure. */
export function aiSdkModel(model: Exclude<LanguageModel, string>, settings: AISDKModelSettings = {}): Model {
  checkModel(model);
  const { tools: hosted = [], toolChoice, maxRetries = 2, ...options } = apiSettings(settings);
  const format = promptFormat(model.provider, model.specificationVersion);
  const warned = new Set<string>();

  /** A provider warns of what it leaves out of a request, such as a setting or a file. */
  function warnOnce({ warnings = [] }: GenerateResult): void {
    for (const text of warnings.map((warning) => JSON.stringify(warning))) {
      if (warned.has(text) || text.includes('"feature":"strict"')) continue;
      warned.add(text);
      console.warn(oneLine(`toolcrib: the AI SDK's provider warns: ${text}`));
    }
  }

  const info = { provider: model.provider, name: model.modelId };
  return providerModel({ info, rules: RULES, settings }, async (request, plan) => {
    const { instructions, signal } = request;
    const tools = [...functionTools(plan), ...hosted];
    const choice = chooseTools(request, toolChoice, CHOICE, plan);
    const media = /anthropic|claude/i.test(model.provider + model.modelId)
      ? imageLimits(request.messages)
      : format.media;
    const history = writeHistory(request.messages, { ...format, media }, plan, settings.media);
    const { entries, context } = await dropStaleThinking(
      [instructions, tools],
      history,
      withoutClaudeThinking,
    );
    // Beside tools, some providers refuse a format, and others emulate it by forcing a call.
    const output =
      (settings.structuredOutput ?? tools.length === 0) && outputSchema(request.output, PORTABLE);
    const call: CallOptions = {
      ...(output && { responseFormat: { type: "json", schema: output.schema } }),
      ...options,
      prompt: [
        ...(instructions?.trim() ? [{ role: "system" as const, content: instructions }] : []),
        ...entries,
      ],
      ...(tools.length > 0 && { tools, toolChoice: choice }),
      abortSignal: signal,
    };
    const result = request.onText
      ? await joinPartStream(
          (await withRetries(maxRetries, signal, () => model.doStream(call))).stream,
          request,
        )
      : await withRetries(maxRetries, signal, () => model.doGenerate(call));
    warnOnce(result);
    return readResult(result, plan, { format, context });
  });
}
