import { beforeAll, describe, expect, test } from "@jest/globals";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler as sdkHandler, McpServer } from "@modelcontextprotocol/server";
import { execFileSync } from "node:child_process";
import { filtered, prefixed, ToolBoxSet, ToolResult, toToolBox, wrapped } from "toolcrib";
import { addToMcpServer, connectMcp, serveHttp } from "toolcrib/mcp";
import { largeResults } from "toolcrib/results";
import { searchable } from "toolcrib/search";
import { buildShop } from "./shop.js";
import { closing, ERAS, listen, names, officialClient, overHttp, PNG, until } from "./support.js";

let Shop, Help, built;
beforeAll(async () => void ({ Shop, Help } = built = await buildShop()), 300_000);

const authenticate = ({ headers }) => ({ user: { name: headers.get("x-user") ?? "ada" } });
const letter = { type: "ref/prompt", name: "letter" };

test("the class compiles, and its resources and prompts are no tools", async () => {
  expect([built.warnings, built.project.compile("--noEmit")]).toEqual([[], ""]);
  const box = toToolBox(new Shop());
  expect(names(box.definitions())).toEqual(["latest", "browse"]);
  for (const name of ["terms", "review"]) expect((await box.call(name)).error.kind).toBe("not-found");
});

test("toolcrib list shows them", () => {
  const { bin } = JSON.parse(built.project.read("node_modules/toolcrib/package.json"));
  const text = execFileSync(process.execPath, [bin.toolcrib, "list", built.project.path("shop.ts")], {
    encoding: "utf8",
  });
  expect(text).toContain("order (resource shop://orders/{id})\n  One order.\n    id: integer");
  expect(text).toContain("letter (prompt)");
  expect(text).toMatch(/2 tools, .*; 11 resources; 4 prompts/);
});

test("a server does not start with two resources at one URI", async () => {
  const start = serveHttp([new Help(), prefixed(new Help(), "old_")]);
  await expect(start).rejects.toThrow("both have the URI help://manual");
});

describe.each(ERAS)("a %s client", (era) => {
  async function connect(url, headers = {}, options = {}) {
    const client = await officialClient(era, overHttp(url, headers), options);
    return {
      client,
      read: async (uri) => (await client.readResource({ uri })).contents,
      get: async (name, args?) => (await client.getPrompt({ name, arguments: args })).messages,
      suggest: async (ref, name, value = "", more = {}) =>
        (await client.complete({ ref, argument: { name, value }, ...more })).completion,
    };
  }
  async function serve(tools = new Shop(), options = {}) {
    const errors: Error[] = [];
    const server = closing(
      await serveHttp(tools, { authenticate, onError: (cause) => errors.push(cause), ...options }),
    );
    return { server, errors, ...(await connect(server.url)) };
  }
  async function subscribe(client, ...uris) {
    const changed: string[] = [];
    client.setNotificationHandler(
      "notifications/resources/updated",
      ({ params }) => void changed.push(params.uri),
    );
    if (era === "modern") await client.listen({ resourceSubscriptions: uris });
    else await Promise.allSettled(uris.map((uri) => client.subscribeResource({ uri })));
    return changed;
  }

  test("lists resources, templates and prompts", async () => {
    const { client } = await serve();
    const { resources } = await client.listResources();
    expect(names(resources)).toEqual(["terms", "latest", "logo", "photo", "page"]);
    expect(resources[0]).toEqual({
      uri: "shop://terms",
      name: "terms",
      title: "Terms",
      description: "The terms.",
      mimeType: "text/plain",
      icons: [{ src: "https://shop.test/t.png" }],
    });
    expect((await client.listResourceTemplates()).resourceTemplates).toMatchObject([
      { uriTemplate: "shop://orders/{id}" },
      { name: "file", mimeType: "application/json" },
    ]);
    expect((await client.listPrompts()).prompts[0]).toEqual({
      name: "letter",
      description: "Write to a customer.",
      arguments: [
        { name: "tone", required: true },
        { name: "name", description: "The customer.", required: true },
        ...["words", "speed", "signed"].map((name) => ({ name, required: false })),
        { name: "items", description: "(as JSON)", required: false },
      ],
    });
    await expect(client.callTool({ name: "terms" })).rejects.toMatchObject({ code: -32602 });
  });

  test("reads text, JSON and bytes, each with its MIME type", async () => {
    const { read } = await serve();
    for (const [uri, content] of Object.entries({
      "shop://terms": { mimeType: "text/plain", text: "No refunds." },
      "shop://orders/7": { mimeType: "application/json", text: '{"id":7,"owner":"ada"}' },
      "shop://orders/latest": { mimeType: "text/plain", text: "the latest" },
      "shop://logo": { mimeType: "image/png", blob: "iVBORw==" },
      "shop://photo": { mimeType: "image/png", blob: PNG },
    }))
      expect(await read(uri)).toEqual([{ uri, ...content }]);
  });

  test("has a URI's values decoded and converted, also without repair", async () => {
    const { read } = await serve(new Shop(), { repair: false });
    const [{ text }] = await read(
      "shop://files/a/caf%C3%A9%20b?code=007&raw=true&since=2024-05-01T00:00:00Z",
    );
    expect(JSON.parse(text)).toEqual({ path: "a/café b", year: 2024, raw: true, code: "007" });
    expect((await read("shop://files/12"))[0].text).toBe('{"path":"12","raw":false}');
  });

  test("has a URI split as a file name would be", async () => {
    const { read } = await serve(new Help());
    expect((await read("help://b/x/y/a.b.md"))[0].text).toBe('["b","x/y","a.b","md"]');
    expect((await read("help://a.b.md/all"))[0].text).toBe('["a.b","md"]');
  });

  test("gets an error for a bad URI, and nothing of a fault", async () => {
    const { read, errors } = await serve();
    for (const [path, code, message] of [
      ["orders/abc", -32602, "id: expected"],
      ["orders/0", -32602, "Invalid arguments for order"],
      ["orders/9007199254740993", -32602, "Invalid arguments for order"],
      ["orders/14", -32602, "That order is archived."],
      ["orders/13", -32603, /Tool execution failed$/],
      ...[
        "orders/101",
        "orders/1/2",
        "orders/",
        "orders/%E0",
        "orders/1?user=bob",
        "files/a/%2E%2E/b",
        "files/..%5Cb",
      ].map((path) => [path, -32602, "not found"]),
    ])
      await expect(read(`shop://${path}`)).rejects.toMatchObject({
        code,
        message: expect.stringMatching(message),
      });
    expect(errors.map(({ message }) => message)).toEqual(["password=hunter2"]);
  });

  test("gets prompts with converted arguments, and with media in their place", async () => {
    const { get, errors } = await serve(new Shop(), { repair: false });
    const says = (text, role = "user") => ({ role, content: { type: "text", text } });
    const picture = { role: "user", content: { type: "image", data: PNG, mimeType: "image/png" } };
    const args = { tone: "formal", name: "42", words: "", signed: "true", items: '["a"]' };
    expect(await get("letter", args)).toEqual([says('["ada","formal","42",50,true,["a"]]')]);
    expect(await get("review")).toEqual([says("Look:"), picture, says("Nice.", "assistant")]);
    expect(await get("caption")).toEqual([says("Caption it."), picture]);
    await expect(get("letter", { ...args, tone: "rude" })).rejects.toThrow("tone: expected one of");
    await expect(get("letter", { ...args, user: "bob" })).rejects.toThrow("user: unknown property");
    await expect(get("terms")).rejects.toMatchObject({ code: -32602 });
    await expect(get("broken")).rejects.toMatchObject({ code: -32603 });
    expect(errors).toMatchObject([{ message: expect.stringContaining("`broken` must return a text") }]);
  });

  test("gets completions from a type, or from a function that knows the caller", async () => {
    const { suggest, server } = await serve();
    expect((await suggest(letter, "tone", "F")).values).toEqual(["formal", "friendly"]);
    expect((await suggest(letter, "speed")).values).toEqual(["standard", "express"]);
    expect((await suggest(letter, "signed")).values).toEqual(["true", "false"]);
    expect((await suggest(letter, "words")).values).toEqual([]);
    expect((await suggest(letter, "name", "A", { context: { arguments: { tone: "!" } } })).values).toEqual([
      "Ann!",
      "Abe!",
    ]);
    expect((await (await connect(server.url, { "x-user": "bob" })).suggest(letter, "name")).values).toEqual([
      "Al",
    ]);
    const ids = await suggest({ type: "ref/resource", uri: "shop://orders/{id}" }, "id");
    expect([ids.values.length, ids.values[1], ids.total, ids.hasMore]).toEqual([100, "1", 150, true]);
    await expect(suggest({ ...letter, name: "other" }, "a")).rejects.toMatchObject({ code: -32602 });
  });

  test("gets meta, icons and extensions, as an app needs them", async () => {
    const setup = ({ mcp }) => void mcp.registerTool("extra", {}, () => ({ content: [] }));
    const { client, read } = await serve(new Shop(), {
      extensions: [{ id: "io.modelcontextprotocol/ui", setup }],
    });
    expect(client.getServerCapabilities().extensions).toHaveProperty(["io.modelcontextprotocol/ui"]);
    expect((await client.listTools()).tools.at(-1)).toMatchObject({
      _meta: { ui: { resourceUri: "ui://shop" } },
      icons: [{ src: "https://shop.test/b.png" }],
    });
    expect(await client.callTool({ name: "browse" })).toMatchObject({
      content: [{ text: "Opened." }],
      _meta: { cart: 2 },
    });
    expect((await client.callTool({ name: "extra" })).content).toEqual([]);
    const [{ text, ...page }] = await read("ui://shop");
    expect([text.length, page]).toEqual([
      300_000,
      { uri: "ui://shop", mimeType: "text/html;profile=mcp-app", _meta: { ui: { prefersBorder: true } } },
    ]);
  });

  test("is held to the middleware and limits of sets and wrappers, which pass them on", async () => {
    const seen: string[] = [];
    const middleware = [(call, next) => (seen.push(`${call.definition.kind} ${call.name}`), next())];
    const inner = new ToolBoxSet([new Shop(), new Help()], { middleware, maxResultChars: 1000 });
    const { read, get, suggest } = await serve(largeResults(searchable(prefixed(inner, "a_"))));
    await read("help://manual");
    await get("a_review");
    await suggest({ ...letter, name: "a_letter" }, "name");
    expect(seen).toEqual(["resource help_manual", "prompt review", "prompt letter"]);
    const [{ text, mimeType }] = await read("ui://shop");
    expect([text.length < 1300, text.endsWith("<p>"), mimeType]).toEqual([true, false, "text/plain"]);
  });

  test("gets what middleware has made of the text, still as JSON and as messages", async () => {
    async function redact(_call, next) {
      const result = await next();
      return { ...result, text: result.text.replace(/ada|Nice/, "***") };
    }
    const { read, get } = await serve(new Shop(), { middleware: [redact] });
    expect(await read("shop://orders/7")).toMatchObject([
      { mimeType: "application/json", text: '{"id":7,"owner":"***"}' },
    ]);
    expect((await get("review")).at(-1)).toEqual({
      role: "assistant",
      content: { type: "text", text: "***." },
    });
  });

  test("sees, reads and completes only what is in its own list", async () => {
    const shop = new Shop();
    const { client, read, get, suggest } = await serve(({ user }) =>
      filtered(shop, ({ name }) => user.name === "bob" || name === "terms" || name === "review"),
    );
    expect(names((await client.listResources()).resources)).toEqual(["terms"]);
    expect(names((await client.listPrompts()).prompts)).toEqual(["review"]);
    for (const hidden of [
      () => read("shop://orders/7"),
      () => get("caption"),
      () => suggest(letter, "name"),
      () => suggest(letter, "tone"),
    ])
      await expect(hidden()).rejects.toMatchObject({ code: -32602 });
  });

  test("needs the scopes of a resource, a prompt and its completions", async () => {
    const oauth = {
      resource: "https://shop.test/mcp",
      issuer: "https://auth.test",
      verifier: {
        verifyAccessToken: async (token) => ({ token, clientId: "app", scopes: [token], expiresAt: 4e9 }),
      },
      toolScopes: ({ name }) => (name === "terms" ? [] : ["staff"]),
    };
    const { url } = closing(await serveHttp(new Shop(), { oauth, authenticate }));
    const [guest, staff] = [
      await connect(url, { authorization: "Bearer guest" }),
      await connect(url, { authorization: "Bearer staff" }),
    ];
    expect(await guest.read("shop://terms")).toHaveLength(1);
    for (const ask of [
      (as) => as.read("shop://orders/7"),
      (as) => as.get("review"),
      (as) => as.suggest(letter, "name"),
    ]) {
      await expect(ask(guest)).rejects.toThrow(/scope|lacks staff/i);
      await ask(staff);
    }
  });

  test("has its user asked about a resource that needs approval", async () => {
    const { server, read } = await serve(new Shop(), { needsApproval: true, askUser: true });
    await expect(read("shop://terms")).rejects.toThrow("cannot ask its user");
    const asking = await connect(server.url, {}, { capabilities: { elicitation: {} } });
    asking.client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: {} }));
    expect((await asking.read("shop://terms"))[0].text).toBe("No refunds.");
    await expect(asking.read("shop://nothing")).rejects.toThrow("not found");
  });

  test("hears of changes to the resources that it subscribed to and may read", async () => {
    const around = (call, next) => (call.name === "logo" ? ToolResult.failure(call.name, "No.") : next());
    const middleware = [(call, next) => (call.args.id === 9 ? ToolResult.failure(call.name, "No.") : next())];
    const { server, client } = await serve(wrapped(new Shop(), { around, middleware }));
    const refused = ["shop://logo", "shop://orders/9", "shop://orders/14", "shop://orders/101"];
    const changed = await subscribe(client, ...refused, "shop://orders/7");
    await until(() => {
      for (const uri of [...refused, "shop://orders/8", "shop://orders/7"]) server.resourceChanged(uri);
      return changed.length > 0;
    });
    expect(new Set(changed)).toEqual(new Set(["shop://orders/7"]));
  });

  test("reads and completes resources that share a name, under the rules for that name", async () => {
    const seen = [];
    const middleware = [(call, next) => (seen.push(call.name), next())];
    const { read, suggest } = await serve(prefixed([new Shop(), new built.Archive()], "p_"), { middleware });
    expect((await read("archive://3"))[0].text).toBe("archived 3");
    expect((await read("shop://orders/3"))[0].text).toContain("ada");
    expect((await suggest({ type: "ref/resource", uri: "archive://{id}" }, "id")).values).toEqual(["3"]);
    expect(seen).toEqual(["p_order", "p_order", "p_order"]);
  });

  test("hears when a set gains resources", async () => {
    const set = new ToolBoxSet(new Help());
    let latest;
    const listChanged = { resources: { debounceMs: 0, onChanged: (_error, list) => (latest = names(list)) } };
    const { server } = await serve(set);
    await connect(server.url, {}, { listChanged });
    // The stream of a legacy client opens some time after it has connected.
    for (let count = 0; !latest; count++) {
      set.add(
        wrapped(new Help(), {
          isPure: true,
          mapTool: (one) =>
            one.name === "help_manual" ? { ...one, name: `n${count}`, uri: `help://${count}` } : undefined,
          sourceName: () => "help_manual",
        }),
      );
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    expect(latest).toContain("n0");
  });

  test("reads, approves and hears of changes over stdio", async () => {
    const transport = new StdioClientTransport({ command: process.execPath, args: [built.server] });
    const client = await officialClient(era, transport, { capabilities: { elicitation: {} } });
    client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: {} }));
    expect((await client.readResource({ uri: "shop://orders/7" })).contents[0].text).toContain("ada");
    expect((await client.getPrompt({ name: "review" })).messages).toHaveLength(3);
    const changed = await subscribe(client, "shop://terms");
    await client.callTool({ name: "change", arguments: { uris: ["shop://logo", "shop://terms"] } });
    await until(() => changed.length > 0);
    expect(changed).toEqual(["shop://terms"]);
  });

  test("finds them beside an McpServer's own", async () => {
    const handler = sdkHandler(() => {
      const server = new McpServer({ name: "theirs", version: "1" });
      addToMcpServer(server, [new Shop(), new Help()], { data: { user: { name: "bob" } } });
      server.registerResource("own", "own://a", {}, ({ href }) => ({
        contents: [{ uri: href, text: "own" }],
      }));
      server.registerPrompt("own", {}, () => ({ messages: [] }));
      return server;
    });
    const { client, read, get, suggest } = await connect((await listen(toNodeHandler(handler))).url);
    expect(names((await client.listResources()).resources).slice(-2)).toEqual(["help_manual", "own"]);
    expect(names((await client.listPrompts()).prompts).slice(-2)).toEqual(["broken", "own"]);
    expect([(await read("own://a"))[0].text, (await read("help://manual"))[0].text]).toEqual([
      "own",
      "Read me.",
    ]);
    expect([await get("own"), (await suggest(letter, "name")).values]).toEqual([[], ["Al"]]);
  });

  test("of our own offers a model the resources as one tool, under its policy", async () => {
    const { server } = await serve();
    const needsApproval = ({ args }) => args.uri === "shop://terms";
    const box = closing(
      await connectMcp({ url: server.url, protocol: era, offerResources: true, needsApproval, onError() {} }),
    );
    const read = (uri?) => box.call("read_resource", { uri });
    expect((await read()).text).toMatch(/shop:\/\/logo.*shop:\/\/orders\/{id}/);
    expect((await read("shop://orders/7")).text).toContain('{"id":7,"owner":"ada"}');
    expect((await read("shop://photo")).content).toMatchObject([{ type: "image", data: PNG }]);
    expect((await read("shop://orders/0")).text).toContain("Invalid arguments for order");
    expect((await read("shop://terms")).error.kind).toBe("denied");
    expect((await box.getPrompt("review")).map(({ role, text }) => `${role}: ${text}`)).toEqual([
      "user: Look:",
      "user: ",
      "assistant: Nice.",
    ]);
  });
});
