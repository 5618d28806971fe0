// From the transcript to the model's response, for one step.
import type { ToolDefinition } from "../call/tool-definition.js";
import { messageOf } from "../call/tool-error.js";
import type { OwnBox } from "../toolbox/own-box.js";
import { askModel } from "./ask-model.js";
import type { Message, ModelResponse } from "./model.js";
import { prepare, type StepSettings } from "./prepare-step.js";
import type { RunLog } from "./run-log.js";
import type { RunPlan } from "./run-plan.js";

/** What `prepareStep` has replaced, and the box that the step's calls go to. */
export type PreparedStep = StepSettings & { readonly box: OwnBox };

/** Asks `prepareStep` about a step. */
export function prepareRequest(
  plan: RunPlan,
  log: RunLog,
  index: number,
  messages: Message[],
): Promise<PreparedStep> {
  const { prepareStep, tools, boxOf } = plan;
  return log.attempt("prepare-step", "prepareStep failed", async () => {
    const settings = prepareStep ? await prepare(prepareStep, { index, messages, usage: log.usage }) : {};
    return { ...settings, box: settings.tools === undefined ? tools : boxOf(settings.tools) };
  });
}

/** Sends one request. `step` counts the run's earlier ones. */
export function sendRequest(
  plan: RunPlan,
  log: RunLog,
  prepared: PreparedStep,
  messages: Message[],
  step: number,
): Promise<ModelResponse> {
  const instructions = [prepared.instructions ?? plan.instructions, plan.answer?.instructions];
  const request = {
    instructions: instructions.filter(Boolean).join("\n\n") || undefined,
    messages: prepared.messages ?? messages,
    tools: definitionsOf(prepared.box, log),
    toolChoice: prepared.toolChoice,
    step,
    output: plan.answer?.jsonSchema,
  };
  return log.attempt("model", "The request to the model failed", (signal) =>
    askModel(prepared.model ?? plan.model, { ...request, signal }, plan),
  );
}

function definitionsOf(box: OwnBox, log: RunLog): readonly ToolDefinition[] {
  try {
    return box.definitions();
  } catch (cause) {
    throw log.error("tools", `The tools could not be listed: ${messageOf(cause)}`, { cause });
  }
}
