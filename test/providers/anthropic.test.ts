import { expect, test } from "@jest/globals";
import { Agent, document } from "toolcrib";
import { anthropic, toAnthropicTools } from "toolcrib/anthropic";
import { messages, object, recorder, startFake } from "./fakes/apis.js";

const integer = { type: "integer" };
const ODD = object({ año: integer, filter: object({ $top: integer, note: { type: "string" } }) }, ["año"]);
const { properties } = toAnthropicTools(recorder("t", ODD).tool)[0].input_schema;
const [year] = Object.keys(properties);
const [top] = Object.keys(properties.filter.properties);

async function run(script, { stream = false, settings = {} } = {}) {
  const { tool, received } = recorder("t", ODD);
  const fake = await startFake(messages, [...script, { text: "Done." }]);
  const agent = new Agent({ model: fake.model(settings), tools: tool, stream, onEvent() {} });
  const outcome = await agent.run("Go.").catch((error) => error);
  return { outcome, received, requests: fake.requests };
}

test.each([false, true])(
  "property names that it refuses are mapped there and back (streaming %s)",
  async (stream) => {
    const note = `"${top}": stays`;
    const args = { [year]: 2020, filter: { [top]: 5, note } };
    const { received, requests } = await run([{ calls: [{ name: 0, args }] }], { stream });
    expect(received).toEqual([{ año: 2020, filter: { $top: 5, note } }]);
    expect(requests[1].messages[1].content[1].input).toEqual(args);
    expect(properties[year].description).toBe('(real name: "año")');
  },
);

test.each([
  ["a property under both of its names", `{"${year}": 1, "año": 2}`],
  ["JSON that was cut off", `{"${year}": 1, "filter": {"no`],
  ["an integer that a double cannot hold", `{"${year}": 9007199254740993}`],
])("a streamed call with %s is refused as an error, and the history stays valid", async (_, args) => {
  const { outcome, received, requests } = await run([{ calls: [{ name: 0, args }] }], { stream: true });
  expect([outcome.text, received, requests[1].messages[2].content[0].is_error]).toEqual(["Done.", [], true]);
});

test("a paused turn is sent back as it came", async () => {
  const content = [
    { type: "redacted_thinking", data: "x" },
    { type: "server_tool_use", id: "s", name: "web_search", input: {} },
  ];
  const { outcome, requests } = await run([{ raw: { content, stop_reason: "pause_turn" } }]);
  expect([outcome.text, requests[1].messages.at(-1)]).toEqual(["Done.", { role: "assistant", content }]);
});

test.each([
  ["schema_enforcement_failed", "malformed"],
  ["model_context_window_exceeded", "cut-off"],
  ["a_reason_of_tomorrow", "cut-off"],
])("nothing runs after %s", async (stop_reason, kind) => {
  const raw = { content: [{ type: "tool_use", id: "a", name: "t", input: { [year]: 1 } }], stop_reason };
  const { tool, received } = recorder("t", ODD);
  const fake = await startFake(messages, [{ raw }]);
  const { stop } = await fake.model().generate({ messages: [{ role: "user", text: "Go." }], tools: [] });
  await messages.runCalls(tool, raw);
  expect([stop, received]).toEqual([kind, []]);
});

test("max_tokens leaves room beside a thinking budget, and a long turn streams as the SDK demands", async () => {
  const { outcome, requests } = await run([], {
    settings: { thinking: { type: "enabled", budget_tokens: 30_000 } },
  });
  expect([outcome.text, requests[0].max_tokens, requests[0].stream]).toEqual(["Done.", 38_192, true]);
});

test.each([
  ["a property under both of its names", { [year]: 1, año: 2 }],
  ["a number that overflowed", { [year]: 1, filter: { [top]: 1, note: "", far: Infinity } }],
  ["an integer that may have been rounded", { [year]: 2 ** 53 }],
])("a call that the SDK has parsed is refused for %s", async (_, input) => {
  const filter = object({ ...ODD.properties.filter.properties, far: { type: ["number", "null"] } });
  const { tool, received } = recorder("t", object({ año: integer, filter }, ["año"]));
  await messages.runCalls(tool, {
    content: [{ type: "tool_use", id: "a", name: "t", input }],
    stop_reason: "tool_use",
  });
  expect(received).toEqual([]);
});

test("a turn that may outlast the 300 s for which fetch waits is streamed", async () => {
  const { outcome, requests } = await run([], { settings: { thinking: { type: "adaptive" } } });
  expect([outcome.text, requests[0].stream]).toEqual(["Done.", true]);
});

test("a model that refuses a forced call is asked in words, which later requests keep", async () => {
  const tools = [recorder("t", ODD).tool, recorder("other", ODD).tool];
  const refusal = { status: 400, message: 'tool_choice: type "tool" is not supported for this model.' };
  const fake = await startFake(messages, [
    refusal,
    { calls: [{ name: "t", args: { [year]: 1 } }] },
    { text: "A" },
    { text: "B" },
  ]);
  const agent = new Agent({ model: fake.model({ tool_choice: { type: "tool", name: "t" } }), tools });
  expect([(await agent.run("Go.")).text, (await agent.run("Again.")).text]).toEqual(["A", "B"]);
  const sent = fake.requests.map(({ tool_choice, messages }) => [
    tool_choice.type,
    JSON.stringify(messages).split("you must call the tool t.").length - 1,
  ]);
  expect(sent).toEqual([
    ["tool", 0],
    ["auto", 1],
    ["auto", 1],
    ["auto", 2],
  ]);
});

test("old files make room in a request that would pass 32 MB, several at a time", async () => {
  const bodies = [];
  const create = async (body) => (
    bodies.push(body),
    { content: [{ type: "text", text: "Seen." }], stop_reason: "end_turn" }
  );
  const agent = new Agent({ model: anthropic({ messages: { create } }, "m") });
  const pdf = (length) => document(`JVBERi0x${"A".repeat(length)}`);
  for (let turn = 0; turn < 6; turn++) await agent.run(["Read.", pdf(6e6)]);
  const files = bodies.map((body) =>
    body.messages.flatMap(({ content }) => content).filter(({ type }) => type === "document"),
  );
  expect(files.map(({ length }) => length)).toEqual([1, 2, 3, 4, 2, 3]);
  expect(JSON.stringify(bodies[5].messages[0])).toContain("the request has no room for it");
  await expect(agent.run(["Read.", pdf(33e6)])).rejects.toThrow(/cannot be sent.*no room/);
});
