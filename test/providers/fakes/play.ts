import { Agent, defineTool } from "toolcrib";
import { chat, messages, responses } from "./apis.js";
import { listen } from "./server.js";

const APIS = { chat, responses, anthropic: messages };
const forces = ({ tool_choice: choice = "auto" }) =>
  !["auto", "none"].includes(choice.mode ?? choice.type ?? choice);
const frame = (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;

/**
 * Plays a script of raw replies to an agent, through the API's SDK. The last reply repeats, and `{n}` becomes the
 * request's number. A reply with `when: "forced"` is served while the request forces a call, and one with
 * `when: "unanswered"` is skipped once a tool has run.
 */
export async function play({ api, stream, settings, output, tools, replies }) {
  const calls = [];
  const requests = [];
  const queue = replies.filter(({ when }) => when !== "forced");
  const url = await listen((body, response) => {
    requests.push(body);
    while (calls.length > 0 && queue[0].when === "unanswered") queue.shift();
    const forced = forces(body) && replies.find(({ when }) => when === "forced");
    const { status = 200, events, body: json } = forced || (queue.length > 1 ? queue.shift() : queue[0]);
    const text = events ? events.map(frame).join("") : JSON.stringify(json);
    response.writeHead(status, {
      "content-type": events ? "text/event-stream" : "application/json",
      "retry-after-ms": "1",
    });
    response.end(text.replaceAll("{n}", String(requests.length)));
  });
  const agent = new Agent({
    model: APIS[api].model(APIS[api].client(url), "m", settings),
    tools: tools.map((tool) =>
      defineTool({ ...tool, execute: (args) => (calls.push({ name: tool.name, args }), "done") }),
    ),
    stream,
    maxSteps: 6,
    concurrency: 1,
  });
  const ending = await agent.run("Go.", { output }).then(
    (result) => (output ? { output: result.output } : { text: result.text }),
    (error) => ({ error: error.kind }),
  );
  return { outcome: { calls, ...ending }, requests };
}
