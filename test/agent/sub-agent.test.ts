import { describe, expect, jest, test } from "@jest/globals";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { Agent, filtered, ToolBoxSet, toToolBox } from "toolcrib";
import { telemetry } from "toolcrib/otel";
import { searchable } from "toolcrib/search";
import { scriptedModel } from "toolcrib/testing";
import { calling, failureOf, gate, never, toolNamed } from "./sample-tools.js";

const later = () => "later";
const usage = { inputTokens: 10, outputTokens: 1 };
const ask = (id = "c", name = "desk") => ({ id, name, args: { prompt: "Refund." } });

/** A model that makes `calls` for a prompt, and then answers with their results. It keeps no state. */
const relay = (...calls) => ({
  generate(request) {
    const { role, results } = request.messages.at(-1);
    const turn = role === "tool" ? { text: results.map(({ text }) => text).join() } : { calls };
    return scriptedModel([{ ...turn, usage }]).generate(request);
  },
});
const asTool = (options, name = "desk") => new Agent(options).asTool({ name, description: "Helps." });

function desk(...amounts) {
  const ran = [];
  const refund = toolNamed("refund", ({ n }, { data }) => (ran.push(n), `${data} got ${n}`), {
    needsApproval: ({ n }) => n > 100,
  });
  const model = relay(...amounts.map((n, at) => ({ id: `r${at}`, name: "refund", args: { n } })));
  return { ran, tool: asTool({ model, tools: refund }) };
}

test("each call is a new conversation, with the caller's data", async () => {
  const model = scriptedModel([{ text: "One." }, { text: "Two." }]);
  const agent = new Agent({ model });
  const tool = agent.asTool({ name: "desk", description: "Helps." });
  expect([(await tool.call({ prompt: "A" })).text, (await tool.call({ prompt: "B" })).text]).toEqual([
    "One.",
    "Two.",
  ]);
  expect([model.requests[1].messages, agent.history]).toEqual([[{ role: "user", text: "B" }], []]);
  expect((await desk(5).tool.call({ prompt: "Go." }, { data: "kim" })).text).toBe("kim got 5");
  expect((await tool.call({ prompt: " " })).error.kind).toBe("invalid-arguments");
});

test("the caller's policy and filters hold inside, and then the agent's own policy", async () => {
  const seen = [];
  const log = (label) => [(call, next) => (seen.push(`${label} ${call.name}`), next())];
  const model = relay({ name: "look" }, { name: "wipe" });
  const tool = asTool({ model, tools: [toolNamed("look"), toolNamed("wipe")], middleware: log("inner") });
  const tools = filtered(tool, ({ name }) => name !== "wipe");
  const { text } = await new Agent({ model: relay(ask()), tools, middleware: log("outer") }).run("Go.");
  expect(text).toBe("look,Tool named 'wipe' not found. The tools are 'look'.");
  expect(seen).toEqual(["outer desk", "outer look", "inner look"]);
});

test("usage adds up, events nest, and the caller's instruments watch the inner run", async () => {
  const [events, instrumentRun] = [[], jest.fn((_, run) => run())];
  const tools = asTool({ model: relay(ask()), tools: desk(5).tool }, "lead");
  const agent = new Agent({ model: relay(ask("c", "lead")), tools, instrumentRun });
  const result = await agent.run("Go.", { onEvent: (event) => events.push(event) });
  expect([result.usage, result.steps.map((step) => step.usage.outputTokens)]).toEqual([
    { inputTokens: 60, outputTokens: 6 },
    [5, 1],
  ]);
  const path = ({ type, name, event }) => (event ? `${name} > ${path(event)}` : `${type} ${name}`);
  expect(events.map(path).filter((line) => line.includes("tool-end"))).toEqual([
    "lead > desk > tool-end refund",
    "lead > tool-end desk",
    "tool-end lead",
  ]);
  expect(instrumentRun).toHaveBeenCalledTimes(3);
});

test("its spans are inside that of the call to it", async () => {
  const exporter = new InMemorySpanExporter();
  const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  provider.register();
  await new Agent({ model: relay(ask()), tools: desk(5).tool, ...telemetry() }).run("Go.");
  const spans = exporter.getFinishedSpans();
  const parentOf = (span) => spans.find((one) => one.spanContext().spanId === span.parentSpanContext?.spanId);
  const path = (span) => (span ? [...path(parentOf(span)), span.name] : []);
  expect(spans.filter(({ name }) => name.endsWith("refund")).map(path)).toEqual([
    ["invoke_agent", "execute_tool desk", "invoke_agent", "execute_tool refund"],
  ]);
  await provider.shutdown();
});

describe("an inner approval", () => {
  const byHand = (box) => ({ definitions: () => box.definitions(), call: (...call) => box.call(...call) });

  test.each([
    ["directly", (tool) => tool, ask()],
    ["behind a hand-written box", (tool) => byHand(toToolBox(tool)), ask()],
    [
      "behind call_tool",
      searchable,
      { id: "c", name: "call_tool", args: { name: "desk", args: ask().args } },
    ],
    ["two agents deep", (tool) => asTool({ model: relay(ask()), tools: tool }, "lead"), ask("c", "lead")],
  ])("pauses the outer run %s, survives saving, and runs once", async (_, wrap, call) => {
    const { ran, tool } = desk(5, 200, 300);
    const approve = jest.fn(later);
    const load = (history?) =>
      new Agent({ model: relay(call), tools: wrap(tool), approve, data: "kim", history });
    const first = load();
    const { pending } = await first.run("Go.");
    expect(pending).toMatchObject([200, 300].map((n) => ({ name: "refund", args: { n } })));
    const [a, b] = pending.map(({ callId }) => callId);
    expect(approve.mock.calls.map(([{ callId }]) => callId)).toEqual([a, b]);

    const saved = JSON.stringify(first.saveHistory());
    const second = load(saved);
    expect((await second.resume({ [a]: true })).pending).toEqual([pending[1]]);
    expect((await failureOf(load(saved).resume({ [a]: true }))).kind).toBe("not-pending");
    const { text } = await load(second.saveHistory()).resume({ [b]: { approved: false, reason: "No." } });
    expect([text, ran]).toEqual(["kim got 5,kim got 200,The call was denied: No.", [5, 200]]);
  });

  test("is not covered by that of the agent's own call, which is asked for once", async () => {
    const { ran, tool } = desk(5);
    const agent = new Agent({ model: relay(ask()), tools: tool, needsApproval: true, approve: later });
    expect((await agent.run("Go.")).pending).toMatchObject([{ name: "desk" }]);
    expect([(await agent.resume({ c: true })).pending, ran]).toMatchObject([[{ name: "refund" }], []]);
    expect([(await agent.resume({ "c/r0": true })).pending, ran]).toEqual([[], [5]]);
  });

  test("is not used again by middleware that retries", async () => {
    const { ran, tool } = desk(200);
    const twice = async ({ name }, next) =>
      name === "desk" && ran.length === 0 && (await next()).ok ? next() : next();
    const agent = new Agent({ model: relay(ask()), tools: tool, approve: later });
    await agent.run("Go.");
    await agent.resume({ "c/r0": true }, { middleware: [twice] });
    expect(ran).toEqual([200]);
  });

  test("outside an agent is a failure that holds no conversation, and says what was done", async () => {
    const { error, text } = await new ToolBoxSet(desk(5, 200).tool, { approve: later }).call(
      "desk",
      ask().args,
    );
    expect([error.kind, error.pending]).toEqual(["pending", undefined]);
    expect(text).toMatch(/refund succeeded, refund is waiting/);
  });
});

test("an abort reaches the inner tools, and the caller reads which calls were made", async () => {
  const [stop, started] = [new AbortController(), gate()];
  const tools = [toolNamed("look"), toolNamed("hang", (_, { signal }) => (started.open(signal), never()))];
  const tool = asTool({ model: scriptedModel([calling("look"), calling("hang")]), tools });
  const result = tool.call(ask().args, { signal: stop.signal });
  const signal = await started.opened;
  stop.abort();
  expect([(await result).text, signal.aborted]).toEqual([
    expect.stringMatching(/look succeeded, hang was under way/),
    true,
  ]);
});

test("a failed run is masked, and says which calls were made", async () => {
  const onError = jest.fn();
  const model = scriptedModel([calling("look"), { error: new Error("SECRET") }]);
  const { text } = await asTool({ model, tools: toolNamed("look") }).call(ask().args, { onError });
  expect(text).toBe("The agent gave no answer (model). Its calls, none of which was undone: look succeeded.");
  expect(onError.mock.calls).toMatchObject([[{ kind: "model" }, { name: "desk" }]]);
});

test("an agent that calls itself ends at the limit on nesting", async () => {
  const agent = new Agent({ model: relay(ask()) });
  agent.addTools(agent.asTool({ name: "desk", description: "Helps." }));
  const result = await agent.run("Go.");
  expect([result.text, result.usage.outputTokens]).toEqual([expect.stringMatching(/only 5 deep/), 12]);
});
