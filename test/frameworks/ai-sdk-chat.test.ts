// The adapter as `useChat` drives it: every request gets new tools, and the messages make a round trip as JSON.
import { expect, jest, test } from "@jest/globals";
import { convertToModelMessages, readUIMessageStream, streamText, validateUIMessages } from "ai";
import { convertArrayToReadableStream, MockLanguageModelV4 } from "ai/test";
import { defineTool } from "toolcrib";
import { repairToolCall, sharedContext, toAISDKTools } from "toolcrib/ai-sdk";
import { selectable } from "toolcrib/results";
import { searchable } from "toolcrib/search";
import { z } from "zod";
import { deferred, simple } from "../call/tools.js";

const QUESTION = { id: "q", role: "user", parts: [{ type: "text", text: "Go." }] };
const LATER = { approve: () => "later" };
const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
let callCount = 0;

/** One request, in which the model makes `call` if there is one. Gives the assistant's message as the page has it. */
async function request(tools, { call, reply, onPart, ...settings }) {
  const calls = call
    ? [{ type: "tool-call", toolCallId: `c${++callCount}`, toolName: call[0], input: call[1] }]
    : [];
  const finish = { type: "finish", finishReason: { unified: call ? "tool-calls" : "stop" }, usage };
  const model = new MockLanguageModelV4({
    doStream: [{ stream: convertArrayToReadableStream([...calls, finish]) }],
  });
  const stored = await validateUIMessages({ messages: reply ? [QUESTION, reply] : [QUESTION], tools });
  const messages = await convertToModelMessages(stored, { tools });
  const result = streamText({
    model,
    tools,
    messages,
    repairToolCall,
    telemetry: { isEnabled: false },
    ...settings,
  });
  let last;
  const stream = result.toUIMessageStream({ onError: String });
  for await (last of readUIMessageStream({ stream, message: structuredClone(reply) }))
    onPart?.(toolPart(last));
  return JSON.parse(JSON.stringify(last));
}

const toolPart = ({ parts }) => parts.find((part) => part.toolCallId);

function approved(message, changes = {}) {
  const copy = structuredClone(message);
  const part = toolPart(copy);
  Object.assign(
    part,
    { state: "approval-responded", approval: { ...part.approval, approved: true } },
    changes,
  );
  return copy;
}

function desk(more = { needsApproval: true }) {
  const runs = [];
  const parameters = z.object({
    orderId: z.string(),
    cents: z.int().default(500),
    key: z.string().default(() => crypto.randomUUID()),
  });
  const execute = (args, { data }) => (runs.push({ ...args, ...data }), { refunded: args.cents });
  return {
    runs,
    refund: defineTool({ name: "refund", description: "Refund.", parameters, execute, ...more }),
  };
}
const REFUND = ["refund", '{"orderId":"A","cents":20}'];

test.each(['{"orderId":"A"}', "{order_id:'A'}"])(
  "the card for %s shows what then runs, once",
  async (text) => {
    const { refund, runs } = desk();
    const asked = await request(toAISDKTools(refund, LATER), { call: ["refund", text] });
    const { type, state, input } = toolPart(asked);
    expect([type, state, input]).toEqual([
      "tool-refund",
      "approval-requested",
      { orderId: "A", cents: 500, key: expect.any(String) },
    ]);

    const click = () => request(toAISDKTools(refund, LATER), { reply: approved(asked) });
    const outcomes = (await Promise.all([click(), click()]))
      .map(toolPart)
      .map((part) => part.errorText ?? part.output.json);
    expect(runs).toEqual([input]);
    expect(outcomes).toEqual(
      expect.arrayContaining([{ refunded: 500 }, expect.stringContaining("used already")]),
    );
  },
);

test.each([
  ["our needsApproval", { needsApproval: true }, LATER, undefined],
  ["the SDK's toolApproval", {}, {}, { refund: "user-approval" }],
  ["both, with no approver", { needsApproval: true }, {}, () => "user-approval"],
])(
  "asked for by %s, an approval runs the call as it was shown and no other",
  async (_, own, options, toolApproval) => {
    const { refund, runs } = desk(own);
    const send = (more) => request(toAISDKTools(refund, options), { toolApproval, ...more });
    const asked = await send({ call: REFUND });
    const { input, approval } = toolPart(asked);
    const edited = await send({ reply: approved(asked, { input: { ...input, cents: 2000 } }) });
    expect([toolPart(edited).errorText, runs]).toEqual([
      expect.stringContaining("did not ask for an approval"),
      [],
    ]);
    await send({ reply: approved(asked) });
    await send({ reply: approved(asked, { approval: { ...approval, id: "another", approved: true } }) });
    expect(runs).toEqual([input]);
  },
);

test("toolApproval sees the final arguments, and cannot waive our needsApproval", async () => {
  const { refund, runs } = desk();
  const rule = jest.fn(() => "approved");
  await request(toAISDKTools(refund), {
    call: ["refund", '{"orderId":"A","cents":"7"}'],
    toolApproval: { refund: rule },
  });
  expect([rule.mock.calls[0][0].cents, runs]).toEqual([7, []]);
});

test("with `claim`, a signed approval runs once on any instance, and an unsigned one on none", async () => {
  const { refund, runs } = desk();
  const used = new Set();
  const send = (more) =>
    request(toAISDKTools(refund, { ...LATER, claim: (id) => used.size < used.add(id).size }), more);
  const unsigned = await send({ reply: approved(await send({ call: REFUND })) });
  expect(toolPart(unsigned).errorText).toContain("experimental_toolApprovalSecret");

  const signing = { experimental_toolApprovalSecret: "secret" };
  const reply = approved(await send({ call: REFUND, ...signing }));
  // Another instance has not seen the call.
  delete globalThis[Symbol.for("toolcrib.openCalls")];
  await send({ reply, ...signing });
  expect([toolPart(await send({ reply, ...signing })).errorText, runs.length]).toEqual([
    expect.stringContaining("used already"),
    1,
  ]);
});

test("a tool's context is the call's data, for the approvers too", async () => {
  const { refund, runs } = desk({ needsApproval: (_, { data }) => data.user !== "boss" });
  const tools = toAISDKTools(refund, LATER);
  await request(tools, { call: REFUND, toolsContext: { refund: { user: "boss" } } });
  const context = sharedContext(tools, { user: "kim" });
  await request(tools, { reply: approved(await request(tools, { call: REFUND, ...context })), ...context });
  expect(runs.map(({ user }) => user)).toEqual(["boss", "kim"]);
});

test("progress and a generator's items reach the page while the tool runs", async () => {
  const [sawProgress, sawItem] = [deferred(), deferred()];
  const scan = simple("scan", async function* (_, { progress }) {
    progress(0, 2, "Starting");
    await sawProgress.promise;
    yield { page: 1 };
    await sawItem.promise;
    yield { page: 2 };
  });
  let unfinished;
  const onPart = (part) => {
    if (part?.output?.progress?.message === "Starting") sawProgress.resolve();
    if (part?.preliminary && part.output.json?.length === 1) sawItem.resolve((unfinished = part));
  };
  const tools = toAISDKTools(scan);
  const { output } = toolPart(await request(tools, { call: ["scan", "{}"], onPart }));
  expect([unfinished.output.json, output]).toEqual([
    [{ page: 1 }],
    { text: '[{"page":1},{"page":2}]', json: [{ page: 1 }, { page: 2 }] },
  ]);
  expect(tools.scan.toModelOutput(unfinished).value).toContain("has not finished");
});

test("thousands of items make few updates", async () => {
  const count = simple("count", async function* () {
    for (let n = 0; n < 5000; n++) yield n;
  });
  const outputs = [];
  for await (const output of toAISDKTools(count).count.execute({}, { toolCallId: "c", messages: [] }))
    outputs.push(output);
  expect(outputs.length).toBeLessThan(500);
  expect(outputs.at(-1).json).toHaveLength(5000);
});

test.each([
  [
    { type: "dynamic-tool", toolName: "refund" },
    { text: "Done.", json: { a: 1 } },
    { type: "text", value: "Done." },
  ],
  [{ type: "tool-refund" }, "Done.", { type: "text", value: "Done." }],
  ...[
    null,
    [1],
    { depot: "Eastgate" },
    { text: "Title", author: "Kim" },
    { text: "Title", content: "Body" },
  ].map((value) => [{ type: "tool-refund" }, value, { type: "json", value }]),
])("a stored %j with the output %j converts whole", async (kind, output, expected) => {
  const tools = toAISDKTools(desk().refund);
  const part = { ...kind, toolCallId: "c", state: "output-available", input: { orderId: "A" }, output };
  const stored = await validateUIMessages({
    messages: [QUESTION, { id: "a", role: "assistant", parts: [part] }],
    tools,
  });
  const [, call, result] = await convertToModelMessages(stored, { tools });
  expect([call.content[0].input, result.content[0].output]).toEqual([{ orderId: "A" }, expected]);
});

test.each([
  ["all of the data", {}, (user) => ({ user })],
  ["callerId", { callerId: ({ user }) => user }, (user) => ({ user, requestId: Math.random() })],
])(
  "told apart by %s, another user can neither use an approval nor use it up",
  async (_, options, contextOf) => {
    const { refund, runs } = desk();
    const tools = toAISDKTools(refund, { ...LATER, ...options });
    const as = (user, more) => request(tools, { ...sharedContext(tools, contextOf(user)), ...more });
    const reply = approved(await as("kim", { call: REFUND }));
    expect(toolPart(await as("bob", { reply })).errorText).toContain("another caller");
    await as("kim", { reply });
    expect(runs.map(({ user }) => user)).toEqual(["kim"]);
  },
);

test("the `data` option is joined with the context, and never overrides it", async () => {
  const { refund, runs } = desk({});
  const onError = jest.fn();
  for (const data of [{ shop: "tea" }, { user: { id: "kim" } }, { user: { id: "ada" } }]) {
    const toolsContext = { refund: { user: { id: "kim" } } };
    await request(toAISDKTools(refund, { data, onError }), { call: REFUND, toolsContext });
  }
  expect(runs).toMatchObject([{ shop: "tea", user: { id: "kim" } }, { user: { id: "kim" } }]);
  expect(onError.mock.calls.map(([{ message }]) => message)).toEqual([expect.stringContaining("`user`")]);
});

test.each([
  ["call_tool", searchable, { name: "refund", args: { order_id: "A" } }, ({ args }) => args],
  ["refund", selectable, { order_id: "A", fields: ["refunded"] }, ({ fields: _, ...args }) => args],
])("through a wrapper, the card of %s shows what then runs", async (name, wrap, sent, argumentsIn) => {
  const { refund, runs } = desk({
    needsApproval: true,
    output: z.toJSONSchema(z.object({ refunded: z.int() })),
  });
  const tools = toAISDKTools(wrap(refund), LATER);
  const asked = await request(tools, { call: [name, JSON.stringify(sent)] });
  const { input } = toolPart(asked);
  await request(tools, { reply: approved(asked) });
  expect([runs, input.fields]).toEqual([[argumentsIn(input)], sent.fields]);
  expect(runs).toMatchObject([{ orderId: "A", cents: 500 }]);
});
