import { copyJson, isObject } from "../json/json.js";
import { messageFault } from "./message-fault.js";
import type { Model, ModelRequest, ModelResponse } from "./model.js";
import { untilAborted } from "./until-aborted.js";

const STOPS: readonly unknown[] = ["complete", "paused", "cut-off", "refused", "malformed"];

/**
 * Gets one turn from a model, which may be anybody's code: it is given copies, its response is checked and copied,
 * and it is not waited for after an abort. `onText` gets all of the turn's text, whether or not it was streamed.
 */
export async function askModel(
  model: Model,
  request: ModelRequest & { readonly onText: (text: string) => void },
  stream: boolean,
): Promise<ModelResponse> {
  let streamed = false;
  let open = true;
  const onText = (text: string): void => {
    if (!open || !text) return;
    streamed = true;
    request.onText(text);
  };
  try {
    const messages = copyJson(request.messages);
    const response = await untilAborted(request.signal, (signal) =>
      model.generate({ ...request, messages, signal, onText: stream ? onText : undefined }),
    );
    const fault = responseFault(response);
    if (fault) throw new TypeError(`generate() must give a ModelResponse, but ${fault}.`);
    if (!streamed) onText(response.message.text);
    // Some servers count no tokens.
    const usage = {
      inputTokens: response.usage?.inputTokens || 0,
      outputTokens: response.usage?.outputTokens || 0,
    };
    return { ...response, message: copyJson(response.message), usage };
  } finally {
    open = false;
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
