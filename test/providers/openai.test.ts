import { describe, expect, test } from "@jest/globals";
import { Agent } from "toolcrib";
import { runResponsesToolCalls } from "toolcrib/openai";
import { chat, object, recorder, responses, startFake } from "./fakes/apis.js";
import { chunk } from "./fakes/chat.js";

const OSLO = '{"city":"Oslo"}';
const ROME = '{"city":"Rome"}';
const call = (text, more = {}) => ({ function: { name: "t", arguments: text }, ...more });
const completion = (message, finish_reason = "stop") => ({ choices: [{ message, finish_reason }] });

async function run(
  api,
  turn,
  { stream = false, settings = {}, parameters = undefined, name = undefined } = {},
) {
  const { tool, received } = recorder("t", parameters);
  const fake = await startFake(api, [turn, { text: "Done." }]);
  const agent = new Agent({
    model: fake.model(settings, name),
    tools: tool,
    repair: false,
    stream,
    onEvent() {},
  });
  const outcome = await agent.run("Go.").catch((error) => error);
  return { outcome, received, requests: fake.requests };
}

describe.each([chat, responses])("$name", (api) => {
  const parameters = object({ city: { type: "string", minLength: 2 }, days: { type: "integer" } }, ["city"]);
  const turn = { calls: [{ name: 0, args: { city: "Oslo", days: null } }] };

  test("in strict mode, null for an optional parameter reaches the tool as absent, with repair off", async () => {
    const { received, requests } = await run(api, turn, { parameters, settings: { strict: true } });
    expect(received).toEqual([{ city: "Oslo" }]);
    expect(JSON.stringify(requests[0].tools)).toMatch(/"minLength":2.*"strict":true/);
    expect((await run(api, turn, { parameters })).received).toEqual([]);
  });

  test("a fine-tuned model gets bounds in the description", async () => {
    const { requests } = await run(api, turn, { parameters, settings: { strict: true }, name: "ft:base:me" });
    expect(JSON.stringify(requests[0].tools)).toContain('"description":"(minLength: 2)"');
  });

  test("argument text goes back as it came, unless a server would refuse it", async () => {
    const calls = [
      { name: 0, args: '{ "city" : "Oslo" }' },
      { name: 0, args: '{"city": "Ro' },
      { name: "multi.use", args: "" },
    ];
    const { outcome, received, requests } = await run(api, { calls });
    const echoed =
      requests[1].messages?.[1].tool_calls.map((each) => each.function) ?? requests[1].input.slice(2, 5);
    expect([outcome.text, received]).toEqual(["Done.", [{ city: "Oslo" }]]);
    expect(echoed.map((each) => each.arguments)).toEqual([
      calls[0].args,
      JSON.stringify({ INVALID_JSON: calls[1].args }),
      "{}",
    ]);
  });
});

describe("a local server", () => {
  const both = [{ city: "Oslo" }, { city: "Rome" }];

  test.each([
    ["no ids", [call(OSLO), call(ROME)]],
    ["one id for both calls", [call(OSLO, { id: "0" }), call(ROME, { id: "0" })]],
    ["arguments as objects", both.map((args) => call(args))],
  ])("may send %s, no usage, and the finish reason stop", async (_, tool_calls) => {
    const { outcome, received, requests } = await run(chat, {
      raw: completion({ content: "", reasoning: "Hm.", tool_calls }),
    });
    expect([outcome.text, outcome.usage.inputTokens, received]).toEqual(["Done.", 10, both]);
    expect(requests[1].messages[1]).toMatchObject({ role: "assistant", reasoning: "Hm." });
  });

  test.each([
    ["no index and no id", [call(OSLO), call(ROME)]],
    ["the index 0 for both calls", [call(OSLO, { index: 0, id: "a" }), call(ROME, { index: 0, id: "b" })]],
    [
      "the name with every piece",
      [
        call('{"city":', { index: 0, id: "a" }),
        call('"Oslo"}', { index: 0, id: "a" }),
        call(ROME, { index: 1 }),
      ],
    ],
    [
      "calls that interleave",
      [
        call('{"city":', { index: 0 }),
        call(ROME, { index: 1 }),
        { index: 0, function: { arguments: '"Oslo"}' } },
      ],
    ],
  ])("may stream %s", async (_, deltas) => {
    const thinking = [chunk({ reasoning_content: "H" }), chunk({ reasoning_content: "m." })];
    const raw = [...thinking, ...deltas.map((delta) => chunk({ tool_calls: [delta] })), chunk({}, "stop")];
    const { outcome, received, requests } = await run(chat, { raw }, { stream: true });
    expect([outcome.text, received]).toEqual(["Done.", both]);
    expect(requests[1].messages[1].reasoning_content).toBe("Hm.");
  });

  test("runs nothing when it gives up on a turn", async () => {
    const { outcome, received } = await run(chat, { raw: completion({ tool_calls: [call(OSLO)] }, "abort") });
    expect([outcome.kind, received]).toEqual(["cut-off", []]);
  });
});

test("a refusal in a chat message stops its calls", async () => {
  const { outcome, received } = await run(chat, {
    raw: completion({ refusal: "I won't.", tool_calls: [call(OSLO)] }),
  });
  expect([outcome.kind, outcome.message, received]).toEqual([
    "refused",
    expect.stringContaining("I won't."),
    [],
  ]);
});

test("a custom tool's text never reaches a function of the same name", async () => {
  const { tool, received } = recorder("t");
  const tool_calls = [{ id: "a", type: "custom", custom: { name: "t", input: OSLO } }];
  const [turn, answer] = await chat.runCalls(tool, completion({ tool_calls }));
  expect([turn.tool_calls, answer.tool_call_id, received]).toEqual([tool_calls, "a", []]);
});

describe("OpenAI Responses", () => {
  const item = { type: "function_call", call_id: "c", name: "t", arguments: OSLO };
  const message = (phase, part) => ({ type: "message", role: "assistant", phase, content: [part] });
  const says = (phase, text) => message(phase, { type: "output_text", text });

  test.each([
    ["refused", { status: "completed", output: [message(null, { type: "refusal", refusal: "No." }), item] }],
    ["cut-off", { status: "completed", output: [{ ...item, status: "incomplete" }] }],
    ["cut-off", { status: "cancelled", output: [item] }],
    ["model", { status: "failed", error: { message: "Overloaded." }, output: [item] }],
  ])("ends a run as %s on %j", async (kind, raw) => {
    const { outcome, received } = await run(responses, { raw });
    expect([outcome.kind, received]).toEqual([kind, []]);
  });

  test("fails on an error event in a stream", async () => {
    const { outcome } = await run(
      responses,
      { raw: [{ type: "error", message: "Overloaded." }] },
      { stream: true },
    );
    expect(outcome.cause.message).toContain("Overloaded.");
  });

  test("leaves commentary out of the answer", async () => {
    const raw = {
      status: "completed",
      output: [says("commentary", "Thinking. "), says("final_answer", "42")],
    };
    expect((await run(responses, { raw })).outcome.text).toBe("42");
  });

  test("does not send back what the SDK's helpers parsed", async () => {
    const [echo] = await runResponsesToolCalls(recorder("t").tool, {
      output: [{ ...item, parsed_arguments: {} }],
    });
    expect(echo).toEqual(item);
  });

  test("sends hosted tools after the agent's", async () => {
    const { requests } = await run(
      responses,
      { text: "Hi." },
      { settings: { tools: [{ type: "web_search" }] } },
    );
    expect(requests[0].tools.map(({ type }) => type)).toEqual(["function", "web_search"]);
  });
});
