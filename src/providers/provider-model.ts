import type { Model, ModelRequest } from "../agent/model.js";
import type { JsonSchema } from "../json/json.js";
import type { ToolPlan } from "../dialects/plan-tools.js";
import type { TargetRules } from "../dialects/targets.js";
import { finishTurn, type Turn, turnOfError } from "./finish-turn.js";
import type { MediaOption } from "./media.js";
import { type OfferOptions, offerTools } from "./offer-tools.js";
import { type OutputOption, refusesOutputFormat } from "./output-schema.js";
import { routeThinking } from "./think-tags.js";

/** The settings that every model has. They are never sent to the provider. */
export interface CommonSettings extends OfferOptions, MediaOption, OutputOption {}

/** `settings` without the common ones. */
export function apiSettings<Settings extends CommonSettings>(
  settings: Settings,
): Omit<Settings, keyof CommonSettings> {
  const { onWarning, maxTools, media, structuredOutput, ...rest } = settings;
  return rest;
}

/** Makes a `Model` from the function that sends one request to an API and reads its reply. */
export function providerModel(
  { info, rules, settings }: Pick<Model, "info"> & { rules: TargetRules; settings: CommonSettings },
  send: (request: ModelRequest, plan: ToolPlan) => Promise<Turn>,
): Model {
  const warned = new Set<string>();
  const refusedOutputs = new WeakSet<JsonSchema>();

  /** Many models and servers have no structured output. They get the request again without it. */
  async function sendWithOutput(request: ModelRequest, plan: ToolPlan): Promise<Turn> {
    const { output } = request;
    if (output && settings.structuredOutput !== false && !refusedOutputs.has(output)) {
      try {
        return await send(request, plan);
      } catch (error) {
        if (settings.structuredOutput || !refusesOutputFormat(error)) throw error;
        refusedOutputs.add(output);
      }
    }
    return send({ ...request, output: undefined }, plan);
  }

  return {
    info,
    async generate(request) {
      const plan = offerTools(request.tools, rules, settings, warned);
      let hasStreamedReasoning = false;
      const onReasoning = (text: string): void => {
        hasStreamedReasoning = true;
        request.onReasoning?.(text);
      };
      const onText = request.onText && routeThinking({ ...request, onReasoning });
      const turn = await sendWithOutput({ ...request, onText, onReasoning }, plan).catch((error: unknown) => {
        const turn = turnOfError(error);
        if (!turn) throw error;
        return turn;
      });
      const { reasoning, claimsCalls, ...response } = finishTurn(turn, plan, request);
      if (reasoning && !hasStreamedReasoning) onReasoning(reasoning);
      return response;
    },
  };
}
