import { openaiResponses, runResponsesToolCalls, toResponsesTools } from "toolcrib/openai";
import { checkResponsesTools, demand } from "../../../scripts/provider-rules.js";
import { chat } from "./chat.js";
import { halves } from "./server.js";

function check({ tools = [], input }) {
  checkResponsesTools(tools);
  const idsOf = (kind) => input.filter(({ type }) => type === kind).map(({ call_id }) => call_id);
  const calls = idsOf("function_call");
  demand(calls.join() === idsOf("function_call_output").join(), "calls and outputs do not pair up");
  demand(new Set(calls).size === calls.length, "two calls have one id");
  input.forEach((item, index) => {
    demand(!("parsed_arguments" in item), "unknown parameter parsed_arguments");
    if (item.type === "reasoning") demand(input[index + 1]?.id, "reasoning without its following item");
    if (item.type === "function_call") {
      demand(item.call_id.length <= 64 && /^[\w-]+$/.test(item.name), "illegal call in history");
    }
    const turn = /^(?:fc|msg)_(\d+)/.exec(item.id)?.[1];
    const reasoned = input.slice(0, index).some((each) => each.encrypted_content === `secret ${turn}`);
    demand(turn === undefined || reasoned, "an item without its reasoning");
  });
}

function reply({ id, text, calls, stop }) {
  const content = [{ type: "output_text", text, annotations: [] }];
  return {
    object: "response",
    status: stop ? "incomplete" : "completed",
    incomplete_details: stop ? { reason: stop === "refused" ? "content_filter" : "max_output_tokens" } : null,
    output: [
      { type: "reasoning", id: `rs_${id}`, summary: [], encrypted_content: `secret ${id}` },
      ...(text
        ? [{ type: "message", id: `msg_${id}`, role: "assistant", phase: "final_answer", content }]
        : []),
      ...calls.map((call) => ({
        type: "function_call",
        id: `fc_${call.id}`,
        call_id: `call_r${call.id}`,
        name: call.name,
        arguments: call.text,
      })),
    ],
    usage: { input_tokens: 10, output_tokens: 5 },
  };
}

export const responses = {
  name: "OpenAI Responses",
  check,
  client: chat.client,
  model: openaiResponses,
  toTools: toResponsesTools,
  runCalls: runResponsesToolCalls,
  userEntry: chat.userEntry,
  send: (client, input, tools) => client.responses.create({ model: "m", input, tools }),
  turnsIn: (body) => body.input.length,
  toolNames: (body) => body.tools.map(({ name }) => name),
  results: (body) =>
    body.input.filter(({ type }) => type === "function_call_output").map(({ output }) => output),
  reply,
  closingEvents: 1,
  events(turn) {
    const response = reply(turn);
    return [
      { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
      ...halves(turn.text).map((delta) => ({ type: "response.output_text.delta", delta })),
      ...response.output.map((item) => ({ type: "response.output_item.done", item })),
      { type: `response.${response.status}`, response },
    ];
  },
};
