import { describe, expect, jest, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { Agent } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";
import { calling, failureOf, rolesOf, signingModel, toolNamed } from "./sample-tools.js";

const done = { text: "Done." };
const ping = toolNamed("ping");
const formatOne = readFileSync(new URL("fixtures/history-v1.json", import.meta.url), "utf8");

describe("the history", () => {
  test("lasts across runs, with native turns as received, until it is reset", async () => {
    const model = signingModel([calling("ping"), done, done, done]);
    const agent = new Agent({ model, tools: ping });
    await agent.run("One.");
    await agent.run("Two.");
    expect(rolesOf(agent)).toBe("user assistant tool assistant user assistant");
    expect(model.requests[2].messages[1].native).toEqual({ format: "test", turn: { signature: "signed 1" } });
    agent.reset();
    await agent.run("Three.");
    expect(model.requests[3].messages).toEqual([{ role: "user", text: "Three." }]);
  });

  test("cannot be changed by a tool, a model, a listener or a reader", async () => {
    const tools = toolNamed("edit", (args) => args.list.push("tool"));
    const model = scriptedModel([
      { calls: [{ name: "edit", args: { list: [] } }] },
      (request) => (request.messages[1].calls[0].args.list.push("model"), done),
    ]);
    const agent = new Agent({ model, tools, onEvent: (event) => event.args?.list.push("listener") });
    const { steps } = await agent.run("Go.");
    expect(steps[0].results[0].value).toBe(1);
    steps[0].calls[0].args.list.push("step");
    agent.history[1].calls[0].args.list.push("reader");
    agent.saveHistory().messages[1].calls[0].args.list.push("saver");
    expect(agent.history[1].calls[0].args).toEqual({ list: [] });
  });

  test("is valid when it is saved in the middle of a run", async () => {
    const tools = toolNamed("look", () => rolesOf(agent));
    const agent = new Agent({ model: scriptedModel([calling("look"), calling("look"), done]), tools });
    const { steps } = await agent.run("Go.");
    expect(steps.slice(0, 2).map((step) => step.results[0].value)).toEqual(["", "user assistant tool"]);
  });

  test("keeps what tools did when the model then fails, but not a prompt that led to nothing", async () => {
    const cause = new Error("429 Too Many Requests");
    const agent = new Agent({
      model: scriptedModel([{ error: cause }, calling("ping"), { text: "Hal", error: cause }]),
      tools: ping,
    });
    expect(await failureOf(agent.run("Go."))).toMatchObject({ kind: "model", cause, steps: [] });
    expect(rolesOf(agent)).toBe("");
    const error = await failureOf(agent.run("Go."));
    expect(error.message).toContain("429");
    expect(error.steps).toHaveLength(1);
    expect(rolesOf(agent)).toBe("user assistant tool");
  });

  test.each([
    [
      "cut-off",
      "Let me",
      [
        { role: "user", text: "Go." },
        { role: "assistant", text: "Let me", calls: [] },
      ],
    ],
    ["cut-off", "", []],
    ["refused", "No.", []],
    ["malformed", "", []],
  ])("holds no call or native form of a %s turn, and nothing runs", async (stop, text, history) => {
    const execute = jest.fn();
    const model = signingModel([
      { ...calling("pay"), text, stop, reason: "why", usage: { outputTokens: 9 } },
    ]);
    const agent = new Agent({ model, tools: toolNamed("pay", execute) });
    const error = await failureOf(agent.run("Go."));
    expect(error).toMatchObject({ kind: stop, steps: [{ text, stop }], usage: { outputTokens: 9 } });
    expect(error.message).toContain("(why)");
    expect(execute).not.toHaveBeenCalled();
    expect(agent.history).toEqual(history);
  });

  test("holds no empty turn", async () => {
    const agent = new Agent({
      model: signingModel([calling("ping"), { text: "" }, { text: "\n" }]),
      tools: ping,
    });
    expect((await agent.run("Go.")).text).toBe("");
    await agent.run("Well?");
    expect(rolesOf(agent)).toBe("user assistant tool user");
  });

  test("holds a paused turn only once the model has finished it", async () => {
    const paused = { text: "Searching. ", stop: "paused" };
    const model = signingModel([paused, { error: new Error("500") }, paused, done]);
    const agent = new Agent({ model });
    await failureOf(agent.run("Go."));
    expect(model.requests[1].messages.at(-1).native).toBeDefined();
    expect(rolesOf(agent)).toBe("");
    expect((await agent.run("Go.")).text).toBe("Searching. Done.");
    expect(rolesOf(agent)).toBe("user assistant assistant");
  });

  test("gives calls that share an id one each", async () => {
    const turn = { calls: ["x", "x", "x_2"].map((id, n) => ({ name: "who", id, args: { n } })) };
    const tools = toolNamed("who", (_args, { callId }) => callId);
    const agent = new Agent({ model: scriptedModel([turn, turn, done]), tools });
    await agent.run("Go.");
    const answers = agent.history.flatMap((message) => message.results ?? []);
    expect(new Set(answers.map((answer) => answer.callId)).size).toBe(6);
    expect(new Set(answers.map((answer) => answer.text)).size).toBe(6);
    expect(rolesOf(agent)).toBe("user assistant tool assistant tool assistant");
  });

  test("runs an exact repeat of a call once", async () => {
    const execute = jest.fn();
    const one = { name: "pay", id: "x", args: { n: 1 } };
    const agent = new Agent({
      model: scriptedModel([{ calls: [one, one] }, done]),
      tools: toolNamed("pay", execute),
    });
    await agent.run("Go.");
    expect(execute).toHaveBeenCalledTimes(1);
    expect(agent.history[1].calls).toHaveLength(1);
  });

  test("drops a native form only if its own ids clash", async () => {
    const one = { name: "ping", id: "x" };
    const model = signingModel([{ calls: [one] }, { calls: [one] }, { calls: [one, one] }, done]);
    const agent = new Agent({ model, tools: ping });
    await agent.run("Go.");
    expect([1, 3, 5].map((index) => "native" in agent.history[index])).toEqual([true, true, false]);
  });
});

describe("a saved history", () => {
  test.each([
    ["text", formatOne],
    ["a value", JSON.parse(formatOne)],
    ["messages", JSON.parse(formatOne).messages],
  ])("of format 1 is resumed from %s", async (_form, history) => {
    const model = scriptedModel([done]);
    await new Agent({ model, history }).run("Thanks.");
    const expected = [...JSON.parse(formatOne).messages, { role: "user", text: "Thanks." }];
    expect(model.requests[0].messages).toEqual(expected);
  });

  test("is saved as it was loaded", () => {
    expect(new Agent({ model: scriptedModel([]), history: formatOne }).saveHistory()).toEqual(
      JSON.parse(formatOne),
    );
  });

  const damages = [
    [(saved) => (saved.version = 2), /version 2.*Upgrade/],
    [(saved) => delete saved.version, /no format version/],
    [(saved) => (saved.messages = {}), /messages must be an array/],
    [({ messages }) => (messages[2] = null), /messages\[2\] must be an object/],
    [({ messages }) => (messages[0].role = "system"), /messages\[0\]\.role must be one of/],
    [({ messages }) => delete messages[1].calls[1].args, /messages\[1\]\.calls\[1\]\.args/],
    [({ messages }) => delete messages[2].results[0].content[0].data, /content\[0\]\.data/],
    [({ messages }) => messages.splice(2), /call "a" of messages\[1\] has no result/],
    [({ messages }) => messages[2].results.pop(), /call "b" of messages\[1\] has no result/],
    [({ messages }) => messages[1].calls.pop(), /messages\[2\] holds a result without a call/],
    [({ messages }) => messages.splice(0, 2), /messages\[0\] holds a result without a call/],
    [({ messages }) => (messages[1].calls[1].id = "a"), /two calls with one id/],
    [({ messages }) => (messages[3].text = ""), /messages\[3\] is empty/],
    [(saved) => (saved.self = saved), /not JSON/],
  ];
  test.each(damages)("is refused, and nothing is lost, after %s", (damage, message) => {
    const agent = new Agent({ model: scriptedModel([]), history: formatOne });
    const saved = agent.saveHistory();
    damage(saved);
    expect(() => agent.loadHistory(saved)).toThrow(
      expect.objectContaining({ kind: "invalid-history", message: expect.stringMatching(message) }),
    );
    expect(agent.saveHistory()).toEqual(JSON.parse(formatOne));
  });

  test("is refused if its text was cut short", () => {
    expect(() => new Agent({ model: scriptedModel([]), history: formatOne.slice(0, 99) })).toThrow(
      /not JSON/,
    );
  });
});
