import { describe, expect, jest, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { Agent, prefixed, ToolBoxSet, toToolBox } from "toolcrib";
import { largeResults } from "toolcrib/results";
import { scriptedModel } from "toolcrib/testing";
import { z } from "zod";
import { failureOf, never, rolesOf, signingModel, toolNamed } from "./sample-tools.js";

const done = { text: "Done." };
const later = () => "later";
const parameters = (currency = "EUR") => ({
  type: "object",
  properties: { amount: { type: "number" }, currency: { type: "string", default: currency } },
});
const pay = (id, amount) => ({ id, name: "pay", args: { amount } });

/** Pauses a run, and gives a way to load its history into a new agent, as another process would. */
async function paused(calls, wrap = (tools) => tools) {
  const ran = [];
  const toolsWith = (currency?) =>
    wrap([
      toolNamed("pay", (args) => ran.push(args.amount), {
        needsApproval: true,
        parameters: parameters(currency),
      }),
      toolNamed("look", () => ran.push("look")),
    ]);
  const agent = new Agent({ model: scriptedModel([{ calls }, done]), tools: toolsWith(), approve: later });
  const result = await agent.run("Pay.");
  const history = JSON.stringify(agent.saveHistory());
  const again = (options?, currency?) =>
    new Agent({ model: scriptedModel([done]), tools: toolsWith(currency), history, ...options });
  return { ran, agent, result, again };
}

test("a run pauses with the final arguments, and resumes elsewhere with each call run once", async () => {
  const { ran, result, again } = await paused([{ name: "look" }, pay("a", "5")]);
  expect(result.pending).toEqual([{ callId: "a", name: "pay", args: { amount: 5, currency: "EUR" } }]);
  expect(ran).toEqual(["look"]);
  const model = scriptedModel([done]);
  const agent = again({ model });
  expect(agent.pending).toEqual(result.pending);
  expect(await agent.resume({ a: true })).toMatchObject({ text: "Done.", pending: [] });
  expect(ran).toEqual(["look", 5]);
  expect(model.requests[0].messages[2].results.map(({ ok }) => ok)).toEqual([true, true]);
  expect(model.requests[0].step).toBeGreaterThan(0);
  expect(rolesOf(agent)).toBe("user assistant tool assistant");
  expect((await failureOf(agent.resume({ a: true }))).kind).toBe("not-pending");
});

test("some answers may come now and the rest later, and a reason reaches the model", async () => {
  const { ran, again } = await paused([pay("a", 1), pay("b", 2)]);
  const first = again();
  expect((await first.resume({ b: true })).pending.map(({ callId }) => callId)).toEqual(["a"]);
  const second = again({ history: first.saveHistory() });
  await second.resume({ a: { approved: false, reason: "Too much." } });
  expect(ran).toEqual([2]);
  expect(second.history[2].results[0].text).toBe("The call was denied: Too much.");
});

test.each([
  [{ a: true, z: true }, /no pending call "z"/],
  [{ a: "yes" }, /must be true, false/],
  [new Map([["a", true]]), /object of answers/],
])("the answers %p are refused before anything runs", async (answers, message) => {
  const { ran, agent } = await paused([pay("a", 1)]);
  await expect(agent.resume(answers)).rejects.toThrow(message);
  expect([ran, agent.pending.length]).toEqual([[], 1]);
});

describe("an answer", () => {
  const doubling = { middleware: [(call, next) => next({ args: { ...call.args, amount: 2 } })] };

  test.each([
    ["middleware", doubling, undefined, { amount: 2, currency: "EUR" }],
    ["a newer schema", {}, "USD", { amount: 1, currency: "USD" }],
  ])("does not cover other arguments from %s", async (_, options, currency, args) => {
    const { ran, again } = await paused([pay("a", 1)]);
    const agent = again(options, currency);
    expect([(await agent.resume({ a: true })).pending, ran]).toEqual([
      [{ callId: "a", name: "pay", args }],
      [],
    ]);
    await agent.resume({ a: true });
    expect(ran).toEqual([args.amount]);
  });

  test("stands in for later only", async () => {
    const { ran, again } = await paused([pay("a", 1)]);
    const { steps } = await again({ approve: later }).resume({ a: true }, { approve: () => false });
    expect([steps[0].results[0].error.kind, ran]).toEqual(["denied", []]);
  });

  test("of no holds where the tool no longer needs approval", async () => {
    const execute = jest.fn();
    const { again } = await paused([pay("a", 1)]);
    await again({ tools: toolNamed("pay", execute) }).resume({ a: false });
    expect(execute).not.toHaveBeenCalled();
  });

  const forwarding = (inner) => ({
    definitions: () => inner.definitions().map((tool) => ({ ...tool, name: `x_${tool.name}` })),
    call: (name, args, options) => inner.call(name.slice(2), args, options),
  });

  test.each([
    ["a prefix", (tools) => prefixed(new ToolBoxSet(tools, { approve: later }), "x_")],
    ["a hand-written box", (tools) => forwarding(toToolBox(tools))],
    [
      "a hand-written box that needs it too",
      (tools) => new ToolBoxSet([forwarding(toToolBox(tools))], { needsApproval: true }),
    ],
  ])("reaches a tool behind %s", async (_, wrap) => {
    const { ran, again } = await paused([{ ...pay("a", 1), name: "x_pay" }], wrap);
    expect([(await again().resume({ a: true })).pending, ran]).toEqual([[], [1]]);
  });
});

test.each([
  ["a plain object", (shape) => z.object(shape)],
  ["a transform", (shape) => z.object({ ...shape, to: z.string().transform((to) => [to]) })],
])("an approved call runs with the defaults that were shown, in %s", async (_, objectOf) => {
  let clock = 1;
  const toolWith = (currency) => {
    const shape = {
      to: z.string(),
      at: z.number().default(() => clock),
      currency: z.string().default(currency),
    };
    return toolNamed("pay", (args) => args, { parameters: objectOf(shape), needsApproval: true });
  };
  const model = scriptedModel([{ calls: [{ id: "a", name: "pay", args: { to: "Kim" } }] }, done]);
  const agent = new Agent({ model, approve: later });
  const [{ args }] = (await agent.run("Pay.", { tools: toolWith("EUR") })).pending;
  expect(args).toEqual({ to: "Kim", at: 1, currency: "EUR" });
  clock = 2;
  const { steps } = await agent.resume({ a: true }, { tools: toolWith("USD") });
  expect(steps[0].results[0].value).toMatchObject({ at: 1, currency: "EUR" });
});

test("what a transform makes of a default is not taken for the default", async () => {
  const parameters = z.object({
    cents: z
      .number()
      .default(5)
      .transform((euros) => euros * 100),
  });
  const tool = toolNamed("pay", (args) => args, { parameters, needsApproval: true });
  expect((await tool.call({}, { approve: () => true })).value).toEqual({ cents: 500 });
});

describe("an answer is used once", () => {
  const kinds = async (...runs) => (await Promise.allSettled(runs)).map(({ reason }) => reason?.kind);

  test("on a double click, and the second saves nothing", async () => {
    const { ran, again } = await paused([pay("a", 1), pay("b", 2)]);
    const onEvent = jest.fn();
    const click = (options?) => again().resume({ b: true, a: true }, options);
    expect([await kinds(click(), click({ onEvent })), ran]).toEqual([
      [undefined, "not-pending"],
      [1, 2],
    ]);
    expect(onEvent.mock.calls.map(([{ type }]) => type)).toEqual(["run-start", "step-start", "run-error"]);
  });

  test("also if the first was a no", async () => {
    const { ran, again } = await paused([pay("a", 1)]);
    await again().resume({ a: false });
    expect([(await failureOf(again().resume({ a: true }))).message, ran]).toEqual([
      expect.stringMatching(/answered already/),
      [],
    ]);
  });

  test("and one that was claimed before a used one still runs", async () => {
    const { ran, again } = await paused([pay("a", 1), pay("b", 2)]);
    await again().resume({ b: true });
    const agent = again();
    expect([await kinds(agent.resume({ a: true, b: true })), ran]).toEqual([["not-pending"], [2, 1]]);
    expect(agent.pending.map(({ callId }) => callId)).toEqual(["b"]);
  });

  test("by a history that was saved without ids", async () => {
    const { ran, agent, again } = await paused([pay("a", 777)]);
    const history = agent.history;
    const { name, args } = history[2].results[0].pending;
    history[2].results[0].pending = { name, args };
    const click = () => again({ history }).resume({ a: true });
    expect([await kinds(click(), click()), ran]).toEqual([[undefined, "not-pending"], [777]]);
  });

  test("in the store of `claim`, and nothing runs while that fails", async () => {
    const { ran, again } = await paused([pay("a", 1)]);
    const used = new Set();
    const claim = async (id) => used.size < used.add(id).size;
    for (const broken of [() => Promise.reject(new Error("down")), () => ({ rowCount: 0 })])
      expect(await kinds(again({ claim: broken }).resume({ a: true }))).toEqual(["claim"]);
    expect(ran).toEqual([]);
    const click = () => again({ claim }).resume({ a: true });
    expect([await kinds(click(), click()), ran, used.size]).toEqual([[undefined, "not-pending"], [1], 1]);
  });
});

describe("a run that demanded approval", () => {
  async function resumedAfter(options) {
    const wipe = jest.fn();
    const tools = [toolNamed("pay"), toolNamed("wipe", wipe)];
    const first = new Agent({ model: scriptedModel([{ calls: [pay("a", 1)] }]), tools, approve: () => true });
    await first.run("Go.", { approve: later, ...options });
    const model = scriptedModel([{ calls: [{ name: "wipe" }] }, done]);
    return { wipe, agent: new Agent({ model, tools, history: first.saveHistory(), approve: () => true }) };
  }

  test("of every call still does when it is resumed, and a person stands in for its approver", async () => {
    const { wipe, agent } = await resumedAfter({ needsApproval: true });
    expect((await agent.resume({ a: true }, { needsApproval: false })).pending).toMatchObject([
      { name: "wipe" },
    ]);
    expect(agent.history.at(-1).demand).toEqual({ needsApproval: true, approvers: 2 });
    expect(wipe).not.toHaveBeenCalled();
  });

  test("by a predicate is not resumed without one, and keeps its answer for then", async () => {
    const needsApproval = () => true;
    const { wipe, agent } = await resumedAfter({ needsApproval });
    await expect(agent.resume({ a: true })).rejects.toThrow(/Pass it again/);
    expect((await agent.resume({ a: true }, { needsApproval })).pending).toMatchObject([{ name: "wipe" }]);
    expect(wipe).not.toHaveBeenCalled();
  });
});

test("context.callId differs for calls with one provider's id, and holds through a pause; signatures stay", async () => {
  const [ids, asked] = [[], []];
  const needsApproval = (_, { callId }) => ids.push(callId) > 0;
  const tools = toolNamed("pay", (_, { callId }) => callId, { needsApproval });
  const conversation = async () => {
    const model = signingModel([{ calls: [pay("call_0", 1)] }, { calls: [pay("call_0", 2)] }, done]);
    const agent = new Agent({
      model,
      tools: largeResults(tools),
      approve: ({ callId }) => (asked.push(callId), "later"),
    });
    await agent.run("Pay.");
    const first = await agent.resume({ [asked.at(-1)]: true });
    const second = await new Agent({ model, tools, history: agent.saveHistory() }).resume({
      [asked.at(-1)]: true,
    });
    expect(model.requests.at(-1).messages.filter(({ native }) => native)).toHaveLength(2);
    return [first, second].map(({ steps }) => steps[0].results[0].value);
  };
  const ran = [...(await conversation()), ...(await conversation())];
  expect([new Set(ran).size, ids]).toEqual([4, ran]);
});

// The fixture was saved by the release that first had pauses. Never save it again.
test("a paused history of an earlier release resumes, also behind a hand-written box", async () => {
  const history = readFileSync(new URL("fixtures/paused-history-v1.json", import.meta.url), "utf8");
  const tool = toolNamed("pay", ({ amount }, { callId }) => `${callId} paid ${amount}`, {
    needsApproval: true,
  });
  const inner = toToolBox(tool);
  const byHand = {
    definitions: () => [{ ...tool.definition, name: "x_pay" }],
    call: (_, args, options) => inner.call("pay", args, options),
  };
  const agent = new Agent({ model: scriptedModel([done]), tools: [tool, byHand], history, approve: later });
  const { steps, text } = await agent.resume({ a: true, b: true });
  expect([steps[0].results.map(({ text }) => text), text]).toEqual([["a paid 1", "b paid 2"], "Done."]);
});

test("a saved history loads with a byte order mark", async () => {
  const { agent, again } = await paused([pay("a", 1)]);
  expect(again({ history: `\uFEFF${JSON.stringify(agent.saveHistory())}` }).pending).toEqual(agent.pending);
});

test("another approver's no wins over later, and outside an agent later is a failure", async () => {
  const set = new ToolBoxSet([toolNamed("pay")], { needsApproval: true, approve: later });
  expect((await set.call("pay", {}, { approve: () => false })).error.kind).toBe("denied");
  expect((await set.call("pay", { n: 1 })).error).toMatchObject({
    kind: "pending",
    pending: { args: { n: 1 } },
  });
});

test("a new prompt drops the pending calls, unless its run fails at once", async () => {
  const { ran, again } = await paused([pay("a", 1)]);
  const model = scriptedModel([{ error: new Error("500") }, done]);
  const agent = again({ model });
  await failureOf(agent.run("Never mind."));
  expect(agent.pending).toHaveLength(1);
  await agent.run("Never mind.");
  expect(rolesOf(agent)).toBe("user assistant tool user assistant");
  for (const messages of [agent.history, model.requests[1].messages])
    expect(messages[2].results).toEqual([
      { callId: "a", name: "pay", ok: false, text: expect.stringContaining("did not run") },
    ]);
  expect([ran, agent.pending]).toEqual([[], []]);
});

test("the output of a paused run throws, and the run's options hold when it goes on", async () => {
  const tools = toolNamed("pay", (_, { data }) => data, { needsApproval: true });
  const model = scriptedModel([{ calls: [pay("a", 1)] }, { text: "7" }]);
  const agent = new Agent({ model, tools, approve: later, onEvent() {} });
  const result = await agent.run("Pay.", { output: { type: "number" }, data: "kim" });
  expect(() => result.output).toThrow(/paused/);
  expect(JSON.parse(JSON.stringify(result)).pending).toHaveLength(1);
  const { output, steps } = await agent.resume({ a: true });
  expect([output, steps[0].results[0].value]).toEqual([7, "kim"]);
});

test("a call resumes on the tools that prepareStep gave its step", async () => {
  const tools = toolNamed("pay", () => "paid", { needsApproval: true });
  const prepareStep = ({ index }) => (index === 0 ? { tools } : undefined);
  const agent = new Agent({
    model: scriptedModel([{ calls: [pay("a", 1)] }, done]),
    prepareStep,
    approve: later,
  });
  await agent.run("Pay.");
  expect((await agent.resume({ a: true })).steps[0].results[0].text).toBe("paid");
});

test("after the model fails on resume, the run goes on without repeating the call", async () => {
  const { ran, again } = await paused([pay("a", 1)]);
  const agent = again({ model: scriptedModel([{ error: new Error("500") }, done]) });
  await failureOf(agent.resume({ a: true }));
  expect([(await agent.resume()).text, ran]).toEqual(["Done.", [1]]);
});

test("an answer that arrives twice does not approve the next call with the same id", async () => {
  const tools = toolNamed("pay", undefined, { needsApproval: true });
  const model = signingModel([{ calls: [pay("call_0", 5)] }, { calls: [pay("call_0", 5000)] }]);
  const agent = new Agent({ model, tools, approve: later });
  await agent.run("Pay.");
  await agent.resume({ call_0: true });
  expect((await failureOf(agent.resume({ call_0: true }))).kind).toBe("not-pending");
});

test("the run's options hold on resume after an abort too", async () => {
  const stop = new AbortController();
  const tools = toolNamed("pay", (_, { data }) => data, { needsApproval: true });
  const onEvent = ({ type }) => type === "tool-end" && stop.abort();
  const agent = new Agent({ model: scriptedModel([{ calls: [pay("a", 1)] }, done]), tools, approve: later });
  await failureOf(agent.run("Pay.", { data: "kim", signal: stop.signal, onEvent }));
  expect((await agent.resume({ a: true })).steps[0].results[0].value).toBe("kim");
});

test("an abort while approval is awaited says that nothing ran", async () => {
  const stop = new AbortController();
  const approve = () => (stop.abort(), never());
  const result = await toolNamed("pay").call({}, { needsApproval: true, approve, signal: stop.signal });
  expect(result.text).toMatch(/nothing ran/);
});
