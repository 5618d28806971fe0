import { describe, expect, test } from "@jest/globals";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { ToolBoxSet } from "toolcrib";
import { createMcpHandler, serveHttp } from "toolcrib/mcp";
import {
  closing,
  ERAS,
  OUR_SERVER,
  listen,
  names,
  officialClient,
  overHttp,
  post,
  tool,
  until,
  waitingTool,
} from "./support.js";

const whoami = tool("whoami", (_args, { data }) => data);

/** A toolbox that counts who is listening to it. */
function watched() {
  const set = new ToolBoxSet([whoami]);
  const box = {
    set,
    listeners: 0,
    definitions: () => set.definitions(),
    call: (...args) => set.call(...args),
    onChange(listener) {
      const stop = set.onChange(listener);
      box.listeners++;
      return () => (box.listeners--, stop());
    },
  };
  return box;
}

describe.each(ERAS)("a %s client", (era) => {
  test("learns the server's name and instructions", async () => {
    const { url } = closing(
      await serveHttp(whoami, { name: "shop", version: "2.0.0", instructions: "Be brief." }),
    );
    const client = await officialClient(era, overHttp(url));
    expect(client.getServerVersion()).toEqual({ name: "shop", version: "2.0.0" });
    expect(client.getInstructions()).toBe("Be brief.");
  });

  test("gets a protocol error with suggestions for an unknown tool", async () => {
    const client = await officialClient(era, overHttp(closing(await serveHttp(whoami)).url));
    await expect(client.callTool({ name: "whoam" })).rejects.toMatchObject({
      code: -32602,
      message: expect.stringMatching(/Tool named 'whoam' not found.*whoami/s),
    });
  });

  test("sees only its own tools and data, beside other callers", async () => {
    const wipe = tool("wipe", () => "wiped");
    const server = await serveHttp(async ({ user }) => (user === "root" ? [whoami, wipe] : whoami), {
      authenticate: async (request) => ({ user: request.headers.get("authorization") }),
    });
    const connect = (authorization) => officialClient(era, overHttp(closing(server).url, { authorization }));
    const [root, guest] = [await connect("root"), await connect("guest")];
    const callers = [root, guest, guest, root, guest, root];
    const results = await Promise.all(callers.map((client) => client.callTool({ name: "whoami" })));
    expect(results.map((result) => result.structuredContent)).toEqual(
      callers.map((client) => ({ user: client === root ? "root" : "guest" })),
    );
    expect(names((await root.listTools()).tools)).toEqual(["whoami", "wipe"]);
    expect(names((await guest.listTools()).tools)).toEqual(["whoami"]);
    await expect(guest.callTool({ name: "wipe" })).rejects.toThrow("not found");
    await expect(guest.callTool({ name: "wip" })).rejects.not.toThrow("wipe");
  });

  test("hears of list changes, and stops listening when it leaves", async () => {
    const box = watched();
    const { url } = closing(await serveHttp(box));
    let latest;
    const listChanged = { tools: { debounceMs: 0, onChanged: (_error, tools) => (latest = names(tools)) } };
    const client = await officialClient(era, overHttp(url), { listChanged });
    await until(() => box.listeners > 0);
    box.set.add(tool("added", () => 1));
    await until(() => latest);
    expect(latest).toEqual(["whoami", "added"]);
    await client.close();
    await until(() => box.listeners === 0);
  });

  test("aborts a call by hanging up", async () => {
    const { wait, state } = waitingTool();
    const client = await officialClient(era, overHttp(closing(await serveHttp(wait)).url));
    const call = client.callTool({ name: "wait" }).catch(() => "failed");
    await until(() => state.started);
    await client.close();
    await until(() => state.aborted);
    expect(await call).toBe("failed");
  });

  test("has its call aborted when the server closes", async () => {
    const { wait, state } = waitingTool();
    const server = await serveHttp(wait);
    const client = await officialClient(era, overHttp(server.url));
    client.callTool({ name: "wait" }).catch(() => {});
    await until(() => state.started);
    await server.close();
    expect(state.aborted).toBe(true);
    await expect(fetch(server.url)).rejects.toThrow();
  });

  test("is served by two processes behind a round-robin proxy", async () => {
    const children = [0, 1].map(() => spawn(process.execPath, [OUR_SERVER, "http"]));
    for (const child of children) closing({ close: () => child.kill() });
    const urls = await Promise.all(
      children.map(async ({ stdout }) => String(await once(stdout, "data")).trim()),
    );
    let turn = 0;
    const sessions: unknown[] = [];
    const proxy = await listen((request, response) => {
      const { method, headers } = request;
      const forward = httpRequest(urls[method === "POST" ? turn++ % 2 : 0], { method, headers }, (answer) => {
        sessions.push(answer.headers["mcp-session-id"]);
        answer.pipe(response.writeHead(answer.statusCode, answer.headers));
      });
      request.pipe(forward).on("error", () => response.destroy());
    });
    const client = await officialClient(era, overHttp(proxy.url));
    expect(names((await client.listTools()).tools)).toContain("pid");
    const pids = new Set();
    for (let i = 0; i < 4; i++) pids.add(Number((await client.callTool({ name: "pid" })).content[0].text));
    expect(pids).toEqual(new Set(children.map(({ pid }) => pid)));
    expect(new Set(sessions)).toEqual(new Set([undefined]));
  });
});

describe("Host and Origin", () => {
  const settings = {
    allowedHosts: ["Tools.example.com"],
    allowedOrigins: ["https://app.example.com/", "docs.example.com"],
  };
  test.each([
    [{ host: "localhost:3000" }, 200, 200],
    [{ host: "[::1]:3000", origin: "http://localhost:6274" }, 200, 200],
    [{ host: "tools.example.com:8443" }, 403, 200],
    [{ host: "other.example.com" }, 403, 403],
    [{ host: "localhost.example.com" }, 403, 403],
    [{ origin: "https://app.example.com" }, 403, 200],
    [{ origin: "http://app.example.com" }, 403, 403],
    [{ origin: "https://docs.example.com:8443" }, 403, 200],
    [{ origin: "null" }, 403, 403],
  ])("%j gets %i by default and %i with the settings", async (headers, byDefault, withSettings) => {
    const status = async (options?) => {
      const { fetch } = closing(await createMcpHandler(whoami, options));
      const response = await fetch(post(undefined, headers));
      await response.text();
      return response.status;
    };
    expect([await status(), await status(settings)]).toEqual([byDefault, withSettings]);
  });

  test("without a Host header, the URL is checked, before authentication", async () => {
    const handler = await createMcpHandler(whoami, { authenticate: () => false });
    expect((await handler.fetch(post("https://other.example.com/mcp"))).status).toBe(403);
  });

  test.each(["*", "https://example.com", "example.com:8080", ""])(
    "%j is refused as an allowed host",
    async (host) => {
      await expect(createMcpHandler(whoami, { allowedHosts: [host] })).rejects.toThrow("is not a host name");
    },
  );

  test("serveHttp listens on loopback, at one path, and checks too", async () => {
    const { url } = closing(await serveHttp(whoami));
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
    expect((await fetch(post(url, { origin: "https://other.example.com" }))).status).toBe(403);
    expect((await fetch(post(`${url}x`))).status).toBe(404);
    await expect(serveHttp(whoami, { port: Number(new URL(url).port) })).rejects.toThrow("EADDRINUSE");
  });
});

describe("authentication", () => {
  test.each([undefined, null, false, "", 0])("%j refuses with 401", async (verdict) => {
    const handler = await createMcpHandler(whoami, { authenticate: async () => verdict });
    const response = await handler.fetch(post());
    expect([response.status, response.headers.get("www-authenticate")]).toEqual([401, "Bearer"]);
  });

  test("a Response is sent as it is", async () => {
    const handler = await createMcpHandler(whoami, {
      authenticate: () => new Response("Pay up", { status: 402 }),
    });
    const response = await handler.fetch(post());
    expect([response.status, await response.text()]).toEqual([402, "Pay up"]);
  });

  const secret = new Error("password=hunter2");
  const fail = () => {
    throw secret;
  };
  test.each([
    ["the hook", whoami, fail],
    ["the choice of tools", fail, () => "ada"],
    ["the chosen toolbox", () => ({ definitions: fail, call: fail }), () => "ada"],
  ])("what %s throws reaches only onError", async (_case, tools, authenticate) => {
    const errors: unknown[] = [];
    const onError = (cause) => errors.push(cause);
    const response = await (
      await createMcpHandler(tools, { authenticate, onError, exposeErrors: true })
    ).fetch(post());
    expect(response.status).toBe(500);
    expect(await response.text()).not.toContain("hunter2");
    expect(errors).toEqual([secret]);
  });

  test("choosing tools per caller needs the hook", async () => {
    await expect(createMcpHandler(() => whoami)).rejects.toThrow("needs the authenticate option");
  });
});

test.each([
  [null, "{}"],
  ['{"a":1}', '{"a":1}'],
])("arguments sent as %j reach the dispatcher", async (args, text) => {
  const handler = await createMcpHandler(tool("echo", (args) => args));
  const response = await handler.fetch(post(undefined, {}, { name: "echo", arguments: args }));
  expect(await response.text()).toContain(`"text":${JSON.stringify(text)}`);
});

test("a closed handler ends its streams, and answers 503", async () => {
  const box = watched();
  const handler = await createMcpHandler(box);
  const headers = { accept: "text/event-stream", "mcp-protocol-version": "2025-11-25" };
  const stream = await handler.fetch(new Request("http://localhost/mcp", { headers }));
  await handler.close();
  expect(await stream.text()).toBe(": keepalive\n\n");
  expect(box.listeners).toBe(0);
  expect((await handler.fetch(post())).status).toBe(503);
});

test.each([
  [{ authenticate: null }, /`authenticate` must be a function/],
  [{ authenticate: "a token" }, /`authenticate` must be a function/],
  [{ allowedHosts: "intranet" }, /`allowedHosts` must be an array/],
  [{ allowedOrigins: "https://app.example.com" }, /`allowedOrigins` must be an array/],
])("a server does not start with %j", async (options, message) => {
  await expect(serveHttp(whoami, options).then(closing)).rejects.toThrow(message);
  await expect(createMcpHandler(whoami, options)).rejects.toThrow(message);
});
