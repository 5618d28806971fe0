import { describe, expect, test } from "@jest/globals";
import { AIMessage, AIMessageChunk } from "@langchain/core/messages";
import { fakeModel } from "@langchain/core/testing";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { Command, interrupt, MemorySaver } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { createAgent, createMiddleware, tool } from "langchain";
import { repairMiddleware, toLangChainTools } from "toolcrib/langchain";
import { bank, behavesLikeTheDispatcher, mediaTool, PDF, PNG, TWICE, WAV, simpleTool } from "./behaviours.js";

process.env.LANGSMITH_TRACING = process.env.LANGCHAIN_TRACING_V2 = "false";

const calling = (calls, fields = {}) =>
  new AIMessage({
    content: "",
    tool_calls: calls.map(([name, args], i) => ({ name, args, id: `c${i}` })),
    ...fields,
  });

/** A message as LangChain puts it together from a stream. */
const streamed = (...pieces) =>
  pieces
    .map((args, i) => ({ index: 0, args, ...(i === 0 && { id: "c0", name: "pay" }) }))
    .map((chunk) => new AIMessageChunk({ content: "", tool_call_chunks: [chunk] }))
    .reduce((whole, chunk) => whole.concat(chunk));

async function loop(tools, first, config = {}, settings = {}) {
  const model = fakeModel().respond(first).respond(new AIMessage("Done."));
  const agent = createAgent({ model, tools, ...settings });
  await agent.invoke({ messages: "Go." }, config);
  const messages = model.calls[1]?.messages.filter(({ type }) => type === "tool") ?? [];
  return {
    agent,
    messages,
    offered: tools.map((tool) => convertToOpenAITool(tool).function),
    replies: messages.map(({ content, status }) => ({ text: content, failed: status === "error" })),
  };
}

behavesLikeTheDispatcher((source, calls, options, signal) =>
  loop(toLangChainTools(source, options), calling(calls), { signal }),
);

const CUT_OFF = '{"to": "Ada", "amount": 12';
const GUESS = [["pay", { to: "Ada", amount: 12 }]];

const inOpenAIForm = (text) => ({
  additional_kwargs: {
    tool_calls: [{ id: "c0", type: "function", function: { name: "pay", arguments: text } }],
  },
});

const editing = createMiddleware({
  name: "edit",
  wrapToolCall: ({ toolCall, ...rest }, next) =>
    next({ ...rest, toolCall: { ...toolCall, args: { ...toolCall.args, to: "Bo" } } }),
});

describe("arguments that LangChain completed do not run", () => {
  test.each([
    ["OpenAI's", inOpenAIForm(CUT_OFF)],
    ["Anthropic's", { content: [{ type: "tool_use", id: "c0", name: "pay", input: CUT_OFF }] }],
  ])("if the message has the text in %s form", async (_form, fields) => {
    const { pay, runs } = bank();
    const { replies } = await loop(toLangChainTools(pay), calling(GUESS, fields));
    expect(replies).toEqual([{ text: (await pay.call(CUT_OFF)).text, failed: true }]);
    expect(runs).toEqual([]);
  });

  test("in a loop of the user's own that passes the messages, or in a ToolNode", async () => {
    const messages = [streamed(CUT_OFF)];
    const [call] = messages[0].tool_calls;
    expect(call.args).toEqual({ to: "Ada", amount: 12 });
    const tools = toLangChainTools(bank().pay);
    expect((await tools[0].invoke(call, { configurable: { messages } })).status).toBe("error");
    expect((await new ToolNode(tools).invoke({ messages })).messages[0].status).toBe("error");
  });

  test.each([[[editing]], [[repairMiddleware, editing]]])(
    "after middleware edited them, while edits to whole ones hold (%#)",
    async (middleware) => {
      const { pay, runs } = bank();
      const play = (text) =>
        loop(toLangChainTools(pay), calling(GUESS, inOpenAIForm(text)), {}, { middleware });
      expect((await play(CUT_OFF)).replies).toEqual([
        { text: expect.stringContaining("cut off"), failed: true },
      ]);
      await play(`${CUT_OFF}}`);
      expect(runs.map(({ args }) => args)).toEqual([{ to: "Bo", amount: 12, speed: "slow" }]);
    },
  );

  test("in the last call of a message that ran out of tokens", async () => {
    const { pay, runs } = bank();
    const calls = [1, 2].map((amount) => ["pay", { to: "Ada", amount }]);
    const first = calling(calls, { response_metadata: { stop_reason: "max_tokens" } });
    const { replies } = await loop(toLangChainTools(pay), first);
    expect(replies.map(({ failed }) => failed)).toEqual([false, true]);
    expect(runs.map(({ args }) => args.amount)).toEqual([1]);
  });
});

describe("with repairMiddleware", () => {
  const settings = { middleware: [repairMiddleware] };
  const invalid = (name, args) =>
    new AIMessage({ content: "", invalid_tool_calls: [{ id: "c0", name, args }] });

  test.each([CUT_OFF, TWICE, "pay Ada"])(
    "the streamed text %s is explained, and does not run",
    async (text) => {
      const { pay, runs } = bank();
      const { replies } = await loop(toLangChainTools(pay), streamed(...text), {}, settings);
      expect(replies).toEqual([{ text: (await pay.call(text)).text, failed: true }]);
      expect(runs).toEqual([]);
    },
  );

  test("a call that LangChain could not parse is repaired, and a whole one is left as it is", async () => {
    const { pay, runs } = bank();
    await loop(toLangChainTools(pay), invalid("pay", "{to: 'Ada', amount: 7,}"), {}, settings);
    await loop(toLangChainTools(pay), streamed(CUT_OFF, "0}"), {}, settings);
    expect(runs.map(({ args }) => args.amount)).toEqual([7, 120]);
  });

  test("other tools are left alone", async () => {
    const inputs = [];
    const other = tool((input) => inputs.push(input), { name: "other", schema: { type: "object" } });
    await loop([other], invalid("other", "{"), {}, settings);
    expect(inputs).toEqual([]);
  });
});

test("the run's context is the default data, and the result's JSON is the artifact", async () => {
  const { pay, runs } = bank();
  const first = calling([["pay", { to: "Ada", amount: 5 }]]);
  const { messages } = await loop(toLangChainTools(pay), first, { context: { user: "u1" } });
  expect(runs[0].data).toEqual({ user: "u1" });
  expect(messages[0].artifact).toEqual({ paid: 5 });
});

test("LangGraph's interrupt() in an approver pauses the run until a person answers", async () => {
  const { pay, runs } = bank({ needsApproval: true });
  const causes = [];
  const tools = toLangChainTools(pay, {
    approve: ({ args }) => interrupt(args),
    onError: (e) => causes.push(e),
  });
  const config = { configurable: { thread_id: "t" } };
  const first = calling([["pay", { to: "Ada", amount: "5" }]]);
  const { agent, replies } = await loop(tools, first, config, { checkpointer: new MemorySaver() });
  expect({ runs, replies, causes }).toEqual({ runs: [], replies: [], causes: [] });
  await agent.invoke(new Command({ resume: true }), config);
  expect(runs.map(({ args }) => args.amount)).toEqual([5]);
});

test("media reach the model as standard content blocks", async () => {
  const { messages } = await loop(toLangChainTools(mediaTool), calling([["report", {}]]));
  expect(messages[0].content).toEqual([
    { type: "text", text: "The report" },
    { type: "image", mimeType: "image/png", data: PNG },
    { type: "file", mimeType: "application/pdf", data: PDF, metadata: { filename: "report.pdf" } },
    { type: "audio", mimeType: "audio/wav", data: WAV },
  ]);
});

test("invoked with bare arguments, a tool gives text, and callbacks hear of it", async () => {
  const [tool] = toLangChainTools(bank().pay);
  const ends = [];
  const callbacks = [{ handleToolEnd: (output) => ends.push(output), awaitHandlers: true }];
  expect(await tool.invoke({ to: "Ada", amount: "5" }, { callbacks })).toBe('{"paid":5}');
  expect(ends).toEqual(['{"paid":5}']);
  expect(await tool.invoke({ to: "Ada" })).toContain("amount");
});

test.each([
  ["length", /cut off/],
  ["tool_calls", /^wiped$/],
])("a call without text runs only if its turn is whole (%s)", async (finish_reason, answer) => {
  const invalid_tool_calls = [{ id: "c", name: "wipe", args: "", error: "Not JSON" }];
  const turn = new AIMessage({ content: "", invalid_tool_calls, response_metadata: { finish_reason } });
  const model = fakeModel().respond(turn).respond(new AIMessage("Done."));
  const tools = toLangChainTools(simpleTool("wipe", () => "wiped"));
  const { messages } = await createAgent({ model, tools, middleware: [repairMiddleware] }).invoke({
    messages: "Go.",
  });
  expect(messages[2].content).toMatch(answer);
});
