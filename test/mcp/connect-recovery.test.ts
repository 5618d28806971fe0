import { describe, expect, test } from "@jest/globals";
import { NodeStreamableHTTPServerTransport } from "@modelcontextprotocol/node";
import { McpServer } from "@modelcontextprotocol/server";
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { connectMcp, createMcpHandler } from "toolcrib/mcp";
import { raw } from "./raw-server.js";
import { closing, ERAS, OUR_SERVER, isRunning, listen, names, tool, until } from "./support.js";

describe("a stdio server that has died", () => {
  test.each(ERAS)("is restarted once for the next calls, in the %s era", async (protocol) => {
    const errors: Error[] = [];
    const options = { command: process.execPath, args: [OUR_SERVER], protocol, onStderr() {} };
    const box = closing(await connectMcp({ ...options, onError: (cause) => errors.push(cause) }));
    await box.call("grow");
    await until(() => names(box.definitions()).includes("added"));
    const first = Number((await box.call("pid")).text);
    // The failure of a running call shows that the client has seen the exit.
    await box.call("wait", {}, { onProgress: () => process.kill(first, "SIGKILL") });

    const pids = (await Promise.all([1, 2, 3].map(() => box.call("pid")))).map(({ text }) => Number(text));
    expect(pids).toEqual([pids[0], pids[0], pids[0]]);
    expect([isRunning(first), isRunning(pids[0])]).toEqual([false, true]);
    expect(names(box.definitions())).not.toContain("added");
    expect(errors.at(-1).message).toContain("was ended by SIGKILL. Connecting again");
  });

  test.each([
    [{}, false, 1],
    [{ readOnlyHint: true }, true, 2],
    [{ idempotentHint: true }, true, 2],
  ])("during a call with the annotations %j: repeated is %j", async (annotations, ok, starts) => {
    const { connect, options, pids } = raw([], [{ name: "work", inputSchema: {}, annotations }]);
    const result = await (
      await connect()
    ).call("work", { dieUnless: `${options.env.PID_FILE}.died`, content: [] });
    expect([result.ok, result.text.includes("may still have happened"), pids().length]).toEqual([
      ok,
      !ok,
      starts,
    ]);
  });

  test("is not left running by a close() during its restart", async () => {
    const { connect, pids, running } = raw(["mute-restart"]);
    const box = await connect();
    await box.call("die");
    const next = box.call("hang");
    await until(() => pids().length === 2);
    await box.close();
    expect([(await next).text, running()]).toEqual(["The connection to the MCP server is closed", []]);
  });
});

test.each([404, 400])("a session that gets HTTP %i is renewed, and each call runs once", async (status) => {
  const sessions = new Map();
  let runs = 0;
  const { url } = await listen(async (request, response) => {
    const id = request.headers["mcp-session-id"];
    if (sessions.has(id)) return sessions.get(id).handleRequest(request, response);
    if (id) return void response.writeHead(status).end("No valid session ID provided");
    const server = closing(new McpServer({ name: "legacy", version: "1" }));
    server.registerTool("order", {}, () => ({ content: [{ type: "text", text: String(++runs) }] }));
    const transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  const box = closing(await connectMcp({ url, onError() {} }));
  sessions.clear();
  const results = await Promise.all([1, 2, 3, 4].map(() => box.call("order")));
  expect(results.map(({ text }) => text).sort()).toEqual(["1", "2", "3", "4"]);
  expect([runs, sessions.size]).toEqual([4, 1]);
});

describe.each(ERAS)("in the %s era, a call whose connection breaks", (protocol) => {
  test.each([
    [{}, 1, 1, false],
    [{ idempotent: true }, 1, 2, true],
    [{ readOnly: true }, Infinity, 2, false],
  ])("with the annotations %j and %d breaks runs %d times", async (annotations, breaks, expectedRuns, ok) => {
    let runs = 0;
    let latest;
    const work = tool("work", () => void (++runs <= breaks && latest.destroy()), { annotations });
    const handler = closing(await createMcpHandler(work));
    const { url } = await listen((request, response) => {
      if (request.method === "POST") latest = response;
      void handler.node(request, response);
    });
    const result = await closing(await connectMcp({ url, protocol, onError() {} })).call("work");
    expect([runs, result.ok, result.text.includes("may still have happened")]).toEqual([
      expectedRuns,
      ok,
      !ok,
    ]);
  });
});

test.each([
  ["JSON that is cut off", "application/json", () => '{"jsonrpc":"2.0","id":'],
  ["a proxy's page", "text/html", () => "<h1>Please wait</h1>"],
  [
    "a malformed result",
    "application/json",
    (id) => JSON.stringify({ jsonrpc: "2.0", id, result: { content: 1 } }),
  ],
])("a call that is answered with %s says that it may have run", async (_case, type, bodyFor) => {
  let runs = 0;
  const handler = closing(await createMcpHandler(tool("order", () => void runs++)));
  async function fetch(url, init) {
    const response = await handler.fetch(new Request(url, init));
    if (!init.body?.includes("tools/call")) return response;
    await response.text();
    return new Response(bodyFor(JSON.parse(init.body).id), { headers: { "content-type": type } });
  }
  const box = closing(await connectMcp({ url: "http://localhost/mcp", fetch, onError() {} }));
  expect([(await box.call("order")).text, runs]).toEqual([
    expect.stringContaining("may still have happened"),
    1,
  ]);
});

test.each(ERAS)(
  "in the %s era, a call that a closing server refused says that nothing ran",
  async (protocol) => {
    const handler = await createMcpHandler(tool("order", () => "ordered"));
    const { url } = await listen((request, response) => handler.node(request, response));
    const box = closing(await connectMcp({ url, protocol, onError() {} }));
    await handler.close();
    expect((await box.call("order")).text).toBe(
      "The MCP server takes no requests right now (HTTP 503), so nothing ran",
    );
  },
);

test("a call outlasts the time that Node's fetch waits for an answer", async () => {
  const script = `
    const { Agent, setGlobalDispatcher } = require("undici");
    const { defineTool } = require("toolcrib");
    const { connectMcp, serveHttp } = require("toolcrib/mcp");
    const execute = () => new Promise((resolve) => setTimeout(resolve, 2500, "done"));
    setGlobalDispatcher(new Agent({ headersTimeout: 100, bodyTimeout: 100 }));
    serveHttp(defineTool({ name: "slow", description: "", parameters: {}, execute })).then(async ({ url }) => {
      const box = await connectMcp({ url, timeoutMs: 60000 });
      console.log((await box.call("slow")).text);
      process.exit();
    });`;
  expect((await promisify(execFile)(process.execPath, ["-e", script])).stdout).toBe("done\n");
});

test.each(ERAS)(
  "in the %s era, a call is checked against the list of a server that was redeployed",
  async (protocol) => {
    const pay = (...required) => {
      const properties = Object.fromEntries(required.map((name) => [name, {}]));
      const parameters = { type: "object", properties, required, additionalProperties: false };
      return createMcpHandler(tool("pay", () => "paid", { parameters }));
    };
    let handler = closing(await pay("amount"));
    const { url } = await listen((request, response) => handler.node(request, response));
    const box = closing(await connectMcp({ url, protocol }));
    handler = closing(await pay("amount", "currency"));
    await new Promise((resolve) => setTimeout(resolve, 1100));
    expect((await box.call("pay", { amount: 1, currency: "EUR" })).text).toBe("paid");
  },
);
