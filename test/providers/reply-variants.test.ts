// Model-labelled variants of the faults that real servers have been reported to have, on each API.
import { describe, expect, test } from "@jest/globals";
import { object } from "../arguments/attempt.js";
import { play } from "./fakes/play.js";
import { plainReply, rawChat as c, rawMessages as m, rawResponses as r } from "./fakes/raw-replies.js";

const tools = [
  { name: "tide", description: "Get the next high tide.", parameters: object({ port: { type: "string" } }) },
  {
    name: "prune",
    description: "Delete drafts.",
    parameters: object({ days: { type: "integer", default: 0 } }, []),
  },
  { name: "ping", description: "Check the line.", parameters: object({}) },
];
const [E, W, D] = ['{"port":"East"}', '{"port":"West"}', '{"days":90}'];
const east = { name: "tide", args: { port: "East" } };
const west = { name: "tide", args: { port: "West" } };
const prune = { name: "prune", args: { days: 90 } };
const pruneAll = { name: "prune", args: { days: 0 } };
const ping = { name: "ping", args: {} };
const chat = (...pieces) =>
  c.events(...pieces.map((p) => (Array.isArray(p) ? c.piece(...p) : p)), c.finish("tool_calls"));
const message = (fields, reason = "tool_calls") => c.body(c.choice(fields, reason));
const _ = undefined;

/** Plays a reply. If no tool ran on it, the model then makes the calls that it meant. */
function playFirst(api, reply, meant, stream = Boolean(reply.events)) {
  const again = { ...plainReply(api, stream, meant), when: "unanswered" };
  return play({ api, stream, tools, replies: [reply, again, plainReply(api, stream, "All done.")] });
}

// prettier-ignore
const RUN = [
  ["chat", "a string holds braces and an escape is split", chat([0, _, "tide", '{"port":"}\\'], [0, _, "tide", '"{'], [0, _, "tide", '"}'], [0, _, "tide", E]), [{ name: "tide", args: { port: '}"{' } }, east]],
  ["chat", "cumulative pieces follow a placeholder, and then a call", chat([0, _, "tide", "{}"], [0, _, _, '{"po'], [0, _, _, E], [0, _, "tide", W]), [east, west]],
  ["chat", "the whole call is sent again without its id", chat([0, "a", "tide", '{"port":'], [0, _, _, '"East"}'], [0, _, "tide", E]), [east]],
  ["chat", "only the first of two calls has an id", chat([0, "a", "tide", E], [0, _, "tide", W]), [east, west]],
  ["chat", "a placeholder is followed by the name without the id", chat([0, "a", "prune", "{}"], [0, _, "prune", D]), [prune]],
  ["chat", "a call is listed without arguments and then with {}", message({ tool_calls: [c.call("a", "prune", ""), c.call("a", "prune", "{}")] }), [pruneAll]],
  ["chat", "id and name are repeated on every piece", chat([0, "a", "tide", '{"port":'], [0, "a", "tide", '"East"}']), [east]],
  ["chat", "every piece has a new id", chat([0, "a", "prune", ""], [0, "b", _, '{"days":'], [0, "c", _, "90}"]), [prune]],
  ["chat", "every piece has a new id and the name", chat([0, "a", "prune", ""], [0, "b", "prune", '{"days":'], [0, "c", "prune", "90}"]), [prune]],
  ["chat", "later pieces have empty ids and names", chat([0, "a", "prune", ""], [0, "", "", '{"days":'], [0, null, null, "90}"]), [prune]],
  ["chat", "the index grows with every piece", chat([0, "a", "prune", ""], [1, _, _, '{"days":'], [2, _, _, "90}"]), [prune]],
  ["chat", "the index grows and the id stays", chat([0, "a", "prune", ""], [1, "a", _, '{"days":'], [2, "a", _, "90}"]), [prune]],
  ["chat", "two calls interleave at one index, by id", chat([0, "a", "tide", ""], [0, "b", "prune", ""], [0, "a", _, E], [0, "b", _, D]), [east, prune]],
  ["chat", "two calls interleave with one id, by index", chat([0, "a", "tide", ""], [1, "a", "tide", ""], [0, "a", _, E], [1, "a", _, W]), [east, west]],
  ["chat", "two whole calls share id and index", chat([0, "a", "tide", E], [0, "a", "tide", W]), [east, west]],
  ["chat", "two tools share id and index", chat([0, "a", "tide", E], [0, "a", "prune", D]), [east, prune]],
  ["chat", "two calls have neither id nor index", chat([_, _, "tide", E], [_, _, "tide", W]), [east, west]],
  ["chat", "each head is at the next index and its arguments at 0", chat([1, "a", "tide", ""], [0, _, _, E], [2, "b", "prune", ""], [0, _, _, D]), [east, prune]],
  ["chat", "the second head is at 0 and its arguments at 1", chat([0, "a", "tide", E], [0, "b", "prune", ""], [1, _, _, D]), [east, prune]],
  ["chat", "the second head is at 1 and its arguments at 0", chat([0, "a", "tide", ""], [0, _, _, E], [1, "b", "prune", ""], [0, _, _, D]), [east, prune]],
  ["chat", "the arguments come before the name", chat([0, _, _, D], [0, "a", "prune", ""]), [prune]],
  ["chat", "the name comes in pieces", chat([0, "a", "pru", ""], [0, _, "ne", ""], [0, _, _, D]), [prune]],
  ["chat", "the id comes after the name", chat([0, _, "prune", ""], [0, "a", _, D]), [prune]],
  ["chat", "the whole call is sent again at the end", chat([0, "a", "tide", '{"port":'], [0, _, _, '"East"}'], [0, "a", "tide", E]), [east]],
  ["chat", "the whole call is sent again at the next index", chat([0, "a", "tide", E], [1, "a", "tide", '{"port": "East"}']), [east]],
  ["chat", "the arguments are sent again at the end", chat([0, "a", "tide", '{"port":'], [0, _, _, '"East"}'], [0, _, _, E]), [east]],
  ["chat", "each piece holds all the arguments so far", chat([0, "a", "tide", '{"po'], [0, _, _, '{"port":"E'], [0, _, _, E]), [east]],
  ["chat", "a placeholder follows the arguments", chat([0, "a", "prune", D], [0, _, _, "{}"]), [prune]],
  ["chat", "a placeholder with the name follows the arguments", chat([0, "a", "prune", D], [0, "a", "prune", "{}"]), [prune]],
  ["chat", "the head follows the arguments again", chat([0, "a", "prune", D], [0, "a", "prune", ""]), [prune]],
  ["chat", "a placeholder comes before the whole call", chat([0, "a", "prune", "{}"], [0, "a", "prune", D]), [prune]],
  ["chat", "a placeholder without an id comes before the whole call", chat([0, _, "prune", "{}"], [0, _, "prune", D]), [prune]],
  ["chat", "a placeholder's arguments come at another index", chat([1, "a", "prune", "{}"], [0, _, _, D]), [prune]],
  ["chat", "a placeholder's call is sent at the next index", chat([0, "a", "prune", "{}"], [1, "a", "prune", D]), [prune]],
  ["chat", "a placeholder is an object", chat([0, "a", "prune", {}], [0, _, _, D]), [prune]],
  ["chat", "an empty object is meant", chat([0, "a", "prune", "{}"]), [pruneAll]],
  ["chat", "a tool without parameters has no arguments", chat([0, "a", "ping", ""], [0, "b", "tide", E]), [ping, east]],
  ["chat", "the same call is made twice without ids", chat([0, _, "tide", E], [1, _, "tide", E]), [east, east]],
  ["chat", "a streamed call is in a second choice", c.events({ delta: { content: "Wait." } }, { index: 1, ...c.piece(0, "a", "tide", E) }, c.finish("tool_calls")), [east]],
  ["chat", "a call comes after the finish reason", c.events(c.finish("stop"), c.piece(0, "a", "tide", E)), [east]],
  ["chat", "a chunk holds a message and no delta", c.events({ message: { tool_calls: [c.call("a", "tide", E)] }, finish_reason: "tool_calls" }), [east]],
  ["chat", "each of two calls has a choice", c.body(c.choice({ tool_calls: [c.call("a", "tide", E)] }, "tool_calls"), c.choice({ tool_calls: [c.call("b", "tide", W)] }, "tool_calls", 1)), [east, west]],
  ["chat", "calls end with the reason stop", message({ tool_calls: [c.call("a", "tide", E)] }, "stop"), [east]],
  ["chat", "a repeat differs in spaces", message({ tool_calls: [c.call("a", "tide", E), c.call("b", "ping", "{}"), c.call("a", "tide", '{ "port": "East" }')] }), [east, ping]],
  ["chat", "a call is listed empty and then whole", message({ tool_calls: [c.call("a", "prune", "{}"), c.call("a", "prune", D)] }), [prune]],
  ["chat", "the arguments are an object", message({ tool_calls: [c.call("a", "prune", { days: 90 })] }), [prune]],
  ["chat", "the call is a function_call", message({ function_call: { name: "tide", arguments: E } }, "function_call"), [east]],
  ["chat", "a call is also in the text", message({ content: `<tool_call>{"name":"tide","arguments":${E}}</tool_call>`, tool_calls: [c.call("a", "tide", E)] }), [east]],
  ["responses", "the arguments are only in deltas", r.events([r.added(0, r.call("a", "prune", "")), r.delta(0, "fc_a", D), r.whole(0, "fc_a", ""), r.done(0, r.call("a", "prune", ""))], [r.call("a", "prune", "")]), [prune]],
  ["responses", "the final items hold placeholders", r.events([r.added(0, r.call("a", "prune", "{}")), r.delta(0, "fc_a", D), r.done(0, r.call("a", "prune", "{}"))], [r.call("a", "prune", "{}")]), [prune]],
  ["responses", "the arguments are only in the added item", r.events([r.added(0, r.call("a", "prune", D)), r.done(0, r.call("a", "prune", ""))], []), [prune]],
  ["responses", "the arguments are only in the final response", r.events([r.added(0, r.call("a", "prune", "")), r.done(0, r.call("a", "prune", ""))], [r.call("a", "prune", D)]), [prune]],
  ["responses", "two calls share an index", r.events([r.added(0, r.call("a", "tide", "")), r.added(0, r.call("b", "tide", "")), r.delta(0, "fc_a", E), r.delta(0, "fc_b", W)], []), [east, west]],
  ["responses", "two calls share an item id", r.events([r.added(0, r.call("a", "tide", "", { id: "x" })), r.added(1, r.call("b", "tide", "", { id: "x" })), r.delta(0, "x", E), r.delta(1, "x", W)], []), [east, west]],
  ["responses", "deltas name the call id", r.events([r.added(0, r.call("a", "prune", "")), r.delta(3, "a", D)], []), [prune]],
  ["responses", "the item id changes with each event", r.events([r.added(0, r.call("a", "prune", "", { id: "x" })), r.delta(0, "y", D), r.done(0, r.call("a", "prune", D, { id: "z" }))], [r.call("a", "prune", D)]), [prune]],
  ["responses", "the final response has new ids", r.events([r.done(0, r.call("a", "tide", E))], [r.call("b", "tide", E)]), [east]],
  ["responses", "the final response has new ids and places", r.events([r.done(0, r.text("Wait.")), r.done(1, r.call("a", "tide", E))], [r.call("b", "tide", E)]), [east]],
  ["responses", "the final response lists only the second call", r.events([r.done(0, r.call("a", "tide", E)), r.done(1, r.call("b", "tide", W))], [r.call("b", "tide", W)]), [east, west]],
  ["responses", "the final response lists one more call", r.events([r.done(0, r.call("a", "tide", E))], [r.call("a", "tide", E), r.call("b", "tide", E)]), [east, east]],
  ["responses", "the final response has no output", r.events([r.done(0, r.call("a", "tide", E))], null), [east]],
  ["responses", "an item is done twice", r.events([r.done(0, r.call("a", "tide", E)), r.done(1, r.call("a", "tide", E))], [r.call("a", "tide", E)]), [east]],
  ["responses", "two streamed calls share their ids", r.events([r.done(0, r.call("a", "tide", E)), r.done(1, r.call("a", "tide", W))], [r.call("a", "tide", E), r.call("a", "tide", W)]), [east, west]],
  ["responses", "a call is listed twice", r.body([r.call("a", "tide", E), r.call("a", "tide", E, { id: "x" })]), [east]],
  ["anthropic", "the input is in the block's start", m.events([m.start(0, m.call("a", "prune", { days: 90 })), m.delta(0, ""), m.stop(0)]), [prune]],
  ["anthropic", "the input is in the start and the deltas", m.events([m.start(0, m.call("a", "prune", { days: 90 })), m.delta(0, D), m.stop(0)]), [prune]],
  ["anthropic", "deltas name the text block", m.events([m.start(0, m.text("Wait.")), m.stop(0), m.start(1, m.call("a", "prune", {})), m.delta(0, D), m.stop(1)]), [prune]],
  ["anthropic", "deltas name the call before", m.events([m.start(0, m.call("a", "tide", {})), m.delta(0, E), m.stop(0), m.start(1, m.call("b", "prune", {})), m.delta(0, D), m.stop(1)]), [east, prune]],
  ["anthropic", "deltas follow the block's stop", m.events([m.start(0, m.call("a", "prune", {})), m.stop(0), m.delta(0, D)]), [prune]],
  ["anthropic", "two calls share an index", m.events([m.start(0, m.call("a", "tide", {})), m.delta(0, E), m.stop(0), m.start(0, m.call("b", "tide", {})), m.delta(0, W), m.stop(0)]), [east, west]],
  ["anthropic", "a block starts again in its arguments", m.events([m.start(0, m.call("a", "prune", {})), m.delta(0, '{"days":'), m.start(0, m.call("a", "prune", {})), m.delta(0, "90}"), m.stop(0)]), [prune]],
  ["anthropic", "a block is announced twice", m.events([m.start(0, m.call("a", "prune", {})), m.stop(0), m.start(1, m.call("a", "prune", {})), m.delta(1, D), m.stop(1)]), [prune]],
  ["anthropic", "a block is streamed twice", m.events([0, 1].flatMap((i) => [m.start(i, m.call("a", "tide", {})), m.delta(i, E), m.stop(i)])), [east]],
  ["anthropic", "the first delta is a placeholder", m.events([m.start(0, m.call("a", "prune", {})), m.delta(0, "{}"), m.delta(0, D), m.stop(0)]), [prune]],
  ["anthropic", "a call is listed twice", m.body([m.call("a", "tide", east.args), m.call("a", "tide", east.args)], "end_turn"), [east]],
  ["anthropic", "the input is text", m.body([m.call("a", "prune", D)], "tool_use"), [prune]],
];

test.each(RUN)("%s: what was meant runs at once when %s", async (api, _about, reply, calls) => {
  const { outcome, requests } = await playFirst(api, reply, calls);
  expect({ ...outcome, requests: requests.length }).toEqual({ calls, text: "All done.", requests: 2 });
});

const failed = {
  message: "Failed to call a function.",
  type: "invalid_request_error",
  code: "tool_use_failed",
};
// prettier-ignore
const RETRY = [
  ["chat", "the arguments are None", message({ tool_calls: [c.call("a", "prune", "None")] })],
  ["chat", "the arguments are an empty list", message({ tool_calls: [c.call("a", "prune", "[]")] })],
  ["chat", "a placeholder's arguments are in another choice", c.events(c.piece(0, "a", "prune", "{}"), { index: 1, ...c.piece(0, _, _, D) }, c.finish("tool_calls"))],
  ["responses", "a call is only announced, with a placeholder", r.events([r.added(0, r.call("a", "prune", "{}"))], [])],
  ["responses", "a placeholder's arguments come later under another id", r.events([r.done(0, r.call("a", "prune", "{}")), r.delta(1, "x", D)], [r.call("a", "prune", "{}")])],
  ["anthropic", "deltas come before the start, and an empty one after", m.events([m.delta(0, D), m.start(0, m.call("a", "prune", {})), m.delta(0, ""), m.stop(0)])],
  ["anthropic", "deltas come before the block's start", m.events([m.delta(0, D), m.start(0, m.call("a", "prune", {})), m.stop(0)])],
  ["chat", "a placeholder is null", chat([0, "a", "prune", "null"], [0, _, _, D])],
  ["chat", "a streamed call has no arguments", chat([0, "a", "prune", ""])],
  ["chat", "the arguments are white space", message({ tool_calls: [c.call("a", "prune", " \n")] })],
  ["chat", "the arguments are null", message({ tool_calls: [c.call("a", "prune", null)] })],
  ["chat", "the arguments are the word null", message({ tool_calls: [c.call("a", "prune", "null")] })],
  ["chat", "a placeholder is followed by half the arguments", chat([0, "a", "prune", "{}"], [0, _, _, '{"days":9'])],
  ["chat", "arguments belong to no call", chat([0, _, _, D])],
  ["chat", "arguments may belong to either of two calls", chat([0, "a", "prune", ""], [1, "b", "prune", ""], [5, _, _, D])],
  ["chat", "arguments may belong to either of two placeholders", chat([0, "a", "prune", "{}"], [1, "b", "prune", "{}"], [5, _, _, D])],
  ["chat", "a stream announces calls and has none", chat({ delta: { content: "On it." } })],
  ["chat", "function_call is announced and missing", message({ content: "On it." }, "function_call")],
  ["chat", "the call is left in the reasoning", message({ content: "", reasoning_content: `I should prune.\n<tool_call>{"name":"prune","arguments":${D}}</tool_call>` }, "stop")],
  ["chat", "the call is left in a think block", message({ content: `<think>I should prune.\n<tool_call>{"name":"prune","arguments":${D}}</tool_call></think>` }, "stop")],
  ["chat", "the native reason is a malformed call", c.body({ ...c.choice({ content: "" }, "stop"), native_finish_reason: "MALFORMED_FUNCTION_CALL" })],
  ["chat", "tool_use_failed comes in the stream", c.events({ delta: { role: "assistant" } }, { error: failed })],
  ["chat", "a gateway wraps tool_use_failed", { status: 400, body: { error: { message: "Provider returned error", code: 400, metadata: { raw: JSON.stringify({ error: failed }) } } } }],
  ["chat", "a gateway quotes tool_use_failed", { status: 400, body: { error: { message: `GroqException - ${JSON.stringify({ error: failed })}`, code: "400" } } }],
  ["chat", "Ollama cannot parse the call", { status: 500, body: { error: { message: `error parsing tool call: raw='{"days":', err=unexpected end of JSON input`, type: "api_error" } } }],
  ["responses", "the answer is tool_use_failed", { status: 400, body: { error: failed } }],
  ["responses", "the response failed with tool_use_failed", { events: [{ type: "response.failed", response: { status: "failed", output: [], error: failed } }] }],
  ["responses", "an error event is tool_use_failed", { events: [{ ...failed, type: "error" }] }],
  ["responses", "a call has no arguments", r.body([r.call("a", "prune", "")])],
  ["responses", "a call is only announced", r.events([r.added(0, r.call("a", "prune", ""))], [])],
  ["responses", "arguments belong to no call", r.events([r.delta(0, "fc_a", D), r.whole(0, "fc_a", D)], [r.text("On it.")])],
  ["anthropic", "tool_use is announced and missing", m.body([m.text("On it.")], "tool_use")],
  ["anthropic", "a stream announces calls and has none", m.events([m.start(0, m.text("On it.")), m.stop(0)])],
  ["anthropic", "a call has no input", m.body([m.call("a", "prune", _)], "tool_use")],
  ["anthropic", "a streamed call has no deltas", m.events([m.start(0, m.call("a", "prune", {})), m.stop(0)])],
  ["anthropic", "arguments belong to no call", m.events([m.start(0, m.text("On it.")), m.delta(0, D), m.stop(0)], "end_turn")],
];

test.each(RETRY)("%s: the model tries again when %s", async (api, _about, reply) => {
  expect((await playFirst(api, reply, [prune])).outcome).toEqual({ calls: [prune], text: "All done." });
});

// prettier-ignore
const BROKEN_OFF = [
  ["chat", "abort", message({ tool_calls: [c.call("a", "prune", "{}")] }, "abort")],
  ["chat", "error", c.events(c.piece(0, "a", "prune", "{}"), c.finish("error"))],
  ["chat", "model_length", message({ content: "High ti" }, "model_length")],
  ["chat", "insufficient_system_resource", message({ content: "High ti" }, "insufficient_system_resource")],
  ["chat", "a native max_tokens", c.events(c.piece(0, "a", "prune", "{}"), c.finish("tool_calls", { native_finish_reason: "max_output_tokens" }))],
  ["chat", "length and then stop", c.events(c.piece(0, "a", "prune", "{}"), c.finish("length"), c.finish("stop"))],
  ["chat", "no reason", c.events(c.piece(0, "a", "prune", "{}"))],
  ["responses", "cancelled", r.body([r.call("a", "prune", "{}")], { status: "cancelled" })],
  ["responses", "an incomplete call", r.body([r.call("a", "prune", "{}", { status: "incomplete" })])],
  ["anthropic", "abort", m.events([m.start(0, m.call("a", "prune", {})), m.delta(0, "{}")], "abort")],
];

test.each(BROKEN_OFF)(
  "%s: a turn that ends with %s runs nothing and is no answer",
  async (api, _about, reply) => {
    const { outcome } = await play({ api, stream: Boolean(reply.events), tools, replies: [reply] });
    expect(outcome).toEqual({ calls: [], error: expect.any(String) });
  },
);

test.each(["eos", "eos_token", "end_turn", "STOP", "stop_sequence", "COMPLETE", "finished"])(
  "the reason %s ends an answer",
  async (reason) => {
    const replies = [c.events({ delta: { content: "At six." } }, c.finish(reason))];
    expect((await play({ api: "chat", stream: true, tools, replies })).outcome).toEqual({
      calls: [],
      text: "At six.",
    });
  },
);

const J = `{"name": "tide", "arguments": ${E}}`;
const CALLS_AS_TEXT = [
  `Let me check.\n\n<tool_call>\n${J}\n</tool_call>`,
  `Let me check. <tool_call>${J}</tool_call>`,
  `Let me check<tool_call>${J}`,
  `<tool_call>${J}</tool_call>\nI will report back.`,
  `${J}\n</tool_call>`,
  "<tool_call>\n<function=tide>\n<parameter=port>\nEast\n</parameter>\n</function>\n</tool_call>",
  "I'll look.\n<function=tide>\n<parameter=port>East</parameter>\n</function>",
  `<function=tide${E}</function>`,
  `<function/tide>${E}</function>`,
  "<tool_call>tide\n<arg_key>port</arg_key>\n<arg_value>East</arg_value>\n</tool_call>",
  '<function_calls>\n<invoke name="tide">\n<parameter name="port">East</parameter>\n</invoke>\n</function_calls>',
  '<minimax:tool_call>\n<invoke name="tide">\n<parameter name="port">East</parameter>\n</invoke>\n</minimax:tool_call>',
  '<｜DSML｜function_calls>\n<｜DSML｜invoke name="tide">\n<｜DSML｜parameter name="port" string="true">East</｜DSML｜parameter>',
  `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>tide\n\`\`\`json\n${E}\n\`\`\`<｜tool▁call▁end｜>`,
  `On it.<|tool_calls_section_begin|><|tool_call_begin|>functions.tide:0<|tool_call_argument_begin|>${E}<|tool_call_end|>`,
  '<|tool_call>call:tide{port:<|"|>East<|"|>}<tool_call|>',
  "<start_function_call>call:tide{port:<escape>East<escape>}<end_function_call>",
  `[TOOL_CALLS][${J}]`,
  `I will look.[TOOL_CALLS]tide[ARGS]${E}`,
  `tide[ARGS]${E}`,
  `tide${E}`,
  `[TOOL_REQUEST]${J}[END_TOOL_REQUEST]`,
  `<|python_tag|>{"type": "function", "name": "tide", "parameters": ${E}}`,
  `<|channel|>analysis<|message|>Need it.<|end|><|start|>assistant<|channel|>commentary to=functions.tide <|constrain|>json<|message|>${E}<|call|>`,
  `commentary to=functions.tide json${E}`,
  `<TOOLCALL>[${J}]</TOOLCALL>`,
  `<tools>\n${J}\n</tools>`,
  `functools[${J}]`,
  `<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "tide", "parameters": ${E}}]<|END_ACTION|>`,
  "<tide>\n<port>East</port>\n</tide>",
  J,
  `${J}\n${J}`,
  `{"arguments": ${E}, "name": "tide"}`,
  `{"tool_calls": [{"id": "a", "type": "function", "function": ${J}}]}`,
  `{"tool": "tide", "args": ${E}}`,
  `\`\`\`json\n${J}\n\`\`\``,
  `I will look that up.\n${J}`,
  `\`\`\`xml\n<tool_call>${J}</tool_call>\n\`\`\``,
  '[tide(port="East")]',
  '```tool_code\nprint(default_api.tide(port="East"))\n```',
  `I'll look it up:\n\`\`\`json\n${J}\n\`\`\``,
  `Let me check. <tool_call>${J}</tool_call> One moment.`,
  `I must use a <tool_call> tag.\n<tool_call>${J}</tool_call>`,
  `Thought: I need the tide.\nAction: tide\nAction Input: ${E}`,
  `<tool_call name="tide">${E}</tool_call>`,
  `<think>I need it.</think>\n<tool_call>${J}</tool_call>`,
];
const ANSWERS = [
  `Let me show you a call:\n\`\`\`json\n${J}\n\`\`\``,
  `A server may write \`[TOOL_CALLS][${J}]\` when its parser is off.`,
  `The format is:\n\n\`\`\`\n<tool_call>\n${J}\n</tool_call>\n\`\`\`\n\nEach call has its own tags.`,
  `It writes <tool_call>${J}</tool_call> when its parser is off.`,
  `It writes "<tool_call>${J}</tool_call>".`,
  `The log says:\n> <tool_call>${J}</tool_call>`,
  "<tool_call> is the tag that Hermes models use, and tide is a tool.",
  '{"name": "Eastquay", "parameters": {"depth": 4}}',
  '{"name": "tide", "height": 4}',
  '{"name": "tide", "description": "Gets the tide.", "parameters": {"type": "object", "properties": {}}}',
  "tide (the rise of the sea) is at six.",
  "<tide>high</tide>",
  "ping",
  "Close the block with </think> and go on.",
];

describe.each([
  ["chat", false],
  ["chat", true],
  ["responses", false],
  ["anthropic", true],
])("%s, streamed: %s", (api, stream) => {
  // The markup is read in one place, so the other APIs need only a sample.
  const sample = (texts) => (api === "chat" && !stream ? texts : texts.slice(0, 1));

  test.each(sample(CALLS_AS_TEXT))("the model tries again after %j", async (text) => {
    const { outcome } = await playFirst(api, plainReply(api, stream, text), [east]);
    expect(outcome).toEqual({ calls: [east], text: "All done." });
  });

  test.each(sample(ANSWERS))("%j is an answer", async (text) => {
    expect((await playFirst(api, plainReply(api, stream, text), [east])).outcome).toEqual({
      calls: [],
      text,
    });
  });

  test.each([
    '\n<think>{"sail": true}?</think>{"sail": false}',
    '<thinking>{"sail": true}?</thinking>\n```json\n{"sail": false}\n```',
    '<|channel|>analysis<|message|>{"sail": true}?<|end|><|start|>assistant<|channel|>final<|message|>{"sail": false}',
    '[THINK]{"sail": true}?[/THINK]{"sail": false}',
    'Perhaps {"sail": true}. No.\n</think>\n\n{"sail": false}',
    '<think>{"sail": true}?</think>\n<think>No.</think>{"sail": false}',
  ])("the typed answer is what follows the reasoning in %j", async (text) => {
    const script = { api, stream, tools: [], output: object({ sail: { type: "boolean" } }) };
    const { outcome } = await play({ ...script, replies: [plainReply(api, stream, text)] });
    expect(outcome).toEqual({ calls: [], output: { sail: false } });
  });

  test("a draft in reasoning that never ends is no typed answer", async () => {
    const script = { api, stream, tools: [], output: object({ sail: { type: "boolean" } }) };
    const { outcome } = await play({
      ...script,
      replies: [plainReply(api, stream, '<think>Perhaps {"sail": true}')],
    });
    expect(outcome).toEqual({ calls: [], error: expect.any(String) });
  });
});
