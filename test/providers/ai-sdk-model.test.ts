import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { describe, expect, test } from "@jest/globals";
import { createAnthropic as createAnthropicV3 } from "ai-sdk-anthropic-v3";
import { Agent, image } from "toolcrib";
import { aiSdkModel } from "toolcrib/ai-sdk";
import { generateContent, messages, object, recorder, startFake } from "./fakes/apis.js";
import { bindingMessages } from "./fakes/binding.js";

const oslo = { name: 0, args: { city: "Oslo" } };
const PNG = btoa("\x89PNG picture");

/** A fake API that is reached through an AI SDK provider. It refuses a turn that comes back without its signature. */
const through = (api, create, modelId) => ({
  ...api,
  client: (baseURL) => create({ baseURL, apiKey: "test" }),
  model: (provider, _, settings) => aiSdkModel(provider(modelId), settings),
});

describe.each([
  ["@ai-sdk/anthropic, v4", through(messages, createAnthropic, "claude-sonnet-4-6"), "signed thought"],
  ["@ai-sdk/anthropic, v3", through(messages, createAnthropicV3, "claude-sonnet-4-6"), "signed thought"],
  [
    "@ai-sdk/google, v4",
    through(generateContent, createGoogleGenerativeAI, "gemini-3-pro"),
    btoa("signed weather"),
  ],
])("%s", (_, api, signature) => {
  describe.each([false, true])("with streaming %s", (stream) => {
    async function start(script, { answer = () => "Rain.", settings = {} } = {}) {
      const { tool, received } = recorder("weather", undefined, answer);
      const fake = await startFake(api, script);
      const events = [];
      const agent = new Agent({
        model: fake.model(settings),
        tools: tool,
        instructions: "Be brief.",
        stream,
        onEvent: (event) => events.push(event),
      });
      const joined = (type) => events.flatMap((event) => (event.type === type ? event.text : [])).join("");
      return { fake, agent, received, joined };
    }

    test("runs calls, sends signatures back, and reports reasoning and usage", async () => {
      const { fake, agent, received, joined } = await start([
        { text: "Looking.", calls: [oslo, oslo] },
        { text: "Rain." },
      ]);
      expect(await agent.run("Weather?")).toMatchObject({
        text: "Rain.",
        usage: { inputTokens: 20, outputTokens: 10 },
      });
      expect([received.length, joined("text")]).toEqual([2, "Looking.Rain."]);
      expect(joined("reasoning")).toMatch(/thought 1|Let me think/);
      expect(JSON.stringify(fake.requests[1])).toContain(signature);
      expect(JSON.stringify(fake.requests[1])).toContain("Be brief.");
    });

    test.each(["cut-off", "refused"])("runs nothing from a %s turn", async (stop) => {
      const { agent, received } = await start([{ calls: [oslo], stop }]);
      await expect(agent.run("Weather?")).rejects.toMatchObject({ kind: stop });
      expect(received).toEqual([]);
    });

    test("retries a 429, forces only the first step, and sends a tool's image", async () => {
      const script = [{ status: 429 }, { calls: [oslo] }, { text: "Rain." }];
      const { fake, agent } = await start(script, {
        answer: () => image(PNG),
        settings: { toolChoice: { type: "required" } },
      });
      await agent.run("Weather?");
      const forced = fake.requests.map((body) =>
        /any/i.test(JSON.stringify(body.tool_choice ?? body.toolConfig)),
      );
      expect(forced).toEqual([true, true, false]);
      expect(JSON.stringify(fake.requests[2])).toContain(`"data":"${PNG}"`);
    });
  });

  test("runs nothing from a stream that ends early", async () => {
    const { tool, received } = recorder("weather");
    const fake = await startFake(api, [{ calls: [oslo], drop: "close" }]);
    await expect(
      new Agent({ model: fake.model(), tools: tool, stream: true }).run("Go."),
    ).rejects.toMatchObject({ kind: "model" });
    expect(received).toEqual([]);
  });

  test("sends an image in a prompt, and the schema of a typed answer", async () => {
    const fake = await startFake(api, [{ text: "{}" }]);
    const output = object({ sail: { type: "boolean" } });
    await fake
      .model()
      .generate({ messages: [{ role: "user", text: "See.", content: [image(PNG)] }], tools: [], output });
    expect(JSON.stringify(fake.requests[0])).toContain(`"data":"${PNG}"`);
    expect(JSON.stringify(fake.requests[0])).toContain('"sail"');
  });
});

test("Claude's thinking is left out once the instructions changed", async () => {
  const fake = await startFake(through(bindingMessages(), createAnthropic, "claude-sonnet-4-6"), [
    { calls: [oslo] },
    { text: "Rain." },
  ]);
  const prepareStep = ({ index }) => ({ instructions: `Step ${index}.` });
  expect(
    (await new Agent({ model: fake.model(), tools: recorder("weather").tool, prepareStep }).run("Go.")).text,
  ).toBe("Rain.");
});

test("a model's name, or a model of an older specification, gets a remedy", () => {
  expect(() => aiSdkModel("openai/gpt")).toThrow(/needs a language model object/);
  expect(() => aiSdkModel({ specificationVersion: "v2", doGenerate() {}, doStream() {} })).toThrow(
    /is v2.*ai 6 or 7/,
  );
});
