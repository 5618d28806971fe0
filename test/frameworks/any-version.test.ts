// These tests use only what every supported version has. They run on the newest versions, and on the lowest.
import { createAnthropic as createV4 } from "@ai-sdk/anthropic";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage } from "@langchain/core/messages";
import { Agent as OpenAIAgent, OpenAIResponsesModel, run, setTracingDisabled } from "@openai/agents";
import { expect, test } from "@jest/globals";
import { customProvider, generateText, stepCountIs, streamText } from "ai";
import { createAnthropic as createV3 } from "ai-sdk-anthropic-v3";
import { createAgent } from "langchain";
import { Agent, image } from "toolcrib";
import { aiSdkModel, repairToolCall, toAISDKTools } from "toolcrib/ai-sdk";
import { repairMiddleware, toLangChainTools } from "toolcrib/langchain";
import { repairingModel, toOpenAIAgentsTools } from "toolcrib/openai-agents";
import { messages, object, recorder, responses, startFake } from "../providers/fakes/apis.js";

const PNG = btoa("\x89PNG picture");
const chart = () => recorder("chart", object({ days: { type: "integer" } }), () => ["Here.", image(PNG)]);
/** Two calls: one that needs repair, and one that is invalid. */
const script = (first) => [
  {
    calls: [
      { name: 0, args: first },
      { name: 0, args: { days: "many" } },
    ],
  },
  { text: "Seen." },
];

const createAnthropic = customProvider({}).specificationVersion === "v3" ? createV3 : createV4;

async function claude(first) {
  const fake = await startFake(messages, script(first));
  return { fake, model: createAnthropic({ baseURL: fake.url, apiKey: "test" })("claude-sonnet-4-6") };
}

test.each([
  ["generateText", generateText, { days: "3" }],
  ["streamText", streamText, "{days: 3,}"],
])("the AI SDK's %s repairs, explains, and sends a tool's image", async (_, generate, args) => {
  const { tool, received } = chart();
  const { fake, model } = await claude(args);
  const tools = toAISDKTools(tool);
  const result = await generate({
    model,
    tools,
    prompt: "Go.",
    stopWhen: stepCountIs(3),
    experimental_repairToolCall: repairToolCall,
  });
  expect([await result.text, received]).toEqual(["Seen.", [{ days: 3 }]]);
  expect(fake.results()).toMatchObject([
    [{ type: "text" }, { type: "image", source: { data: PNG } }],
    expect.stringContaining("days"),
  ]);
});

test("aiSdkModel drives an agent", async () => {
  const { tool, received } = chart();
  const { model } = await claude({ days: 3 });
  expect([(await new Agent({ model: aiSdkModel(model), tools: tool }).run("Go.")).text, received]).toEqual([
    "Seen.",
    [{ days: 3 }],
  ]);
});

test("LangChain repairs, explains, and gets a tool's image in a user message", async () => {
  const { tool, received } = chart();
  const prompts = [];
  const tool_calls = ["3", "many"].map((days) => ({
    type: "tool_call",
    id: days,
    name: "chart",
    args: { days },
  }));
  class Model extends BaseChatModel {
    _llmType() {
      return "scripted";
    }
    bindTools = () => this;
    async _generate(prompt) {
      const message = new AIMessage(prompts.push(prompt) === 1 ? { content: "", tool_calls } : "Seen.");
      return { generations: [{ text: "", message }] };
    }
  }
  const agent = createAgent({
    model: new Model({}),
    tools: toLangChainTools(tool),
    middleware: [repairMiddleware],
  });
  await agent.invoke({ messages: [{ role: "user", content: "Go." }] });
  expect(received).toEqual([{ days: 3 }]);
  expect(prompts[1].slice(2).map(({ type, content }) => [type, content])).toMatchObject([
    ["tool", "Here."],
    ["tool", expect.stringContaining("days")],
    ["human", [{ type: "text" }, { type: "image", data: PNG }]],
  ]);
});

test("the OpenAI Agents SDK repairs, explains, and sends a tool's image", async () => {
  setTracingDisabled(true);
  const { tool, received } = chart();
  const fake = await startFake({ ...responses, check() {} }, script("{days: 3,}"));
  const model = repairingModel(new OpenAIResponsesModel(fake.client, "m"));
  const result = await run(new OpenAIAgent({ name: "a", model, tools: toOpenAIAgentsTools(tool) }), "Go.");
  expect([result.finalOutput, received]).toEqual(["Seen.", [{ days: 3 }]]);
  expect(fake.results()).toMatchObject([
    [{ type: "input_text" }, { type: "input_image", image_url: `data:image/png;base64,${PNG}` }],
    expect.stringContaining("days"),
  ]);
});
