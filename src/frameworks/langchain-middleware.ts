import { AIMessage, type BaseMessage, type ToolCall } from "@langchain/core/messages";
import { isBridged } from "./bridge.js";
import { textOf } from "./langchain-arguments.js";
import { moveToolMedia } from "./langchain-media.js";
import { parsesCleanly, wrapText } from "./unparsed-text.js";

function withTexts(message: AIMessage, ours: ReadonlySet<unknown>): AIMessage {
  const calls = (message.tool_calls ?? []).map((call): ToolCall => {
    const text = ours.has(call.name) && call.id ? textOf(message, call.id) : undefined;
    return text?.trim() && !parsesCleanly(text) ? { ...call, args: wrapText(text) } : call;
  });
  const invalid = (message.invalid_tool_calls ?? []).filter(({ id, name, args }) => {
    if (!id || !name || !ours.has(name) || args === undefined) return true;
    calls.push({ type: "tool_call", id, name, args: wrapText(args) });
    return false;
  });
  if (calls.every((call, i) => call === message.tool_calls?.[i])) return message;
  const { id, name, content, additional_kwargs, response_metadata, usage_metadata } = message;
  const kept = { id, name, content, additional_kwargs, response_metadata, usage_metadata };
  return new AIMessage({ ...kept, tool_calls: calls, invalid_tool_calls: invalid });
}

/**
 * Middleware for `createAgent`. LangChain ends the run on arguments that are not valid JSON, and completes streamed
 * ones that were cut off. This hands the model's own text on to the tools of `toLangChainTools` instead. It also
 * applies `moveToolMedia` to their results.
 */
export const repairMiddleware = {
  name: "toolcribRepair",
  async wrapModelCall<
    Request extends { readonly tools: readonly object[]; readonly messages: BaseMessage[] },
  >(request: Request, handler: (request: Request) => AIMessage | Promise<AIMessage>): Promise<AIMessage> {
    const names = new Set(request.tools.filter(isBridged).map((tool): unknown => Reflect.get(tool, "name")));
    const response = await handler({
      ...request,
      messages: moveToolMedia(request.messages, (name) => names.has(name)),
    });
    // With a `responseFormat`, the handler may give something else, whatever its type says.
    if (!AIMessage.isInstance(response)) return response;
    return withTexts(response, names);
  },
};
