import OpenAI from "openai";
import { openaiChat, runOpenAIToolCalls, toOpenAITools } from "toolcrib/openai";
import { checkChatTools, demand } from "../../../scripts/provider-rules.js";
import { halves } from "./server.js";

const usage = { prompt_tokens: 10, completion_tokens: 5 };
const finishOf = ({ stop, calls }) =>
  ({ "cut-off": "length", refused: "content_filter" })[stop] ?? (calls.length > 0 ? "tool_calls" : "stop");

/** A chunk of a stream. */
export const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });

function check({ tools, messages, ...body }) {
  demand(tools?.length !== 0, "tools is empty");
  demand(tools || !("tool_choice" in body || "parallel_tool_calls" in body), "a tool setting without tools");
  demand(body.stream || !body.stream_options, "stream_options without stream");
  checkChatTools(tools ?? []);
  let open = [];
  for (const message of messages) {
    if (message.role === "tool") {
      demand(open.shift() === message.tool_call_id, "a tool message answers no call");
      demand(typeof message.content === "string", "a tool message holds more than text");
      continue;
    }
    demand(open.length === 0, "a call has no answer");
    demand(message.tool_calls?.length ?? message.content != null, "a message has neither content nor calls");
    open = (message.tool_calls ?? []).map(({ id }) => id);
    demand(new Set(open).size === open.length, "two calls have one id");
    for (const { id, function: call } of message.tool_calls ?? []) {
      demand(id && id.length <= 40, "a call's id is missing or too long");
      demand(/^[\w-]+$/.test(call.name), `illegal name in history: ${call.name}`);
      JSON.parse(call.arguments);
    }
  }
  demand(open.length === 0, "a call has no answer");
}

export const chat = {
  name: "OpenAI Chat",
  check,
  client: (url) => new OpenAI({ apiKey: "test", baseURL: url, maxRetries: 1 }),
  model: openaiChat,
  toTools: toOpenAITools,
  runCalls: runOpenAIToolCalls,
  userEntry: (content) => ({ role: "user", content }),
  send: (client, messages, tools) => client.chat.completions.create({ model: "m", messages, tools }),
  turnsIn: (body) => body.messages.length,
  toolNames: (body) => body.tools.map((tool) => tool.function.name),
  results: (body) => body.messages.filter(({ role }) => role === "tool").map(({ content }) => content),
  reply(turn) {
    const tool_calls = turn.calls.map(({ id, name, text }) => ({
      id: `call_${id}`,
      type: "function",
      function: { name, arguments: text },
    }));
    const message = { role: "assistant", content: turn.text ?? null, refusal: null, tool_calls };
    return { choices: [{ index: 0, message, finish_reason: finishOf(turn) }], usage };
  },
  closingEvents: 2,
  events: (turn, body) => [
    chunk({ role: "assistant", content: null }),
    ...halves(turn.text).map((content) => chunk({ content })),
    ...turn.calls.flatMap(({ id, name, text }, index) => [
      chunk({
        tool_calls: [{ index, id: `call_${id}`, type: "function", function: { name, arguments: "" } }],
      }),
      ...halves(text).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
    chunk({}, finishOf(turn)),
    { choices: [], usage: body.stream_options?.include_usage ? usage : null },
  ],
};
