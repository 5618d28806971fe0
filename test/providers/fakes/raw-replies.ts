// Builders of raw replies for `play`, short enough that a test can show a whole stream on a few lines.
const usage = { input_tokens: 1, output_tokens: 1 };

export const rawChat = {
  call: (id, name, args, more = {}) => ({
    id,
    type: "function",
    function: { name, arguments: args },
    ...more,
  }),
  choice: (message, finish_reason, index = 0) => ({
    index,
    message: { role: "assistant", ...message },
    finish_reason,
  }),
  body: (...choices) => ({ body: { id: "chat_{n}", object: "chat.completion", choices } }),
  /** A chunk with one piece of a call. */
  piece: (index, id, name, args) => ({ delta: { tool_calls: [rawChat.call(id, name, args, { index })] } }),
  finish: (finish_reason, more = {}) => ({ delta: {}, finish_reason, ...more }),
  events: (...choices) => ({
    events: choices.map((one) =>
      one.error ? one : { choices: [one].flat().map((c) => ({ index: 0, ...c })) },
    ),
  }),
};

export const rawResponses = {
  call: (id, name, args, more = {}) => ({
    type: "function_call",
    id: id && `fc_${id}`,
    call_id: id,
    name,
    arguments: args,
    ...more,
  }),
  text: (text) => ({
    type: "message",
    id: "msg_{n}",
    role: "assistant",
    content: [{ type: "output_text", text }],
  }),
  body: (output, more = {}) => ({
    body: { id: "resp_{n}", object: "response", status: "completed", output, ...more },
  }),
  added: (output_index, item) => ({ type: "response.output_item.added", output_index, item }),
  done: (output_index, item) => ({ type: "response.output_item.done", output_index, item }),
  delta: (output_index, item_id, delta) => ({
    type: "response.function_call_arguments.delta",
    output_index,
    item_id,
    delta,
  }),
  whole: (output_index, item_id, args) => ({
    type: "response.function_call_arguments.done",
    output_index,
    item_id,
    arguments: args,
  }),
  events: (events, output, more?) => ({
    events: [...events, { type: "response.completed", response: rawResponses.body(output, more).body }],
  }),
};

export const rawMessages = {
  call: (id, name, input) => ({ type: "tool_use", id, name, input }),
  text: (text) => ({ type: "text", text }),
  body: (content, stop_reason) => ({
    body: { id: "msg_{n}", type: "message", role: "assistant", content, stop_reason, usage },
  }),
  start: (index, content_block) => ({ type: "content_block_start", index, content_block }),
  delta: (index, partial_json) => ({
    type: "content_block_delta",
    index,
    delta: { type: "input_json_delta", partial_json },
  }),
  words: (index, text) => ({ type: "content_block_delta", index, delta: { type: "text_delta", text } }),
  stop: (index) => ({ type: "content_block_stop", index }),
  events: (events, stop_reason = "tool_use") => ({
    events: [
      { type: "message_start", message: rawMessages.body([], null).body },
      ...events,
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ],
  }),
};

/** A correct reply of an API that holds this text, or else these calls. Streamed text comes in small pieces. */
export function plainReply(api, stream, content) {
  const [c, r, m] = [rawChat, rawResponses, rawMessages];
  const isText = typeof content === "string";
  const pieces = isText ? (content.match(/[^]{1,7}/g) ?? []) : [];
  const calls = isText
    ? []
    : content.map(({ name, args }, i) => [`call_{n}_${i}`, name, JSON.stringify(args)]);
  if (api === "chat") {
    const reason = isText ? "stop" : "tool_calls";
    const message = isText ? { content } : { tool_calls: calls.map((call) => c.call(...call)) };
    const deltas = [
      ...pieces.map((content) => ({ delta: { content } })),
      ...calls.map((call, i) => c.piece(i, ...call)),
    ];
    return stream ? c.events(...deltas, c.finish(reason)) : c.body(c.choice(message, reason));
  }
  if (api === "responses") {
    const output = isText ? [r.text(content)] : calls.map((call) => r.call(...call));
    return stream
      ? r.events(
          output.map((item, i) => r.done(i, item)),
          output,
        )
      : r.body(output);
  }
  const reason = isText ? "end_turn" : "tool_use";
  const blocks = isText
    ? [m.text(content)]
    : calls.map(([id, name, args]) => m.call(id, name, JSON.parse(args)));
  const events = isText
    ? [m.start(0, m.text("")), ...pieces.map((piece) => m.words(0, piece)), m.stop(0)]
    : calls.flatMap(([id, name, args], i) => [m.start(i, m.call(id, name, {})), m.delta(i, args), m.stop(i)]);
  return stream ? m.events(events, reason) : m.body(blocks, reason);
}
