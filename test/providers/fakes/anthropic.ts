import Anthropic from "@anthropic-ai/sdk";
import { anthropic, runAnthropicToolCalls, toAnthropicTools } from "toolcrib/anthropic";
import { checkAnthropicTools, demand } from "../../../scripts/provider-rules.js";
import { halves } from "./server.js";

const usage = {
  input_tokens: 3,
  cache_read_input_tokens: 5,
  cache_creation_input_tokens: 2,
  output_tokens: 5,
};
const blocksOf = ({ content }) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const stopOf = ({ stop, calls }) =>
  ({ "cut-off": "max_tokens", refused: "refusal" })[stop] ?? (calls.length > 0 ? "tool_use" : "end_turn");

function check({ tools, messages, max_tokens, tool_choice }) {
  demand(max_tokens > 0, "max_tokens is required");
  demand(tools || !tool_choice, "tool_choice without tools");
  checkAnthropicTools(tools ?? []);
  const seen = new Set();
  let open = [];
  for (const blocks of messages.map(blocksOf)) {
    demand(blocks.length > 0, "a message is empty");
    const answered = blocks.filter(({ type }) => type === "tool_result");
    demand(
      answered.map((block) => block.tool_use_id).join() === open.join(),
      "calls and results do not pair up",
    );
    demand(
      answered.every((block, index) => blocks[index] === block),
      "results must come first",
    );
    for (const block of [...blocks, ...answered.flatMap((result) => blocksOf(result) ?? [])]) {
      demand(block.type !== "text" || block.text.trim(), "a text block is blank");
      demand(
        block.type !== "thinking" || block.signature === `signed ${block.thinking}`,
        "invalid signature",
      );
      demand(
        block.type !== "image" || /^image\/(png|jpeg|gif|webp)$/.test(block.source.media_type),
        "bad image",
      );
    }
    const uses = blocks.filter(({ type }) => type === "tool_use");
    open = uses.map(({ id }) => id);
    for (const { id, name, input } of uses) {
      demand(/^[\w-]+$/.test(id) && !seen.has(id), `illegal or repeated id ${id}`);
      demand(/^[\w-]+$/.test(name), `illegal name in history: ${name}`);
      demand(typeof input === "object" && input && !Array.isArray(input), "input must be an object");
      demand(!id.startsWith("toolu_") || blocks[0].type === "thinking", "the thinking block is missing");
      seen.add(id);
    }
  }
  demand(open.length === 0, "a call has no result");
}

/** Each block as it starts, with the deltas that finish it. */
const streamedBlocks = ({ id, text, calls }) => [
  [
    { type: "thinking", thinking: "", signature: "" },
    ...halves(`thought ${id}`).map((thinking) => ({ type: "thinking_delta", thinking })),
    { type: "signature_delta", signature: `signed thought ${id}` },
  ],
  [{ type: "text", text: "" }, ...halves(text).map((piece) => ({ type: "text_delta", text: piece }))],
  ...calls.map((call) => [
    { type: "tool_use", id: `toolu_${call.id}`, name: call.name, input: {} },
    ...halves(call.text).map((partial_json) => ({ type: "input_json_delta", partial_json })),
  ]),
];

export const messages = {
  name: "Anthropic",
  check,
  client: (url) => new Anthropic({ apiKey: "test", baseURL: url, maxRetries: 1 }),
  model: anthropic,
  toTools: toAnthropicTools,
  runCalls: runAnthropicToolCalls,
  userEntry: (content) => ({ role: "user", content }),
  send: (client, history, tools) =>
    client.messages.create({ model: "m", max_tokens: 9, messages: history, tools }),
  turnsIn: (body) => body.messages.length,
  toolNames: (body) => body.tools.map(({ name }) => name),
  results: (body) =>
    body.messages
      .flatMap(blocksOf)
      .filter(({ type }) => type === "tool_result")
      .map(({ content = "" }) => content),
  reply: (turn) => ({
    type: "message",
    role: "assistant",
    content: [
      { type: "thinking", thinking: `thought ${turn.id}`, signature: `signed thought ${turn.id}` },
      { type: "text", text: turn.text ?? "" },
      ...turn.calls.map(({ id, name, text }) => ({
        type: "tool_use",
        id: `toolu_${id}`,
        name,
        input: JSON.parse(text),
      })),
    ],
    stop_reason: stopOf(turn),
    usage,
  }),
  closingEvents: 1,
  events: (turn) => [
    {
      type: "message_start",
      message: { role: "assistant", content: [], usage: { ...usage, output_tokens: 1 } },
    },
    ...streamedBlocks(turn).flatMap(([content_block, ...deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    {
      type: "message_delta",
      delta: { stop_reason: stopOf(turn) },
      usage: { input_tokens: null, output_tokens: 5 },
    },
    { type: "message_stop" },
  ],
};
