// What the examples import in the trial: the names of their scripted models, on the trial's server.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { BaseLanguageModel } from "@langchain/core/language_models/base";
import { ChatOpenAI } from "@langchain/openai";
import * as agents from "@openai/agents";
import * as ai from "ai";
import OpenAI from "openai";
import type { Model, ModelCall } from "toolcrib";
import { openaiChat } from "toolcrib/openai";

export { Agent, setTracingDisabled } from "@openai/agents";
export { assistantMessage, functionCall } from "@openai/agents/testing";
export { isStepCount } from "ai";

/** A small model can repeat one call for ever. */
const MAX_REQUESTS = 5;
const baseURL = String(process.env.TRIAL_URL);
const isStreamed = Boolean(process.env.TRIAL_STREAM);
let requests = 0;

/** Sends a request for any of OpenAI's endpoints to the server, and shows how it was answered. */
export const scriptedFetch: typeof fetch = async (url, init) => {
  if (++requests > MAX_REQUESTS) return new Response("The trial allows no more requests.", { status: 400 });
  const response = await fetch((url as string).replace(/^.*\/v1/, baseURL), init);
  console.error(`[server: ${response.status} ${response.headers.get("content-type")}]`);
  return response;
};
const client = new OpenAI({ baseURL, apiKey: "none", fetch: scriptedFetch });

/** The model may make up an address, and the trial stays on this machine. */
function keptLocal(call: ModelCall): ModelCall {
  const isOutside =
    call.name === "web_fetch" && !/^\{\s*"url":\s*"http:\/\/127\.0\.0\.1:\d+\//.test(call.args as string);
  return isOutside ? { ...call, problem: "Fetch only an address that web_search gave." } : call;
}

export function scriptedModel(): Model {
  const model = openaiChat(client, "local");
  return {
    async generate(request) {
      const onText = isStreamed ? (text: string) => request.onText?.(text) : undefined;
      const { message, ...response } = await model.generate({ ...request, onText });
      return { ...response, message: { ...message, calls: message.calls.map(keptLocal) } };
    },
  };
}

export function MockLanguageModelV4(): ai.LanguageModel {
  return createOpenAICompatible({ name: "local", baseURL, fetch: scriptedFetch })("local");
}

export async function generateText(options: Parameters<typeof ai.generateText>[0]): Promise<object> {
  if (!isStreamed) return ai.generateText(options);
  const { steps, text } = ai.streamText(options as Parameters<typeof ai.streamText>[0]);
  return { steps: await steps, text: await text };
}

export function fakeModel(): object {
  const configuration = { baseURL, fetch: scriptedFetch };
  const model = new ChatOpenAI({ model: "local", apiKey: "none", streaming: isStreamed, configuration });
  // To count the tokens of a stream, LangChain would download a tokenizer.
  BaseLanguageModel.prototype.getNumTokens = () => Promise.resolve(0);
  const script = { respondWithTools: () => script, respond: () => model };
  return script;
}

export function ScriptedModel(): agents.Model {
  return new agents.OpenAIChatCompletionsModel(client, "local");
}

export async function run(agent: agents.Agent, prompt: string): Promise<object> {
  if (!isStreamed) return agents.run(agent, prompt);
  const result = await agents.run(agent, prompt, { stream: true });
  await result.completed;
  return result;
}
