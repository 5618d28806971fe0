import { expect, jest, test } from "@jest/globals";
import {
  Agent,
  OpenAIChatCompletionsModel,
  run,
  RunContext,
  RunState,
  setTraceProcessors,
  setTracingDisabled,
  tool,
  withFunctionSpan,
  withTrace,
} from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import OpenAI from "openai";
import { repairingModel, toOpenAIAgentsTools } from "toolcrib/openai-agents";
import { bank, behavesLikeTheDispatcher, mediaTool, PDF, PNG, simpleTool, TWICE } from "./behaviours.js";

setTraceProcessors([]);
setTracingDisabled(true);

async function loop(tools, calls, settings = {}, wrap = (model) => model) {
  const first = calls.map(([name, args], i) => functionCall(name, args, { callId: `c${i}` }));
  const model = new ScriptedModel([...(calls.length > 0 ? [first] : []), [assistantMessage("Done.")]]);
  const result = await run(new Agent({ name: "Test", model: wrap(model), tools }), "Go.", settings);
  await result.completed;
  expect(result.interruptions).toEqual([]);
  const { request } = model.lastCall;
  const outputs = request.input
    .filter(({ type }) => type === "function_call_result")
    .map(({ output }) => output);
  return {
    outputs,
    request,
    offered: request.tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
    replies: outputs.map(({ text }) => ({ text, failed: false })),
  };
}

// This SDK's results have no error flag.
behavesLikeTheDispatcher(
  (source, calls, options, signal) => loop(toOpenAIAgentsTools(source, options), calls, { signal }),
  false,
);

test("strict mode is off, so optional properties stay optional", async () => {
  const { request } = await loop(toOpenAIAgentsTools(bank().pay), []);
  expect(request.tools[0].strict).toBe(false);
});

test("cut-off text runs nothing and the run goes on", async () => {
  const { pay, runs } = bank();
  const { replies } = await loop(toOpenAIAgentsTools(pay), [["pay", '{"to": "Ada", "amount": 12']]);
  expect(replies[0].text).toContain("JSON");
  expect(runs).toEqual([]);
});

test.each([false, true])(
  "repairingModel has malformed text repaired or explained (stream: %s)",
  async (stream) => {
    const { pay, runs } = bank();
    const cutOff = '{"to": "Ada", "amount": 12';
    const other = tool({
      name: "other",
      description: "",
      parameters: {},
      strict: false,
      execute: () => "ran",
    });
    const tools = [...toOpenAIAgentsTools([pay, simpleTool("ping", () => "pong")]), other];
    const calls = [
      ["pay", "{to: 'Ada', amount: 7,}"],
      ["pay", cutOff],
      ["ping", ""],
      ["other", "{"],
    ];
    const { replies } = await loop(tools, calls, { stream }, repairingModel);
    expect(runs).toHaveLength(1);
    expect(replies.map(({ text }) => text)).toEqual([
      '{"paid":7}',
      (await pay.call(cutOff)).text,
      "pong",
      expect.not.stringMatching(/^ran$/),
    ]);
  },
);

test("JSON that is not an object, or has a key twice, is the dispatcher's to judge", async () => {
  const { pay, runs } = bank();
  const texts = [JSON.stringify('{"to":"Ada","amount":5}'), "[1]", TWICE];
  const calls = texts.map((text) => ["pay", text]);
  const { replies } = await loop(toOpenAIAgentsTools(pay), calls);
  expect(runs.map(({ args }) => args.amount)).toEqual([5]);
  expect(replies[1].text).toBe((await pay.call("[1]")).text);
});

test("invoke hands the model's own text to the dispatcher", async () => {
  const [tool] = toOpenAIAgentsTools(bank().pay);
  expect(await tool.invoke(new RunContext(), "{to: 'Ada', amount: 7,}")).toBe('{"paid":7}');
});

test("a failure marks the call's span, with nothing but its kind", async () => {
  const crash = simpleTool("crash", () => Promise.reject(new Error("hunter2")));
  const [tool] = toOpenAIAgentsTools(crash, { onError() {} });
  const inSpan = async (span) => {
    const setError = jest.spyOn(span, "setError");
    await tool.invoke(new RunContext(), "{}");
    return setError.mock.calls;
  };
  const marks = await withTrace("test", () => withFunctionSpan(inSpan, { data: { name: "crash" } }));
  expect(marks).toEqual([
    [{ message: expect.any(String), data: { tool_name: "crash", error: "execution" } }],
  ]);
});

test("the run's context is the default data", async () => {
  const { pay, runs } = bank();
  await loop(toOpenAIAgentsTools(pay), [["pay", { to: "Ada", amount: 5 }]], { context: { user: "u1" } });
  expect(runs[0].data).toEqual({ user: "u1" });
});

test("images and documents reach the model, and it is told of audio that cannot", async () => {
  const { outputs } = await loop(toOpenAIAgentsTools(mediaTool), [["report", {}]]);
  expect(outputs[0]).toEqual([
    { type: "input_text", text: "The report" },
    { type: "input_image", image: `data:image/png;base64,${PNG}` },
    { type: "input_file", file: `data:application/pdf;base64,${PDF}`, filename: "report.pdf" },
    { type: "input_text", text: expect.stringContaining("audio/wav") },
  ]);
});

test("a call that the model marks as incomplete does not run", async () => {
  const execute = jest.fn(() => "wiped");
  const call = { ...functionCall("wipe", {}, { callId: "c" }), status: "incomplete" };
  const model = new ScriptedModel([[call], [assistantMessage("Done.")]]);
  await run(
    new Agent({ name: "Test", model, tools: toOpenAIAgentsTools(simpleTool("wipe", execute)) }),
    "Go.",
  );
  expect(execute).not.toHaveBeenCalled();
  expect(model.lastCall.request.input.at(-1).output.text).toContain("cut off");
});

test.each([
  [false, "length", /cut off/],
  [true, "length", /cut off/],
  [false, "tool_calls", /^wiped$/],
  [true, "tool_calls", /^wiped$/],
])(
  "a Chat call without text runs only if its turn is whole (stream: %s, %s)",
  async (stream, finish, answer) => {
    const call = { index: 0, id: "c", type: "function", function: { name: "wipe", arguments: "" } };
    const sent = [];
    async function fetch(_url, { body }) {
      const isFirst = sent.push(JSON.parse(body)) === 1;
      const message = { role: "assistant", ...(isFirst ? { tool_calls: [call] } : { content: "Done." }) };
      const choice = {
        index: 0,
        [stream ? "delta" : "message"]: message,
        finish_reason: isFirst ? finish : "stop",
      };
      const reply = JSON.stringify({ id: "r", choices: [choice] });
      const headers = { "content-type": stream ? "text/event-stream" : "application/json" };
      return new Response(stream ? `data: ${reply}\n\ndata: [DONE]\n\n` : reply, { headers });
    }
    const client = new OpenAI({ apiKey: "none", baseURL: "http://127.0.0.1", fetch });
    const model = repairingModel(new OpenAIChatCompletionsModel(client, "test"));
    const tools = toOpenAIAgentsTools(simpleTool("wipe", () => "wiped"));
    await (
      await run(new Agent({ name: "Test", model, tools }), "Go.", { stream })
    ).completed;
    expect(sent[1].messages.at(-1).content).toMatch(answer);
  },
);

test.each([true, false])(
  "an approved call has its own id, though the provider repeats one (tracing: %s)",
  async (isTraced) => {
    const { pay, runs } = bank();
    const tools = toOpenAIAgentsTools(pay, { needsApproval: true, approve: () => "later" });
    const agentWith = (turn) => new Agent({ name: "Test", model: new ScriptedModel([[turn]]), tools });
    const call = functionCall("pay", { to: "Ada", amount: 5 }, { callId: "call_0" });
    const pause = async () => (await run(agentWith(call), "Go.")).state.toString();
    setTracingDisabled(!isTraced);
    const [first, second] = [await pause(), await pause()];
    for (const saved of [first, second, first]) {
      const agent = agentWith(assistantMessage("Done."));
      const state = await RunState.fromString(agent, saved);
      state.approve(state.getInterruptions()[0]);
      await run(agent, state);
    }
    setTracingDisabled(true);
    const [one, other, again] = runs.map(({ callId }) => callId);
    expect([runs.length, one === other, one === again]).toEqual([3, false, isTraced]);
  },
);
