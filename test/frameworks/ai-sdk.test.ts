import { describe, expect, test } from "@jest/globals";
import { convertToModelMessages, generateText, isStepCount, jsonSchema, streamText, tool } from "ai";
import { convertArrayToReadableStream, MockLanguageModelV4 } from "ai/test";
import { inspect } from "node:util";
import { repairToolCall, toAISDKTools } from "toolcrib/ai-sdk";
import { bank, behavesLikeTheDispatcher, mediaTool, PDF, PNG, simpleTool, TWICE, WAV } from "./behaviours.js";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

function modelMaking(calls) {
  const content = calls.map(([toolName, args], i) => {
    const input = typeof args === "string" ? args : JSON.stringify(args);
    return { type: "tool-call", toolCallId: `c${i}`, toolName, input };
  });
  const turns = [
    { content, finishReason: { unified: "tool-calls" }, usage, warnings: [] },
    { content: [], finishReason: { unified: "stop" }, usage, warnings: [] },
  ];
  const inPieces = (call) => [
    { type: "tool-input-start", id: call.toolCallId, toolName: call.toolName },
    ...[...call.input].map((delta) => ({ type: "tool-input-delta", id: call.toolCallId, delta })),
    { type: "tool-input-end", id: call.toolCallId },
    call,
  ];
  const streams = turns.map(({ content, finishReason }) => ({
    stream: convertArrayToReadableStream([
      ...content.flatMap(inPieces),
      { type: "finish", finishReason, usage },
    ]),
  }));
  return new MockLanguageModelV4({ doGenerate: turns, doStream: streams });
}

async function loop(tools, calls, settings = {}, streaming = false) {
  const model = modelMaking(calls);
  const options = { model, tools, prompt: "Go.", stopWhen: isStepCount(2), telemetry: { isEnabled: false } };
  const { steps } = await (streaming ? streamText : generateText)({ ...options, ...settings });
  const made = await steps;
  const [first, second] = streaming ? model.doStreamCalls : model.doGenerateCalls;
  const outputs = second?.prompt.at(-1).content.map(({ output }) => output) ?? [];
  return {
    steps: made,
    prompt: second?.prompt,
    outputs,
    offered: first.tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      parameters: inputSchema,
    })),
    replies: outputs.map(({ type, value }) => ({ text: value, failed: type === "error-text" })),
  };
}

describe.each([
  ["generateText", false],
  ["streamText", true],
])("in %s", (_name, streaming) => {
  behavesLikeTheDispatcher((source, calls, options, abortSignal) =>
    loop(toAISDKTools(source, options), calls, { abortSignal }, streaming),
  );

  test("repairToolCall has malformed text repaired and cut-off text explained", async () => {
    const { pay, runs } = bank();
    const cutOff = '{"to": "Ada", "amount": 12';
    const calls = ["{to: 'Ada', amount: 7,}", cutOff].map((text) => ["pay", text]);
    const { replies, prompt } = await loop(toAISDKTools(pay), calls, { repairToolCall }, streaming);
    expect(runs.map(({ args }) => args.amount)).toEqual([7]);
    expect(replies[1]).toEqual({ text: (await pay.call(cutOff)).text, failed: true });
    // Providers refuse a history in which a call's input is not an object.
    expect(prompt.at(-2).content.map(({ input }) => typeof input)).toEqual(["object", "object"]);
  });
});

test("in a stream, a key given twice is seen although the SDK's parser hides it", async () => {
  const { pay, runs } = bank();
  const { replies } = await loop(toAISDKTools(pay), [["pay", TWICE]], {}, true);
  expect(replies).toEqual([{ text: (await pay.call(TWICE)).text, failed: true }]);
  expect(runs).toEqual([]);
});

test("without repairToolCall, cut-off text still runs nothing", async () => {
  const { pay, runs } = bank();
  const { replies } = await loop(toAISDKTools(pay), [["pay", '{"to": "Ada", "amount": 12']]);
  expect(replies[0].failed).toBe(true);
  expect(runs).toEqual([]);
});

test("repairToolCall leaves other tools alone", async () => {
  const inputs = [];
  const other = tool({ inputSchema: jsonSchema({ type: "object" }), execute: (input) => inputs.push(input) });
  const { replies } = await loop(
    { other },
    [
      ["other", "{"],
      ["absent", "{}"],
    ],
    { repairToolCall },
  );
  expect(replies.map(({ failed }) => failed)).toEqual([true, true]);
  expect(inputs).toEqual([]);
});

test("JSON encoded twice counts as a repair", async () => {
  const { pay, runs } = bank();
  const calls = [["pay", JSON.stringify('{"to":"Ada","amount":5}')]];
  await loop(toAISDKTools(pay, { repair: false }), calls);
  expect(runs).toHaveLength(0);
  await loop(toAISDKTools(pay), calls);
  expect(runs).toHaveLength(1);
});

test("the error in the steps has its kind but not the masked cause", async () => {
  const crash = simpleTool("crash", () => Promise.reject(new Error("hunter2")));
  const { steps } = await loop(toAISDKTools(crash, { onError() {} }), [["crash", {}]]);
  const { error } = steps[0].content.find(({ type }) => type === "tool-error");
  expect(error.kind).toBe("execution");
  expect(inspect(error, { showHidden: true, depth: 9 })).not.toContain("hunter2");
});

test("the application gets a result's JSON, and the model only its text", async () => {
  const { pay } = bank({ toText: () => "Paid.", keepJson: true });
  const { steps, replies } = await loop(toAISDKTools(pay), [["pay", { to: "Ada", amount: 5 }]]);
  expect(steps[0].toolResults[0].output).toEqual({ text: "Paid.", json: { paid: 5 } });
  expect(replies[0].text).toBe("Paid.");
});

test("media reach the model as files, also from a stored chat", async () => {
  const tools = toAISDKTools(mediaTool);
  const { outputs, steps } = await loop(tools, [["report", {}]]);
  const file = (mediaType, data) => ({ type: "file", mediaType, data: { type: "data", data } });
  const value = [
    { type: "text", text: "The report" },
    file("image/png", PNG),
    { ...file("application/pdf", PDF), filename: "report.pdf" },
    file("audio/wav", WAV),
  ];
  expect(outputs).toMatchObject([{ type: "content", value }]);

  const output = JSON.parse(JSON.stringify(steps[0].toolResults[0].output));
  const part = { type: "dynamic-tool", toolName: "report", toolCallId: "c0", state: "output-available" };
  const stored = [{ role: "assistant", parts: [{ ...part, input: {}, output }] }];
  expect((await convertToModelMessages(stored, { tools })).at(-1).content[0].output.value).toEqual(value);
});

test("a property name that Anthropic refuses is replaced for the model, and not for the tool or the page", async () => {
  const parameters = {
    type: "object",
    properties: { $top: { type: "integer" } },
    additionalProperties: false,
  };
  const tools = toAISDKTools({ name: "list", description: "List.", parameters, execute: (args) => args });
  const [name] = Object.keys(tools.list.inputSchema.jsonSchema.properties);
  const { steps } = await loop(tools, [["list", { [name]: 5 }]], {}, true);
  expect(name).toMatch(/^[\w.-]+$/);
  expect(steps[0].toolResults).toMatchObject([{ input: { $top: 5 }, output: { json: { $top: 5 } } }]);
});
