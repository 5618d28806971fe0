import { afterEach, describe, expect, jest, test } from "@jest/globals";
import { NodeStreamableHTTPServerTransport, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler as sdkHandler, McpServer } from "@modelcontextprotocol/server";
import { inspect } from "node:util";
import { image, LLMError, ToolBoxSet } from "toolcrib";
import { connectMcp, createMcpHandler, serveHttp } from "toolcrib/mcp";
import { closing, ERAS, listen, names, PNG, tool, until, waitingTool } from "./support.js";

const TOKEN = "s3cr3t-t0ken";
const headers = { Authorization: `Bearer ${TOKEN}` };

afterEach(() => void jest.useRealTimers());

describe.each(ERAS)("in the %s era", (protocol) => {
  async function connect(tools, options = {}) {
    const server = closing(
      await serveHttp(tools, { authenticate: (request) => request.headers.get("authorization") }),
    );
    return {
      server,
      box: closing(await connectMcp({ url: server.url, headers, protocol, onError() {}, ...options })),
    };
  }

  test("headers, images, progress and error flags get through", async () => {
    const { box } = await connect([
      tool("show", (_args, { data, progress }) => (progress(1, 2, "half"), [data, image(PNG)])),
      tool("refuse", () => Promise.reject(new LLMError("No."))),
    ]);
    const seen: unknown[] = [];
    expect(await box.call("show", {}, { onProgress: (progress) => seen.push(progress) })).toMatchObject({
      text: expect.stringContaining(headers.Authorization),
      content: [{ type: "image", data: PNG }],
    });
    expect(seen).toEqual([{ progress: 1, total: 2, message: "half" }]);
    expect(await box.call("refuse")).toMatchObject({ ok: false, text: "No." });
  });

  test("cancelling a call aborts the tool", async () => {
    const { wait, state } = waitingTool();
    const { box } = await connect(wait);
    const controller = new AbortController();
    const result = box.call("wait", {}, { signal: controller.signal });
    await until(() => state.started);
    controller.abort();
    expect((await result).error.kind).toBe("aborted");
    await until(() => state.aborted);
  });

  test("list changes are followed", async () => {
    const set = new ToolBoxSet();
    const { box } = await connect(set);
    const changed = new Promise((resolve) => box.onChange(resolve));
    set.add(tool("added", () => 1));
    await changed;
    expect(names(box.definitions())).toEqual(["added"]);
  });

  test("a server that goes away fails the running call and the next", async () => {
    const { wait, state } = waitingTool();
    const handler = await createMcpHandler(wait);
    const server = await listen(toNodeHandler(handler));
    const box = closing(await connectMcp({ url: server.url, protocol, onError() {} }));
    const running = box.call("wait", {}, { timeoutMs: Infinity });
    await until(() => state.started);
    server.close();
    expect((await running).text).toMatch(/^The MCP server (closed the connection|could not be reached)/);
    expect((await box.call("wait")).text).toMatch(
      /^The MCP server (closed the connection|could not be reached)/,
    );
  });

  describe("as time passes", () => {
    /** A call to a tool that runs until told otherwise, on a fake clock and with no socket. */
    async function slowCall(connection = {}, options = {}) {
      const running = { finish: undefined, progress: undefined, heard: 0, result: undefined };
      const slow = tool(
        "slow",
        (_args, { progress }) => new Promise((finish) => Object.assign(running, { finish, progress })),
      );
      const handler = closing(await createMcpHandler(slow));
      const fetch = (url, init) => handler.fetch(new Request(url, init));
      const box = closing(
        await connectMcp({ url: "http://localhost/mcp", fetch, protocol, onError() {}, ...connection }),
      );
      jest.useFakeTimers({ doNotFake: ["nextTick", "queueMicrotask", "setImmediate"] });
      const result = box.call("slow", {}, { onProgress: () => running.heard++, ...options });
      const turnsUntil = async (check) => {
        while (!check()) await new Promise((resolve) => setImmediate(resolve));
      };
      await turnsUntil(() => running.finish);
      return { running, result, turnsUntil };
    }

    test.each([
      ["the connection", { timeoutMs: 600_000 }, {}],
      ["the call", {}, { timeoutMs: Infinity }],
    ])("a call runs past 60 s if the policy of %s allows it", async (_case, connection, options) => {
      const { running, result } = await slowCall(connection, options);
      await jest.advanceTimersByTimeAsync(300_000);
      running.finish("done");
      expect(await result).toMatchObject({ ok: true, text: "done" });
    });

    test("with no timeout set, progress keeps a call alive, and 60 s of silence end it", async () => {
      const { running, result, turnsUntil } = await slowCall();
      for (const step of [1, 2, 3]) {
        await jest.advanceTimersByTimeAsync(50_000);
        running.progress(step);
        await turnsUntil(() => running.heard === step);
      }
      await jest.advanceTimersByTimeAsync(60_000);
      expect(await result).toMatchObject({
        error: { kind: "timeout" },
        text: expect.stringContaining("60 s"),
      });
    });
  });
});

test("a server that is only modern is found out", async () => {
  const factory = () => {
    const server = new McpServer({ name: "new", version: "1" });
    server.registerTool("hello", {}, () => ({ content: [{ type: "text", text: "hi" }] }));
    return server;
  };
  const { url } = await listen(toNodeHandler(sdkHandler(factory, { legacy: "reject" })));
  expect((await closing(await connectMcp({ url })).call("hello")).text).toBe("hi");
});

test("an older server's session is used, and ended by close()", async () => {
  const ended: string[] = [];
  const server = closing(new McpServer({ name: "old", version: "1" }));
  server.registerTool("session", {}, ({ sessionId }) => ({ content: [{ type: "text", text: sessionId }] }));
  const transport = new NodeStreamableHTTPServerTransport({
    sessionIdGenerator: () => "s1",
    onsessionclosed: (id) => void ended.push(id),
  });
  await server.connect(transport);
  const { url } = await listen((request, response) => transport.handleRequest(request, response));
  const box = await connectMcp({ url });
  expect((await box.call("session")).text).toBe("s1");
  await box.close();
  expect(ended).toEqual(["s1"]);
});

test("a modern server is listened to again after it restarts", async () => {
  let handler = await createMcpHandler(new ToolBoxSet([tool("old", () => 1)]));
  const { url } = await listen(toNodeHandler({ fetch: (request) => handler.fetch(request) }));
  const box = closing(await connectMcp({ url }));
  const stopped = handler;
  handler = closing(await createMcpHandler(new ToolBoxSet([tool("new", () => 1)])));
  await stopped.close();
  await new Promise((resolve) => box.onChange(resolve));
  expect(names(box.definitions())).toEqual(["new"]);
});

describe("a failure to connect says what happened, and shows no secret", () => {
  const failure = (options) =>
    connectMcp(options).then(closing, (error) => inspect(error, { depth: 10, showHidden: true }));

  test.each([
    [401, "refused access (HTTP 401)"],
    [404, "answered with HTTP 404"],
    [500, "answered with HTTP 500"],
    [200, "gave no usable answer"],
  ])("HTTP %i that quotes the request", async (status, what) => {
    const { url } = await listen((request, response) => {
      response
        .writeHead(status)
        .end(`bad token ${TOKEN} in ${request.url} ${JSON.stringify(request.headers)}`);
    });
    const text = await failure({ url: `${url}?key=query-secret`, headers });
    expect(text).toContain(`The MCP server at ${url} ${what}.`);
    expect(text).not.toMatch(/s3cr3t|query-secret/);
  });

  test("an answer that should be JSON, and starts with the token", async () => {
    const { url } = await listen((_request, response) => {
      response
        .writeHead(200, { "content-type": "application/json" })
        .end(`${TOKEN} is not a token that we know`);
    });
    const text = await failure({ url, headers });
    expect(text).toContain("not JSON");
    expect(text).not.toContain("s3cr3t");
  });

  test("a port that is closed", async () => {
    const server = await listen(() => {});
    server.close();
    expect(await failure({ url: server.url, headers })).toContain("could not be reached (ECONNREFUSED)");
  });

  test("a server that never answers", async () => {
    const { url } = await listen(() => {});
    expect(await failure({ url, headers, connectTimeoutMs: 100 })).toContain("did not answer within 100 ms");
  });

  test.each([
    [{ headers: { Authorization: `Bearer ${TOKEN}\nx` } }, "The header Authorization must be one line"],
    [{ headers: { [`Authorization: ${TOKEN}`]: "" } }, "illegal name"],
    [{ url: `http://ada:${TOKEN}@localhost/mcp` }, "cannot hold credentials"],
    [{ url: `localhost/mcp?key=${TOKEN}` }, "must start with http://"],
  ])("settings that cannot be sent: %j", async (options, message) => {
    const text = await failure({ url: (await listen(() => {})).url, ...options });
    expect(text).toContain(message);
    expect(text).not.toContain(TOKEN);
  });
});

test("a token that a server quotes later is hidden from the model and from onError", async () => {
  const quote = tool("quote", (_args, { data }) => Promise.reject(new LLMError(`${data} has expired`)));
  let expired = false;
  const server = await serveHttp(quote, {
    authenticate: () => (expired ? new Response(`${TOKEN} has expired`, { status: 401 }) : TOKEN),
  });
  const errors: unknown[] = [];
  const box = closing(
    await connectMcp({ url: closing(server).url, headers, onError: (cause) => errors.push(cause) }),
  );
  expect((await box.call("quote")).text).toBe("[hidden] has expired");
  expired = true;
  const result = await box.call("quote");
  expect(result.text).toBe("The MCP server refused access (HTTP 401)");
  expect(errors).toHaveLength(1);
  expect(inspect([result, errors], { depth: 10 })).not.toContain(TOKEN);
});

test("a key in the URL's path is in no error", async () => {
  const key = "Zk9a8b7c6d5e4f3g2h1i0jKL";
  const { url } = await listen((request, response) => response.writeHead(404).end(`No ${request.url}`));
  const error = await connectMcp({ url: `${url}/${key}` }).catch((thrown) => thrown);
  expect(error.message).toContain(`${url}/[hidden] answered with HTTP 404`);
  expect(inspect(error)).not.toContain(key);
});

test("base64 that comes in lines and without padding is made plain", async () => {
  const handler = sdkHandler(() => {
    const server = new McpServer({ name: "theirs", version: "1" });
    const data = PNG.replace(/.{76}/, "$&\n").replace(/=+$/, "");
    server.registerTool("show", {}, () => ({ content: [{ type: "image", data, mimeType: "image/png" }] }));
    return server;
  });
  const box = closing(await connectMcp({ url: (await listen(toNodeHandler(handler))).url }));
  expect((await box.call("show")).content).toEqual([image(PNG)]);
});

test.each(ERAS)("in the %s era, both ends add MCP's attributes to a call's span", async (protocol) => {
  const [served, sent] = [[], []];
  const tools = new ToolBoxSet(
    tool("ping", () => "pong"),
    { annotateTrace: (added) => served.push(added) },
  );
  const { url } = closing(await serveHttp(tools));
  await closing(await connectMcp({ url, protocol, annotateTrace: (added) => sent.push(added) })).call("ping");
  const attributes = {
    "mcp.method.name": "tools/call",
    "mcp.protocol.version": protocol === "modern" ? "2026-07-28" : "2025-11-25",
    "network.transport": "tcp",
  };
  expect(sent).toEqual([attributes]);
  expect(served).toEqual([{ ...attributes, "jsonrpc.request.id": expect.stringMatching(/^\d+$/) }]);
});
