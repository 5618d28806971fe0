import { createServer } from "node:http";
import { afterEach } from "@jest/globals";

/** One step of a fake's script. */
export interface Turn {
  text?: string;
  /** A number for `name` means the tool at that place in the request. `args` as a string is sent as it is. */
  calls?: { name: string | number; args: unknown }[];
  stop?: "cut-off" | "refused";
  /** Fails the request with this status. */
  status?: number;
  /** The error message that goes with `status`. */
  message?: string;
  /** Ends a stream before its last events, by closing the response or the socket, or never ends it. */
  drop?: "close" | "reset" | "hang";
  /** A body, or the events of a stream, to send in place of one built from the fields above. */
  raw?: unknown;
}

const servers = [];

afterEach(async () => {
  for (const server of servers.splice(0)) {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  }
});

/** Splits text in two, as a stream would. */
export const halves = (text = "") =>
  [text.slice(0, text.length >> 1), text.slice(text.length >> 1)].filter(Boolean);

/** Starts a loopback server that passes each request's JSON body to `handle`, and gives its URL. */
export async function listen(handle) {
  const server = createServer(async (request, response) => {
    handle(JSON.parse(Buffer.concat(await request.toArray()).toString()), response, request);
  });
  servers.push(server);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return `http://127.0.0.1:${server.address().port}`;
}

/** Starts a loopback server that plays `script`, and answers 400 to a request that breaks a rule of `api`. */
export async function startFake(api, script: Turn[]) {
  const requests = [];
  const turns = [...script];
  const url = await listen((body, response, request) => {
    requests.push(body);
    const send = (status, json) =>
      response
        .writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" })
        .end(JSON.stringify(json));
    const fail = (code, message) => send(code, { type: "error", error: { code, message } });
    try {
      api.check(body);
    } catch (error) {
      return fail(400, error.message);
    }
    const turn = turns.shift();
    if (!turn) return fail(400, "the script has no more turns");
    if (turn.status) return fail(turn.status, turn.message ?? "scripted failure");

    const calls = (turn.calls ?? []).map(({ name, args }, index) => ({
      id: `${api.turnsIn(body)}_${index}`,
      name: typeof name === "number" ? api.toolNames(body)[name] : name,
      text: typeof args === "string" ? args : JSON.stringify(args),
    }));
    const played = { ...turn, calls, id: api.turnsIn(body) };
    if (!body.stream && !request.url.includes("streamGenerateContent"))
      return send(200, turn.raw ?? api.reply(played, body));

    const events = turn.raw ?? api.events(played, body);
    const frames = (turn.drop ? events.slice(0, -api.closingEvents) : events).map(
      (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
    );
    response.writeHead(200, { "content-type": "text/event-stream" }).write(frames.join(""), () => {
      if (turn.drop === "reset") response.destroy();
      else if (turn.drop !== "hang") response.end();
    });
    return undefined;
  });
  const client = api.client(url);
  return {
    url,
    client,
    requests,
    model: (settings?, name = "test-model") => api.model(client, name, settings),
    /** The text of each tool result in the last request. */
    results: () => api.results(requests.at(-1)),
  };
}
