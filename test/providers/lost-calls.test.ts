import { expect, test } from "@jest/globals";
import { chat, generateContent, messages, object, recorder, responses } from "./fakes/apis.js";
import { chunk } from "./fakes/chat.js";
import { EAST, playHarbour } from "./fakes/harbour.js";

const CALL = `{"name":"tide","arguments":${EAST}}`;
const says = (api, text) => ({ body: api.reply({ id: 1, text, calls: [] }) });
const callsTide = (api) => ({ body: api.reply({ id: 2, calls: [{ id: "a", name: "tide", text: EAST }] }) });
const completion = (message, more = {}) => ({
  body: { choices: [{ message, finish_reason: "stop", ...more }] },
});

async function expectRetry(first, name = "chat", api = chat) {
  const { ran, text, requests } = await playHarbour(name, [first, callsTide(api), says(api, "Done.")]);
  expect([ran, text]).toEqual([[`tide ${EAST}`], "Done."]);
  expect(JSON.stringify(requests[1])).toContain("no call arrived");
}

test.each([
  `Let me look.\n<tool_call>\n${CALL}\n</tool_call>`,
  `Let me look. <tool_call>${CALL}</tool_call>`,
  `<think>Hm.</think><tool_call>${CALL}`,
  "<tool_call>\n<function=tide>\n<parameter=port>\nEast\n</parameter>\n</function>\n</tool_call>",
  "<tool_call>tide\n<arg_key>port</arg_key><arg_value>East</arg_value></tool_call>",
  `<function=tide>${EAST}</function>`,
  `<function=tide{"port": "Ea`,
  '<function_calls>\n<invoke name="tide">\n<parameter name="port">East</parameter>\n</invoke>\n</function_calls>',
  `[TOOL_CALLS]tide[ARGS]${EAST}`,
  `[TOOL_REQUEST]${CALL}[END_TOOL_REQUEST]`,
  `<|python_tag|>{"name":"tide","parameters":${EAST}}`,
  `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>tide<｜tool▁sep｜>${EAST}<｜tool▁call▁end｜>`,
  `<|tool_calls_section_begin|><|tool_call_begin|>functions.tide:0<|tool_call_argument_begin|>${EAST}`,
  `<|channel|>commentary to=functions.tide <|constrain|>json<|message|>${EAST}`,
  CALL,
  `[${CALL}]`,
  `{"type":"function","function":${CALL}}`,
  `I will check.\n\n${CALL}`,
  `\`\`\`json\n${CALL}\n\`\`\``,
  '[tide(port="East")]',
  '```tool_code\nprint(default_api.tide(port="East"))\n```',
])("asks again for a call that was left in the text as %j", (text) => expectRetry(says(chat, text)));

test.each([
  `Qwen writes this:\n\`\`\`\n<tool_call>${CALL}</tool_call>\n\`\`\`\nThe server parses it.`,
  `It wrote <tool_call>${CALL}</tool_call> and stopped.`,
  "<tool_call> is the tag that Qwen uses.",
  `The call was ${CALL} yesterday.`,
  '{"name":"Ada","arguments":["a"]}',
  '{"name":"tide","height":3}',
  '{"name":"tide","description":"High tide.","parameters":{}}',
  "tide (the tool) says six.",
  "Close it with </think> when you are done.",
])("takes %j as the answer", async (text) => {
  expect(await playHarbour("chat", [says(chat, text)])).toMatchObject({ ran: [], text });
});

test("takes a call in the text as the answer if no tool was offered, or the typed answer has that shape", async () => {
  const output = object({ name: { type: "string" }, arguments: { type: "object" } });
  expect((await playHarbour("chat", [says(chat, CALL)], { tools: [] })).text).toBe(CALL);
  expect((await playHarbour("chat", [says(chat, CALL)], { output })).output).toEqual(JSON.parse(CALL));
});

test.each([
  [
    "a call in the reasoning",
    completion({ content: "", reasoning_content: `Hm.\n<tool_call>${CALL}</tool_call>` }),
  ],
  [
    "a malformed call behind OpenRouter",
    completion({ content: "" }, { native_finish_reason: "MALFORMED_FUNCTION_CALL" }),
  ],
  [
    "Groq's error behind OpenRouter",
    { status: 400, body: { error: { metadata: { raw: '{"code":"tool_use_failed"}' } } } },
  ],
])("asks again after %s", (_, reply) => expectRetry(reply));

test("asks again after Groq's error in a stream", async () => {
  const failed = [chunk({ role: "assistant" }), { error: { message: "Bad call.", code: "tool_use_failed" } }];
  const { text, requests } = await playHarbour("chat", [
    { events: failed },
    { events: [chunk({ content: "No." }, "stop")] },
  ]);
  expect([text, requests[1].messages.at(-1).content]).toEqual(["No.", expect.stringContaining("Bad call.")]);
});

test("asks again on the other APIs too", async () => {
  await expectRetry(
    { body: { content: [{ type: "text", text: "On it." }], stop_reason: "tool_use" } },
    "anthropic",
    messages,
  );
  await expectRetry(says(messages, `<tool_call>${CALL}</tool_call>`), "anthropic", messages);
  await expectRetry(says(responses, `<tool_call>${CALL}</tool_call>`), "responses", responses);
});

test("fails as malformed when the call is lost again and again", async () => {
  expect(await playHarbour("chat", [says(chat, CALL)])).toMatchObject({ ran: [], error: "malformed" });
});

test("runs nothing when only native_finish_reason tells of a cut", async () => {
  const { body } = callsTide(chat);
  body.choices[0].native_finish_reason = "max_output_tokens";
  expect(await playHarbour("chat", [{ body }])).toMatchObject({ ran: [], error: "cut-off" });
});

test.each([
  [{ type: "mcp_approval_request", id: "m", name: "pay", server_label: "bank", arguments: "{}" }],
  [{ type: "custom_tool_call", call_id: "c", name: "sql", input: "" }],
])("fails on a request that an agent cannot answer: %j", async (item) => {
  expect((await playHarbour("responses", [{ body: { output: [item] } }])).error).toBe("model");
});

test.each([chat, responses, messages, generateContent])(
  "$name: your own loop hears of a lost call",
  async (api) => {
    const { tool, received } = recorder("tide");
    const { body } = says(api, CALL);
    await expect(api.runCalls(tool, body)).rejects.toMatchObject({ kind: "malformed" });
    const added = await api.runCalls(tool, body, { onLostCall: "retry" });
    expect([received, added.length, added[1].role]).toEqual([[], 2, "user"]);
  },
);

test("your own loop runs a repeated call once, and none that has no arguments", async () => {
  const { tool, received } = recorder("tide", object({ port: { type: "string", default: "Home" } }, []));
  const calls = [EAST, EAST, ""].map((text) => ({ id: text ? "a" : "b", name: "tide", text }));
  const added = await chat.runCalls(tool, chat.reply({ calls }));
  expect([received, added.length, added[2].content]).toEqual([
    [{ port: "East" }],
    3,
    expect.stringContaining("no arguments"),
  ]);
});
