import { observe } from "../call/instrument.js";
import { copyJson, isObject } from "../json/json.js";
import { withMessages } from "./lazy-messages.js";
import { messageFault } from "./message-fault.js";
import type { Model, ModelRequest, ModelResponse } from "./model.js";
import type { RunPlan } from "./run-plan.js";
import { TextRelay } from "./text-relay.js";
import { addUsage, NO_USAGE } from "./usage.js";

const STOPS: readonly unknown[] = ["complete", "paused", "cut-off", "refused", "malformed"];

/**
 * Gets one turn from a model, which may be anybody's code, so its response is checked and copied. Listeners get all
 * of the turn's text, whether or not it was streamed.
 */
export async function askModel(
  model: Model,
  request: ModelRequest,
  { stream, emit, instrumentRequest }: RunPlan,
): Promise<ModelResponse> {
  const { messages, ...rest } = request;
  const relay = new TextRelay(emit, request.signal);
  const generate = async (): Promise<ModelResponse> => {
    const onText = stream ? relay.onText : undefined;
    const response = await model.generate(
      withMessages({ ...rest, onText, onReasoning: relay.onReasoning }, messages),
    );
    const fault = responseFault(response);
    if (fault) throw new TypeError(`generate() must give a ModelResponse, but ${fault}.`);
    return {
      ...response,
      message: copyJson(response.message),
      usage: addUsage(NO_USAGE, response.usage ?? {}),
    };
  };
  try {
    const response = await observe(
      instrumentRequest,
      { model, request: withMessages({ ...rest }, messages) },
      generate,
    );
    if (!relay.hasText) relay.onText(response.message.text);
    return response;
  } finally {
    relay.close();
  }
}

function responseFault(response: unknown): string | undefined {
  if (!isObject(response)) return "it gave no object";
  if (!STOPS.includes(response.stop)) return `stop must be one of ${STOPS.join(", ")}`;
  if (!isObject(response.message) || response.message.role !== "assistant") {
    return 'message must have the role "assistant"';
  }
  return messageFault(response.message, "message");
}
