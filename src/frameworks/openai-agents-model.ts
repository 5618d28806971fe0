import type { Model, ModelRequest, StreamEvent } from "@openai/agents";
import { isBridged } from "./bridge.js";
import { parsesCleanly, wrapText } from "./unparsed-text.js";

function withTexts<Item extends object>(output: Item[], { tools }: ModelRequest): Item[] {
  // A request holds copies of the tools, but their own schemas, so those bear the mark.
  const ours = tools.filter((tool) => tool.type === "function" && isBridged(tool.parameters));
  return output.map((item) => {
    const { type, name, arguments: text } = item as Record<string, unknown>;
    if (type !== "function_call" || typeof text !== "string" || parsesCleanly(text)) return item;
    return ours.some((tool) => tool.name === name)
      ? { ...item, arguments: JSON.stringify(wrapText(text)) }
      : item;
  });
}

/**
 * The SDK's runner answers arguments that are not valid JSON itself. With this model in place of `model`, they reach
 * the tools of `toOpenAIAgentsTools`, which repair or explain them.
 */
export function repairingModel(model: Model): Model {
  const overrides: Pick<Model, "getResponse" | "getStreamedResponse"> = {
    async getResponse(request) {
      const response = await model.getResponse(request);
      return { ...response, output: withTexts(response.output, request) };
    },
    async *getStreamedResponse(request): AsyncIterable<StreamEvent> {
      for await (const event of model.getStreamedResponse(request)) {
        if (event.type !== "response_done") yield event;
        else
          yield {
            ...event,
            response: { ...event.response, output: withTexts(event.response.output, request) },
          };
      }
    },
  };
  // The runner looks for optional members too, such as `getRetryAdvice`, which may use private fields.
  return new Proxy(model, {
    get(target, key) {
      const value: unknown = Reflect.get(Object.hasOwn(overrides, key) ? overrides : target, key);
      return typeof value === "function" && key !== "constructor" ? value.bind(target) : value;
    },
  });
}
