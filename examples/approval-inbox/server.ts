// A service whose paused runs survive a restart. It has no sign-in: a real one must check who may answer.
//   POST /runs {"prompt": "…"}          starts a run
//   GET  /inbox                         lists the calls that wait
//   POST /runs/<id> {"<callId>": true}  answers them
import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import {
  AgentError,
  type Agent,
  type Answers,
  type RunOptions,
  type RunResult,
  type SavedHistory,
} from "toolcrib";
import { Store } from "./store.js";
import { supportAgent } from "./support-agent.js";

function storeAt<T>(name: string): Store<T> {
  const folder = join(process.argv[2] ?? "inbox-data", name);
  mkdirSync(folder, { recursive: true });
  return new Store(folder);
}

const histories = storeAt<SavedHistory>("runs");
const refunds = storeAt<number>("refunds");
const usedAnswers = storeAt<true>("used-answers");
const agentOf = (id: string): Agent => supportAgent(refunds, histories.get(id));
/** Two people may answer two calls of one run at once, and each would save over the other. With several processes, this is a lock in the database. */
const running = new Set<string>();

async function advance(
  id: string,
  work: (agent: Agent, options: RunOptions) => Promise<RunResult<unknown>>,
): Promise<object> {
  if (running.has(id)) throw new AgentError("busy", "Somebody else is answering this run.");
  running.add(id);
  try {
    const agent = agentOf(id);
    const { text, pending } = await work(agent, {
      claim: (answer) => usedAnswers.claim(answer),
      onEvent: (event) => event.type === "step-end" && histories.set(id, agent.saveHistory()),
    });
    return { id, text, pending };
  } finally {
    running.delete(id);
  }
}

async function route(request: IncomingMessage): Promise<object | undefined> {
  const [, path, id] = (request.url ?? "").split("/");
  if (request.method === "GET" && path === "inbox")
    return histories.ids().flatMap((run) => agentOf(run).pending.map((call) => ({ run, ...call })));
  if (request.method !== "POST" || path !== "runs") return undefined;
  const body = await json(request);
  return id
    ? advance(id, (agent, options) => agent.resume(body as Answers, options))
    : advance(randomUUID(), (agent, options) => agent.run((body as { prompt: string }).prompt, options));
}

function statusOf(error: unknown): number {
  if (error instanceof AgentError) return error.kind === "busy" || error.kind === "not-pending" ? 409 : 502;
  return error instanceof TypeError || error instanceof SyntaxError ? 400 : 500;
}

const server = createServer((request, response) => {
  const send = (status: number, body: object): void =>
    void response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  route(request).then(
    (body) => send(body ? 200 : 404, body ?? { error: "There is no such route." }),
    (error: Error) =>
      send(statusOf(error), { error: statusOf(error) < 500 ? error.message : "The run failed." }),
  );
});
server.listen(0, "127.0.0.1", () =>
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
