import type { Model, ModelRequest, StreamEvent } from "@openai/agents";
import { isObject } from "../json/json.js";
import { isBridged } from "./bridge.js";
import { parsesCleanly, wrapText } from "./unparsed-text.js";

/** The SDK calls every Chat Completions call complete, but passes on the reply or its chunks. */
function ranOutOfTokens(reply: unknown): boolean {
  const [choice]: unknown[] = isObject(reply) && Array.isArray(reply.choices) ? reply.choices : [];
  return isObject(choice) && choice.finish_reason === "length";
}

function withTexts<Item extends object>(output: Item[], { tools }: ModelRequest, isCutOff: boolean): Item[] {
  // A request holds copies of the tools, but their own schemas, so those bear the mark.
  const ours = tools.filter((tool) => tool.type === "function" && isBridged(tool.parameters));
  return output.map((item) => {
    const { type, name, arguments: text } = item as Record<string, unknown>;
    if (type !== "function_call" || typeof text !== "string") return item;
    if (!ours.some((tool) => tool.name === name)) return item;
    // Cut off before its first argument, a call would pass for one that has none.
    if (isCutOff && item === output.at(-1) && /^\s*(\{\})?$/.test(text)) {
      return { ...item, arguments: "{}", status: "incomplete" };
    }
    return parsesCleanly(text) ? item : { ...item, arguments: JSON.stringify(wrapText(text)) };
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
      return {
        ...response,
        output: withTexts(response.output, request, ranOutOfTokens(response.providerData)),
      };
    },
    async *getStreamedResponse(request): AsyncIterable<StreamEvent> {
      let isCutOff = false;
      for await (const event of model.getStreamedResponse(request)) {
        isCutOff ||= event.type === "model" && ranOutOfTokens(event.event);
        if (event.type !== "response_done") yield event;
        else
          yield {
            ...event,
            response: { ...event.response, output: withTexts(event.response.output, request, isCutOff) },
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
