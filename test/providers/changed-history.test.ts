import { describe, expect, test } from "@jest/globals";
import { Agent } from "toolcrib";
import { demand } from "../../scripts/provider-rules.js";
import { APIS, chat, messages, recorder, startFake } from "./fakes/apis.js";
import { bindingMessages } from "./fakes/binding.js";

const oslo = { name: 0, args: { city: "Oslo" } };
const { tool } = recorder("weather", undefined, () => "Rain.");
const saved = (agent) => JSON.parse(JSON.stringify(agent.saveHistory()));
const thinkingIn = (body) => JSON.stringify(body.messages).match(/"type":"thinking"/g)?.length ?? 0;

describe.each(APIS)("$name", (api) => {
  test.each([
    ["its text", (history) => (history[3].text = "Edited."), "Rainy.", "Edited."],
    ["the text beside a call", (history) => (history[1].text = ""), "Looking.", "Oslo"],
    ["a call's arguments", (history) => (history[1].calls[0].args = { city: "Edited" }), "Oslo", "Edited"],
    [
      "a call's name",
      (history) => (history[1].calls[0].name = history[2].results[0].name = "edited"),
      "Nothing",
      '"edited"',
    ],
  ])("is sent a turn as it is after an edit of %s", async (_, edit, gone, there) => {
    const fake = await startFake(api === messages ? bindingMessages() : api, [
      { text: "Looking.", calls: [oslo] },
      { text: "Rainy." },
      { text: "Fine." },
    ]);
    const first = new Agent({ model: fake.model(), tools: tool });
    await first.run("Weather?");
    const history = saved(first);
    edit(history.messages);
    await new Agent({ model: fake.model(), tools: tool, history }).run("Go on.");
    expect(fake.requests).toHaveLength(3);
    expect(JSON.stringify(fake.requests[2])).toContain(there);
    expect(JSON.stringify(fake.requests[2])).not.toContain(gone);
  });
});

describe("Claude's thinking", () => {
  const script = [{ calls: [oslo] }, { calls: [oslo] }, { calls: [oslo] }, { text: "Rain." }];
  const other = recorder("other").tool;

  async function run(prepareStep, { settings = {}, stream = false } = {}) {
    const fake = await startFake(bindingMessages(), script);
    await new Agent({
      model: fake.model(settings),
      tools: tool,
      instructions: "Be brief.",
      prepareStep,
      stream,
    }).run("Weather?");
    return fake.requests;
  }

  test.each([false, true])("goes back while nothing before it changes (streaming %s)", async (stream) => {
    expect((await run(undefined, { stream })).map(thinkingIn)).toEqual([0, 1, 2, 3]);
  });

  test.each([
    ["the tools", () => ({ tools: [tool, other] })],
    ["the instructions", () => ({ instructions: "Be kind." })],
    [
      "the prompt",
      ({ messages: [, ...rest] }) => ({ messages: [{ role: "user", text: "Short." }, ...rest] }),
    ],
  ])("is left out once %s changed, for good or for one request", async (_, change) => {
    expect((await run((step) => (step.index >= 1 ? change(step) : {}))).map(thinkingIn)).toEqual([
      0, 0, 1, 2,
    ]);
    expect((await run((step) => (step.index === 1 ? change(step) : {}))).map(thinkingIn)).toEqual([
      0, 0, 1, 2,
    ]);
  });

  test("turns a thinking budget off for a turn that has lost all its thinking", async () => {
    const settings = { thinking: { type: "enabled", budget_tokens: 1024 } };
    const requests = await run(({ index }) => (index === 1 ? { instructions: "Be kind." } : {}), {
      settings,
    });
    expect(requests.map(({ thinking }) => Boolean(thinking))).toEqual([true, false, true, true]);
  });

  test("is left out after a refusal, if the history does not say what it followed", async () => {
    const fake = await startFake(bindingMessages(), [{ text: "Hi." }, { text: "Fine." }]);
    const first = new Agent({ model: fake.model() });
    await first.run("Hello.");
    const history = saved(first);
    delete history.messages[1].native.context;
    expect((await new Agent({ model: fake.model(), instructions: "New.", history }).run("Go.")).text).toBe(
      "Fine.",
    );
    expect(fake.requests.map(thinkingIn)).toEqual([0, 1, 0]);
  });

  test("survives a database that reorders the keys of a saved history", async () => {
    const fake = await startFake(messages, [{ calls: [oslo] }, { text: "Rain." }, { text: "Fine." }]);
    const first = new Agent({ model: fake.model(), tools: tool });
    await first.run("Weather?");
    const reversed = (_, value) =>
      value?.constructor?.name === "Object" ? Object.fromEntries(Object.entries(value).reverse()) : value;
    await new Agent({
      model: fake.model(),
      tools: tool,
      history: JSON.stringify(saved(first), reversed),
    }).run("Go.");
    expect(thinkingIn(fake.requests[2])).toBe(2);
  });
});

test("one Chat server's own fields go back to it, and not to another", async () => {
  const raw = { choices: [{ message: { content: "Hi.", reasoning_content: "Hm." }, finish_reason: "stop" }] };
  const strict = { ...chat, check: (body) => demand(!JSON.stringify(body).includes("Hm."), "unknown field") };
  const [home, away] = [
    await startFake(chat, [{ raw }, { text: "Yes." }]),
    await startFake(strict, [{ text: "Fine." }]),
  ];
  const agent = new Agent({ model: home.model() });
  await agent.run("Hello.");
  await agent.run("Again.", { model: away.model() });
  await agent.run("Again.");
  expect(away.requests[0].messages[1]).toEqual({ role: "assistant", content: "Hi." });
  expect(home.requests[1].messages[1].reasoning_content).toBe("Hm.");
});
