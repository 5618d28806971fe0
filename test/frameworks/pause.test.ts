import { describe, expect, jest, test } from "@jest/globals";
import { AIMessage } from "@langchain/core/messages";
import { fakeModel } from "@langchain/core/testing";
import { Command, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { Agent, run, RunState, setTraceProcessors, setTracingDisabled } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { generateText, isStepCount, streamText } from "ai";
import { convertArrayToReadableStream, MockLanguageModelV4 } from "ai/test";
import { createAgent } from "langchain";
import { toAISDKTools } from "toolcrib/ai-sdk";
import { toLangChainTools } from "toolcrib/langchain";
import { repairingModel, toOpenAIAgentsTools } from "toolcrib/openai-agents";
import { bank } from "./behaviours.js";

process.env.LANGSMITH_TRACING = process.env.LANGCHAIN_TRACING_V2 = "false";
setTraceProcessors([]);
setTracingDisabled(true);

/** The small payment needs no approval, and the large one does. */
const CALLS = [5, "500"].map((amount, index) => ({
  id: `c${index}`,
  name: "pay",
  args: { to: "Ada", amount },
}));
const thread = { configurable: { thread_id: "t" } };

// Each runs the framework's loop, and gives the ids that it paused on and a way to resume with newly made tools.
const aiSdk = (isStreamed) => async (source, options) => {
  const step = async (content, unified, messages) => {
    const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
    const turns = [
      [content, unified],
      [[], "stop"],
    ].map(([content, unified]) => ({ content, finishReason: { unified }, usage, warnings: [] }));
    const doStream = turns.map(({ content, ...end }) => ({
      stream: convertArrayToReadableStream([...content, { type: "finish", ...end }]),
    }));
    const model = new MockLanguageModelV4({ doGenerate: turns, doStream });
    const settings = { model, messages, stopWhen: isStepCount(2), telemetry: { isEnabled: false } };
    const result = await (isStreamed ? streamText : generateText)({
      ...settings,
      tools: toAISDKTools(source, options),
    });
    return { content: await result.content, messages: [...messages, ...(await result.responseMessages)] };
  };
  const calls = CALLS.map(({ id, name, args }) => ({
    type: "tool-call",
    toolCallId: id,
    toolName: name,
    input: JSON.stringify(args),
  }));
  const { content, messages } = await step(calls, "tool-calls", [{ role: "user", content: "Go." }]);
  const requests = content.filter(({ type }) => type === "tool-approval-request");
  return {
    paused: requests.map(({ toolCall }) => toolCall.toolCallId),
    resume(approved) {
      const answers = requests.map(({ approvalId }) => ({
        type: "tool-approval-response",
        approvalId,
        approved,
      }));
      return step([], "stop", [...JSON.parse(JSON.stringify(messages)), { role: "tool", content: answers }]);
    },
  };
};

async function openAIAgents(source, options) {
  const agentWith = (...turns) =>
    new Agent({
      name: "Test",
      model: new ScriptedModel([...turns, [assistantMessage("Done.")]]),
      tools: toOpenAIAgentsTools(source, options),
    });
  const result = await run(
    agentWith(CALLS.map(({ id, name, args }) => functionCall(name, args, { callId: id }))),
    "Go.",
  );
  return {
    paused: result.interruptions.map(({ rawItem }) => rawItem.callId),
    async resume(approved) {
      const agent = agentWith();
      const state = await RunState.fromString(agent, result.state.toString());
      for (const item of state.getInterruptions()) state[approved ? "approve" : "reject"](item);
      await run(agent, state);
    },
  };
}

async function langChain(source, options) {
  const checkpointer = new MemorySaver();
  const agentWith = (model, more?) =>
    createAgent({
      model: model.respond(new AIMessage("Done.")),
      tools: toLangChainTools(source, { ...options, ...more }),
      checkpointer,
    });
  const first = fakeModel().respond(new AIMessage({ content: "", tool_calls: CALLS }));
  const { __interrupt__: interrupts = [] } = await agentWith(first).invoke({ messages: "Go." }, thread);
  return {
    paused: interrupts.map(({ value }) => value.callId),
    resume: (approved, more?) =>
      agentWith(fakeModel(), more).invoke(new Command({ resume: { approved } }), thread),
  };
}

const large = () => bank({ needsApproval: ({ amount }) => amount > 100 });
const amounts = (runs) => runs.map(({ args }) => args.amount);

describe.each([
  ["generateText", aiSdk(false)],
  ["streamText", aiSdk(true)],
  ["the OpenAI Agents SDK", openAIAgents],
  ["LangChain", langChain],
])("in %s", (_, start) => {
  test.each([
    [true, [5, 500]],
    [false, [5]],
  ])('"later" pauses the run, and the answer %p decides', async (approved, expected) => {
    const { pay, runs } = large();
    const { paused, resume } = await start(pay, { approve: () => "later" });
    expect([paused, amounts(runs)]).toEqual([["c1"], [5]]);
    await resume(approved);
    expect(amounts(runs)).toEqual(expected);
  });

  test("an approver can still refuse after the person's yes", async () => {
    const { pay, runs } = large();
    let answer: unknown = "later";
    const { resume } = await start(pay, { approve: () => answer });
    answer = false;
    await resume(true);
    expect(amounts(runs)).toEqual([5]);
  });

  test.each([true, false])(
    "an approver that answers %p at once is asked once, and nothing pauses",
    async (answer) => {
      const { pay, runs } = large();
      const [approve, middleware] = [jest.fn(() => answer), jest.fn((_, next) => next())];
      const { paused } = await start(pay, { approve, middleware: [middleware] });
      expect([paused, runs.length, approve.mock.calls.length, middleware.mock.calls.length]).toEqual([
        [],
        answer ? 2 : 1,
        1,
        2,
      ]);
    },
  );
});

test("LangChain asks again if the arguments have changed on resume", async () => {
  const { pay, runs } = large();
  const { resume } = await langChain(pay, { approve: () => "later" });
  const more = { middleware: [({ args }, next) => next({ args: { ...args, amount: 900 } })] };
  expect((await resume(true, more)).__interrupt__[0].value.args.amount).toBe(900);
  expect(amounts(runs)).toEqual([5]);
  await resume(true, more);
  expect(amounts(runs)).toEqual([5, 900]);
});

test("LangChain reads a person's no even if the call no longer needs approval", async () => {
  const { pay, runs } = bank();
  const { resume } = await langChain(pay, {
    approve: () => "later",
    needsApproval: ({ args }) => args.amount > 100,
  });
  await resume(false, { needsApproval: false });
  expect(amounts(runs)).toEqual([5]);
});

test("a plain ToolNode pauses only on a lone call, since a resume runs the whole node again", async () => {
  const { pay, runs } = large();
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("tools", new ToolNode(toLangChainTools(pay, { approve: () => "later" })))
    .addEdge(START, "tools")
    .compile({ checkpointer: new MemorySaver() });
  const turn = (calls) =>
    graph.invoke({ messages: [new AIMessage({ content: "", tool_calls: calls })] }, thread);
  expect((await turn(CALLS)).messages.at(-1).content).toMatch(/only call of your turn/);
  expect((await turn([{ ...CALLS[1], id: "c2" }])).__interrupt__).toHaveLength(1);
  await graph.invoke(new Command({ resume: true }), thread);
  expect(amounts(runs)).toEqual([5, 500]);
});

test("with repairingModel, the OpenAI Agents SDK does not pause on text that is not JSON", async () => {
  const { pay, runs } = large();
  const model = new ScriptedModel([
    [functionCall("pay", '{"amount": 5', { callId: "c" })],
    [assistantMessage("Done.")],
  ]);
  const result = await run(
    new Agent({
      name: "Test",
      model: repairingModel(model),
      tools: toOpenAIAgentsTools(pay, { approve: () => true }),
    }),
    "Go.",
  );
  expect([result.interruptions, result.finalOutput, runs]).toEqual([[], "Done.", []]);
});
