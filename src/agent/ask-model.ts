import { observe } from "../call/instrument.js";
import { copyJson, isObject } from "../json/json.js";
import { withMessages } from "./lazy-messages.js";
import { messageFault } from "./message-fault.js";
import type { Model, ModelRequest, ModelResponse } from "./model.js";
import type { RunPlan } from "./run-plan.js";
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
  let hasStreamed = false;
  let isOpen = true;
  const pass = (type: "text" | "reasoning") => (text: string) => {
    if (!isOpen || !text || request.signal?.aborted) return;
    hasStreamed ||= type === "text";
    emit({ type, text });
  };
  const generate = async (): Promise<ModelResponse> => {
    const onText = stream ? pass("text") : undefined;
    const response = await model.generate(
      withMessages({ ...rest, onText, onReasoning: pass("reasoning") }, messages),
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
    if (!hasStreamed) pass("text")(response.message.text);
    return response;
  } finally {
    isOpen = false;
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
