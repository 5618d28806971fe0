import { describe, expect, test } from "@jest/globals";
import { Agent } from "toolcrib";
import { APIS, object, recorder, startFake } from "./fakes/apis.js";

const oslo = { name: 0, args: { city: "Oslo" } };
const rome = { name: 0, args: { city: "Rome" } };
const weather = (name = "weather") => recorder(name, undefined, ({ city }) => `Rain in ${city}`);
const saved = (agent) => JSON.parse(JSON.stringify(agent.saveHistory()));

describe.each(APIS)("$name", (api) => {
  describe.each([false, true])("with streaming %s", (stream) => {
    async function start(script, tools, settings?) {
      const fake = await startFake(api, script);
      const texts = [];
      const onEvent = (event) => void (event.type === "text" && texts.push(event.text));
      const agent = new Agent({
        model: fake.model(settings),
        tools,
        instructions: "Be brief.",
        stream,
        onEvent,
      });
      return { fake, agent, texts };
    }

    test("runs parallel calls, echoes the turn with its signatures, and counts tokens", async () => {
      const script = [{ text: "Looking.", calls: [oslo, rome] }, { text: "Take an umbrella." }];
      const { fake, agent, texts } = await start(script, weather().tool);
      expect(await agent.run("Weather?")).toMatchObject({
        text: "Take an umbrella.",
        usage: { inputTokens: 20, outputTokens: 10 },
      });
      expect(fake.results()).toEqual(["Rain in Oslo", "Rain in Rome"]);
      expect(JSON.stringify(fake.requests[1])).toContain("Be brief.");
      expect(JSON.stringify(fake.requests[1])).not.toContain("skip_thought_signature");
      if (stream) expect(texts).toEqual(["Look", "ing.", "Take an ", "umbrella."]);
    });

    test("maps an illegal name there and back, also in feedback and suggestions", async () => {
      const { tool, received } = weather("météo/now");
      const calls = [oslo, { name: 0, args: {} }, { name: "meteo_now", args: {} }];
      const { fake, agent } = await start([{ calls }, { text: "Done." }], tool);
      await agent.run("Weather?");
      const [wireName] = api.toolNames(fake.requests[0]);
      expect(received).toEqual([{ city: "Oslo" }]);
      expect(fake.results()).toEqual([
        "Rain in Oslo",
        expect.stringContaining(`Invalid arguments for ${wireName}`),
        expect.stringContaining(`'${wireName}'`),
      ]);
    });

    test.each(["cut-off", "refused"])("runs nothing from a %s turn, and can go on", async (stop) => {
      const { tool, received } = weather();
      const { agent } = await start([{ text: "I will", calls: [oslo], stop }, { text: "Again." }], tool);
      await expect(agent.run("Weather?")).rejects.toMatchObject({ kind: stop });
      expect(received).toEqual([]);
      expect((await agent.run("Go on.")).text).toBe("Again.");
    });

    test.each([429, 500])(
      "leaves a %i to the SDK's retries, and keeps the history when they run out",
      async (status) => {
        const { tool, received } = weather();
        const script = [{ status }, { calls: [oslo] }, { status }, { status }, { text: "Rain." }];
        const { fake, agent } = await start(script, tool);
        await expect(agent.run("Weather?")).rejects.toMatchObject({ kind: "model", cause: { status } });
        expect((await agent.run("Go on.")).text).toBe("Rain.");
        expect([received.length, fake.results()]).toEqual([1, ["Rain in Oslo"]]);
      },
    );

    test("sends no blank text and no empty list of tools", async () => {
      const settings = api.name === "Gemini" ? { toolConfig: {} } : { tool_choice: "auto" };
      const { fake, agent } = await start([{ text: "" }, { text: "Yes?" }], [], settings);
      await agent.run("Hello");
      expect((await agent.run("Anyone?")).text).toBe("Yes?");
      expect(fake.requests[1]).not.toHaveProperty("tools");
    });
  });

  test.each(["close", "reset"])(
    "runs nothing from a stream that ends in a %s, and can go on",
    async (drop) => {
      const { tool, received } = weather();
      const fake = await startFake(api, [{ calls: [oslo], drop }, { text: "Again." }]);
      const agent = new Agent({ model: fake.model(), tools: tool, onEvent() {} });
      await expect(agent.run("Weather?")).rejects.toMatchObject({ kind: "model" });
      expect(received).toEqual([]);
      expect((await agent.run("Go on.")).text).toBe("Again.");
    },
  );

  test("an abort ends a stream that is under way", async () => {
    const fake = await startFake(api, [{ text: "Once upon", drop: "hang" }]);
    const stop = new AbortController();
    const messages = [{ role: "user", text: "A story." }];
    const turn = fake
      .model()
      .generate({ messages, tools: [], signal: stop.signal, onText: () => stop.abort() });
    await expect(turn).rejects.toMatchObject({ name: "AbortError" });
  });

  test("passes its other settings on, and keeps its own back", async () => {
    const fake = await startFake(api, [{ text: "Hi." }]);
    await new Agent({ model: fake.model({ temperature: 0.25, maxTools: 9, media: [] }) }).run("Hi");
    expect(JSON.stringify(fake.requests[0])).toContain('"temperature":0.25');
    expect(JSON.stringify(fake.requests[0])).not.toMatch(/maxTools|media/);
  });

  test("leaves a broken tool out, and says so once however often the box rebuilds its list", async () => {
    const box = {
      definitions: () => [{ name: "broken", description: "", parameters: object({ a: { $ref: "#/gone" } }) }],
      call: () => Promise.reject(new Error("never called")),
    };
    const warnings = [];
    const fake = await startFake(api, [{ calls: [oslo] }, { calls: [rome] }, { text: "Rain." }]);
    const model = fake.model({ onWarning: (warning) => warnings.push(warning) });
    await new Agent({ model, tools: [box, weather().tool] }).run("Weather?");
    expect(api.toolNames(fake.requests[2])).toEqual(["weather"]);
    expect(warnings).toMatchObject([{ tool: "broken", severity: "error" }]);
  });

  test("says how to call it when the client or the model's name is missing", () => {
    expect(() => api.model("key", "m")).toThrow(/needs the SDK's client first/);
    expect(() => api.model(api.client("http://127.0.0.1"), undefined)).toThrow(/needs a model's name/);
  });

  test.each(APIS)("its saved history is resumed on $name", async (other) => {
    const { tool } = weather("weather/now");
    const first = await startFake(api, [
      { text: "Looking.", calls: [oslo, rome] },
      { calls: [oslo] },
      { text: "Rain." },
    ]);
    const before = new Agent({ model: first.model(), tools: tool });
    await before.run("Weather?");

    const second = await startFake(other, [{ calls: [rome] }, { text: "Still rain." }]);
    const after = new Agent({ model: second.model(), tools: tool, history: saved(before) });
    expect((await after.run("And now?")).text).toBe("Still rain.");
    expect(second.results()).toEqual(["Rain in Oslo", "Rain in Rome", "Rain in Oslo", "Rain in Rome"]);
  });

  test("takes a foreign history with odd ids, broken arguments, blank texts and tools that are gone", async () => {
    const exchange = (id, args) => [
      { role: "assistant", text: " ", calls: [{ id, name: "old tool", args }] },
      { role: "tool", results: [{ callId: id, name: "old tool", ok: true, text: "" }] },
    ];
    const messages = [
      { role: "user", text: "" },
      { role: "assistant", text: "", calls: [] },
      { role: "assistant", text: "Wait.", calls: [] },
      ...exchange("call_0", '{"city": "Os'),
      ...exchange("call_0", [1]),
      ...exchange(`functions.old:${"9".repeat(70)}`, ""),
      { role: "user", text: "Go on." },
    ];
    const fake = await startFake(api, [{ text: "Fine." }]);
    expect((await fake.model().generate({ messages, tools: [] })).message.text).toBe("Fine.");
    expect(fake.results()).toEqual(["", "", ""]);
  });
});
