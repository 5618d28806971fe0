import { describe, expect, test } from "@jest/globals";
import { chat, messages, responses } from "./fakes/apis.js";
import { chunk } from "./fakes/chat.js";
import { EAST, NINETY, playHarbour, WEST } from "./fakes/harbour.js";

const BOTH = [`tide ${EAST}`, `tide ${WEST}`];
const PRUNED = [`prune ${NINETY}`];

/** Plays a stream and then an answer, and checks that the API would take the second request. */
async function run(name, api, events) {
  const done = api.events({ id: 9, text: "Done.", calls: [] }, {});
  const { ran, text, requests } = await playHarbour(name, [{ events }, { events: done }]);
  expect(text).toBe("Done.");
  api.check(requests[1]);
  return { ran, results: api.results(requests[1]), request: requests[1] };
}

describe("Chat Completions", () => {
  const d = (index, id, name, text) => ({ index, id, function: { name, arguments: text } });
  const _ = undefined;
  const stream = (deltas) =>
    run("chat", chat, [...deltas.map((each) => chunk({ tool_calls: [each] })), chunk({}, "tool_calls")]);

  test.each([
    ["a new id with each piece", [d(0, "a", "tide", '{"port":'), d(0, "b", "", '"East"}')], [BOTH[0]]],
    [
      "a new id and the name with each piece",
      [d(0, "a", "tide", '{"port":'), d(0, "b", "tide", '"East"}')],
      [BOTH[0]],
    ],
    [
      "a new index with each piece",
      [d(0, "a", "prune", ""), d(1, _, _, '{"days"'), d(2, _, _, ":90}")],
      PRUNED,
    ],
    [
      "the id at another index",
      [d(0, "a", "tide", ""), d(1, "b", "tide", ""), d(0, "b", _, WEST), d(1, "a", _, EAST)],
      BOTH,
    ],
    [
      "arguments one index behind",
      [d(1, "a", "tide", ""), d(0, _, _, EAST), d(2, "b", "tide", ""), d(1, _, _, WEST)],
      BOTH,
    ],
    [
      "one id for two calls",
      [d(0, "a", "tide", ""), d(0, _, _, EAST), d(0, "a", "tide", ""), d(0, _, _, WEST)],
      BOTH,
    ],
    [
      "one id for two calls that interleave",
      [d(0, "a", "tide", ""), d(1, "a", "tide", ""), d(0, "a", _, EAST), d(1, "a", _, WEST)],
      BOTH,
    ],
    [
      "two tools at one index without ids",
      [d(0, _, "ping", ""), d(0, _, "tide", EAST)],
      ["ping {}", BOTH[0]],
    ],
    ["a name in pieces", [d(0, "a", "ti", ""), d(0, _, "de", ""), d(0, _, _, EAST)], [BOTH[0]]],
    ["the name after the arguments", [d(0, "a", _, NINETY), d(0, _, "prune", "")], PRUNED],
    [
      "the whole call again",
      [d(0, "a", "prune", '{"days"'), d(0, _, _, ":90}"), d(1, "a", "prune", '{"days": 90}')],
      PRUNED,
    ],
    [
      "the whole arguments again",
      [d(0, "a", "prune", '{"days"'), d(0, _, _, ":90}"), d(0, _, _, NINETY)],
      PRUNED,
    ],
    ["the name again at the end", [d(0, "a", "prune", NINETY), d(0, "a", "prune", "")], PRUNED],
    ["the name and {} at the end", [d(0, "a", "prune", NINETY), d(0, "a", "prune", "{}")], PRUNED],
    [
      "all the text so far in each piece",
      [d(0, "a", "prune", '{"da'), d(0, _, _, '{"days":9'), d(0, _, _, NINETY)],
      PRUNED,
    ],
    ["{} before the whole arguments", [d(0, "a", "prune", "{}"), d(0, "a", "prune", NINETY)], PRUNED],
    [
      "{} in two pieces before the arguments",
      [d(0, "a", "prune", "{"), d(0, _, _, "}"), d(0, _, _, NINETY)],
      PRUNED,
    ],
    [
      "no index, after a call that has no parameters",
      [d(_, "a", "ping", ""), d(_, "b", "prune", ""), d(_, _, _, NINETY)],
      ["ping {}", ...PRUNED],
    ],
    ["{} after the arguments", [d(0, "a", "prune", NINETY), d(0, _, _, "{}")], PRUNED],
    ["{} as the arguments", [d(0, "a", "prune", "{}")], ['prune {"days":0}']],
    ["no arguments for a tool that has none", [d(0, "a", "ping", "")], ["ping {}"]],
    ["the same call under two ids", [d(0, "a", "tide", EAST), d(0, "b", "tide", EAST)], [BOTH[0], BOTH[0]]],
  ])("joins %s", async (_, deltas, expected) => {
    expect((await stream(deltas)).ran).toEqual(expected);
  });

  test.each([
    ["no arguments", [d(0, "a", "prune", "")], /no arguments arrived/],
    ["{} and then arguments that break off", [d(0, "a", "prune", "{}"), d(0, _, _, '{"days":9')], /./],
    ["two different objects", [d(0, "a", "prune", NINETY), d(0, _, _, '{"days":1}')], /./],
    [
      "arguments that fit either of two calls",
      [d(1, "a", "prune", ""), d(2, "b", "prune", ""), d(0, _, _, NINETY)],
      /mixed up/,
    ],
  ])("runs nothing on %s, and tells the model", async (_, deltas, told) => {
    const { ran, results } = await stream(deltas);
    expect([ran, results[0]]).toEqual([[], expect.stringMatching(told)]);
  });

  test("joins a turn that is spread over two choices", async () => {
    const second = {
      choices: [{ index: 1, delta: { tool_calls: [d(0, "a", "tide", EAST)] }, finish_reason: "tool_calls" }],
    };
    expect((await run("chat", chat, [chunk({ content: "Looking." }), second])).ran).toEqual([BOTH[0]]);
  });

  test("runs nothing when a later finish reason hides a cut", async () => {
    const events = [chunk({ tool_calls: [d(0, "a", "prune", "{}")] }, "length"), chunk({}, "tool_calls")];
    expect(await playHarbour("chat", [{ events }])).toMatchObject({ ran: [], error: "cut-off" });
  });

  test("runs a call in the older function_call form", async () => {
    const events = [
      chunk({ function_call: { name: "tide" } }),
      chunk({ function_call: { arguments: EAST } }, "function_call"),
    ];
    expect((await run("chat", chat, events)).ran).toEqual([BOTH[0]]);
  });

  test("merges the pieces of reasoning_details, and does not send back channel", async () => {
    const piece = (more) =>
      chunk({ channel: "analysis", reasoning_details: [{ type: "reasoning.text", index: 0, ...more }] });
    const encrypted = { type: "reasoning.encrypted", index: 0, data: "x" };
    const { request } = await run("chat", chat, [
      ...[{ text: "H" }, { text: "m." }, { signature: "s" }].map(piece),
      chunk({ reasoning_details: [encrypted], tool_calls: [d(0, "a", "tide", EAST)] }, "tool_calls"),
    ]);
    expect(request.messages[1]).not.toHaveProperty("channel");
    expect(request.messages[1].reasoning_details).toEqual([
      { type: "reasoning.text", index: 0, text: "Hm.", signature: "s" },
      encrypted,
    ]);
  });
});

describe("Responses", () => {
  const item = (id, name, text) => ({
    type: "function_call",
    id: `item_${id}`,
    call_id: id,
    name,
    arguments: text,
  });
  const added = (output_index, item) => ({ type: "response.output_item.added", output_index, item });
  const done = (output_index, item) => ({ type: "response.output_item.done", output_index, item });
  const delta = (output_index, item_id, delta) => ({
    type: "response.function_call_arguments.delta",
    output_index,
    item_id,
    delta,
  });
  const end = (...output) => ({ type: "response.completed", response: { status: "completed", output } });
  const [empty, whole] = [item("a", "prune", ""), item("a", "prune", NINETY)];
  const [east, west] = [item("a", "tide", EAST), item("b", "tide", WEST)];

  test.each([
    [
      "arguments only in deltas",
      [added(0, empty), delta(0, "item_a", NINETY), done(0, empty), end(empty)],
      PRUNED,
    ],
    [
      "{} in the final event",
      [added(0, empty), delta(0, "item_a", NINETY), end(item("a", "prune", "{}"))],
      PRUNED,
    ],
    ["arguments only in the added item", [added(0, whole), done(0, empty), end(empty)], PRUNED],
    ["arguments only in the final event", [added(0, empty), done(0, empty), end(whole)], PRUNED],
    ["arguments before their item", [delta(0, "item_a", NINETY), done(0, empty), end(empty)], PRUNED],
    [
      "arguments whose item is only in the final event",
      [delta(0, "item_a", EAST), delta(1, "item_b", WEST), end(item("a", "tide", ""), item("b", "tide", ""))],
      BOTH,
    ],
    ["a call that is never done", [added(0, empty), delta(0, "item_a", NINETY), end()], PRUNED],
    [
      "a new item id in each event",
      [added(0, empty), delta(0, "x", NINETY), done(0, { ...empty, id: "y" }), end({ ...empty, id: "z" })],
      PRUNED,
    ],
    ["new call ids in the final event", [done(0, whole), end(item("z", "prune", NINETY))], PRUNED],
    ["an item that is done twice", [done(0, whole), done(0, whole), end(whole)], PRUNED],
    ["the first of two calls missing at the end", [done(0, east), done(1, west), end(west)], BOTH],
    ["a call that only the final event has", [done(0, east), end(east, west)], BOTH],
    [
      "two calls at one index",
      [
        added(0, item("a", "tide", "")),
        added(0, item("b", "tide", "")),
        delta(0, "item_a", EAST),
        delta(0, "item_b", WEST),
        end(),
      ],
      BOTH,
    ],
    ["a call without arguments", [added(0, empty), done(0, empty), end(empty)], []],
    [
      "{} and then arguments that break off",
      [added(0, item("a", "prune", "{}")), delta(0, "item_a", '{"days":9'), end()],
      [],
    ],
  ])("copes with %s", async (_, events, expected) => {
    expect((await run("responses", responses, events)).ran).toEqual(expected);
  });

  test("keeps text that came only as deltas", async () => {
    const events = [{ type: "response.output_text.delta", delta: "At six." }, end()];
    expect((await playHarbour("responses", [{ events }])).text).toBe("At six.");
  });
});

describe("Anthropic", () => {
  const start = (index, id, name, input = {}) => ({
    type: "content_block_start",
    index,
    content_block: { type: "tool_use", id, name, input },
  });
  const json = (index, partial_json) => ({
    type: "content_block_delta",
    index,
    delta: { type: "input_json_delta", partial_json },
  });
  const stop = (index) => ({ type: "content_block_stop", index });
  const stream = (events) =>
    run("anthropic", messages, [
      ...events,
      { type: "message_delta", delta: { stop_reason: "tool_use" } },
      { type: "message_stop" },
    ]);

  test.each([
    [
      "two calls at one index",
      [start(0, "a", "tide"), json(0, EAST), stop(0), start(0, "b", "tide"), json(0, WEST), stop(0)],
      BOTH,
    ],
    [
      "deltas at the index of a closed call",
      [start(0, "a", "tide"), json(0, EAST), stop(0), start(1, "b", "tide"), json(0, WEST)],
      BOTH,
    ],
    ["deltas after the block's end", [start(0, "a", "prune"), stop(0), json(0, NINETY)], PRUNED],
    [
      "a start before each delta",
      [start(0, "a", "prune"), json(0, '{"days"'), start(0, "a", "prune"), json(0, ":90}")],
      PRUNED,
    ],
    [
      "the same call twice",
      [0, 1].flatMap((at) => [start(at, "a", "prune"), json(at, NINETY), stop(at)]),
      PRUNED,
    ],
    ["the input in the start", [start(0, "a", "prune", { days: 90 }), json(0, "{}"), stop(0)], PRUNED],
    ["{} before the arguments", [start(0, "a", "prune"), json(0, "{}"), json(0, NINETY)], PRUNED],
    [
      "an empty delta, which is how Anthropic sends no arguments",
      [start(0, "a", "prune"), json(0, ""), stop(0)],
      ['prune {"days":0}'],
    ],
    ["a call with no delta at all", [start(0, "a", "prune"), stop(0)], []],
    [
      "deltas that fit either of two calls",
      [start(0, "a", "prune"), start(1, "b", "prune"), json(2, NINETY)],
      [],
    ],
  ])("copes with %s", async (_, events, expected) => {
    expect((await stream(events)).ran).toEqual(expected);
  });

  test("ignores an event that the SDK throws on, once the message has stopped", async () => {
    const events = [...messages.events({ id: 1, text: "At six.", calls: [] }), { type: "error" }];
    expect((await playHarbour("anthropic", [{ events }])).text).toBe("At six.");
  });

  test("sends back a compaction block with its content", async () => {
    const fields = { content: "So far.", encrypted_content: "x" };
    const { request } = await stream([
      { type: "content_block_start", index: 0, content_block: { type: "compaction", content: null } },
      { type: "content_block_delta", index: 0, delta: { type: "compaction_delta", ...fields } },
      start(1, "a", "tide"),
      json(1, EAST),
    ]);
    expect(request.messages[1].content[0]).toEqual({ type: "compaction", ...fields });
  });
});
