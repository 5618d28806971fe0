import { describe, expect, test } from "@jest/globals";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import express from "express";
import fastify from "fastify";
import { Hono } from "hono";
import { setTimeout as sleep } from "node:timers/promises";
import { filtered, ToolBoxSet } from "toolcrib";
import { createMcpHandler, serveHttp } from "toolcrib/mcp";
import { closing, ERAS, listen, names, officialClient, overHttp, post, tool } from "./support.js";

const whoami = tool("whoami", async ({ ms = 0 }, context) => (await sleep(ms), context.data));
const all = new ToolBoxSet([whoami, tool("wipe", () => "wiped")]);
const forUser = (user) => ({
  data: { user },
  tools: filtered(all, ({ name }) => user === "root" || name !== "wipe"),
});

function underExpress(...parsers) {
  return async (handler) => {
    const app = express();
    app.use(...parsers, (req, _res, next) => ((req.user = req.headers.authorization), next()));
    app.all("/mcp", (req, res) => handler.node(req, res, forUser(req.user)));
    const { url } = await listen(app);
    return (authorization) => overHttp(url, { authorization });
  };
}

/** Each mounts a handler, and gives the function that makes a user's transport. */
const FRAMEWORKS = {
  Express: underExpress(),
  "Express with a JSON parser": underExpress(express.json()),
  "Express with a raw parser": underExpress(express.raw({ type: "*/*" })),
  "Express with an unread empty body": underExpress((req, _res, next) => ((req.body = {}), next())),
  async Fastify(handler) {
    const app = closing(fastify({ forceCloseConnections: true }));
    app.addHook("onRequest", async (request) => void (request.user = request.headers.authorization));
    app.all("/mcp", (request, reply) =>
      handler.node(request.raw, reply.hijack().raw, { ...forUser(request.user), parsedBody: request.body }),
    );
    const url = await app.listen({ host: "127.0.0.1", port: 0 });
    return (authorization) => overHttp(`${url}/mcp`, { authorization });
  },
  async Hono(handler) {
    const app = new Hono();
    app.use(async (c, next) => (c.set("user", c.req.header("authorization")), next()));
    app.all("/mcp", (c) => handler.fetch(c.req.raw, forUser(c.get("user"))));
    return (authorization) =>
      new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), {
        requestInit: { headers: { authorization } },
        fetch: async (url, init) => app.fetch(new Request(url, init)),
      });
  },
};

describe.each(ERAS)("a %s client", (era) => {
  test.each(Object.keys(FRAMEWORKS))("gets only its own data and tools under %s", async (framework) => {
    const transportOf = await FRAMEWORKS[framework](closing(await createMcpHandler([])));
    const users = ["root", "ada", "bob"];
    const clients = await Promise.all(users.map((user) => officialClient(era, transportOf(user))));
    const results = await Promise.all(
      clients.map((client, index) => client.callTool({ name: "whoami", arguments: { ms: 30 - index * 10 } })),
    );
    expect(results.map((result) => result.structuredContent.user)).toEqual(users);
    expect(names((await clients[0].listTools()).tools)).toEqual(["whoami", "wipe"]);
    expect(names((await clients[1].listTools()).tools)).toEqual(["whoami"]);
    await expect(clients[1].callTool({ name: "wipe" })).rejects.toThrow("not found");
  });

  test("makes the server look at one tool for a call, however many there are", async () => {
    const seen = new Set();
    const many = new ToolBoxSet(Array.from({ length: 500 }, (_, index) => tool(`t${index}`, () => index)));
    const { url } = closing(await serveHttp(filtered(many, ({ name }) => Boolean(seen.add(name)))));
    seen.clear();
    const client = await officialClient(era, overHttp(url));
    expect((await client.callTool({ name: "t321" })).content[0].text).toBe("321");
    expect([...seen]).toEqual(["t321"]);
  });

  test("gets the toolbox's description as instructions", async () => {
    const box = { description: "Manages orders.", definitions: () => [], call() {} };
    const client = await officialClient(era, overHttp(closing(await serveHttp(box)).url));
    expect(client.getInstructions()).toBe("Manages orders.");
  });

  test("passes its trace context in _meta, or else in headers", async () => {
    const seen: unknown[] = [];
    const box = {
      definitions: () => [whoami.definition],
      call: (name, args, options) => (seen.push(options.traceContext), all.call(name, args)),
    };
    const headers = { traceparent: "from-header", tracestate: "a=1" };
    const client = await officialClient(era, overHttp(closing(await serveHttp(box)).url, headers));
    await client.callTool({
      name: "whoami",
      _meta: { traceparent: "from-meta", baggage: "b=2", other: "x" },
    });
    await client.callTool({ name: "whoami" });
    expect(seen).toEqual([{ traceparent: "from-meta", baggage: "b=2" }, headers]);
  });
});

test("an array of the same sources is not indexed again, and a changed one is", async () => {
  let looks = 0;
  const counted = filtered(all, () => ++looks > 0);
  const extra = tool("extra", () => "ran");
  const handler = await createMcpHandler([]);
  const call = async (tools, name) => (await handler.fetch(post(undefined, {}, { name }), { tools })).text();
  const sources = [extra, counted];
  await call(sources, "extra");
  looks = 0;
  expect([await call([extra, counted], "extra"), looks]).toEqual([expect.stringContaining("ran"), 0]);
  sources.pop();
  expect(await call(sources, "wipe")).toContain("not found");
});

test("authenticate can read the body of a node:http request", async () => {
  const authenticate = async (request) => (await request.clone().json()).params.name;
  const { url } = closing(await serveHttp(whoami, { authenticate }));
  expect(await (await fetch(post(url))).text()).toContain('"text":"whoami"');
});

test("data given with a request does not get it past authenticate", async () => {
  const handler = await createMcpHandler(whoami, { authenticate: () => false });
  expect((await handler.fetch(post(), forUser("root"))).status).toBe(401);
});

test.each([
  ["a body that was read and not passed on", async (request) => void (await request.json()), /parsedBody/],
  ["tools that are undefined", async () => ({ tools: undefined }), /`tools` is undefined/],
])("%s is reported to the developer", async (_case, prepare, message) => {
  const errors: Error[] = [];
  const handler = await createMcpHandler(all, { onError: (cause) => errors.push(cause) });
  const request = post();
  expect((await handler.fetch(request, await prepare(request))).status).toBe(500);
  expect(errors).toEqual([expect.objectContaining({ message: expect.stringMatching(message) })]);
});

test.each([
  ["not JSON", "{", 400],
  ["too large", " ".repeat(2 ** 20 + 11), 413],
])("a body that is %s is refused", async (_case, body, status) => {
  const handler = await createMcpHandler(all, { limits: { maxBytes: 10 } });
  expect((await handler.fetch(new Request(post(), { body }))).status).toBe(status);
  expect((await fetch(post((await listen(handler.node)).url), { body })).status).toBe(status);
});
