import { describe, expect, test } from "@jest/globals";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { ToolBoxSet } from "toolcrib";
import { connectMcp } from "toolcrib/mcp";
import { raw } from "./raw-server.js";
import { closing, fixture, OUR_SERVER, names, PNG, until } from "./support.js";

describe("the list of tools", () => {
  test("is gathered from all pages", async () => {
    const more = Array.from({ length: 200 }, (_, index) => ({
      name: `t${index}`,
      inputSchema: { type: "object" },
    }));
    const box = await raw([], more).connect();
    expect(names(box.definitions()).slice(-200)).toEqual(names(more));
  });

  test("follows changes, also inside a set", async () => {
    const set = new ToolBoxSet([await raw().connect()]);
    const changed = new Promise((resolve) => set.onChange(() => resolve(names(set.definitions()))));
    await set.call("grow");
    expect(await changed).toContain("added");
    expect((await set.call("added", { content: [] })).ok).toBe(true);
  });

  test("has only the tools that a model can call", async () => {
    const extras = {
      needsTask: { execution: { taskSupport: "required" } },
      mayBeTask: { execution: { taskSupport: "optional" } },
      appOnly: { _meta: { ui: { visibility: ["app"] } } },
      appAndModel: { _meta: { ui: { visibility: ["model", "app"] } } },
    };
    const { connect, errors } = raw(
      [],
      Object.entries(extras).map(([name, more]) => ({ name, inputSchema: {}, ...more })),
    );
    expect(names((await connect()).definitions()).filter((name) => name in extras)).toEqual([
      "mayBeTask",
      "appAndModel",
    ]);
    expect(errors).toEqual([]);
  });

  test("may have a pattern that only Python can compile", async () => {
    const inputSchema = { type: "object", properties: { id: { type: "string", pattern: "(?P<id>\\d+)" } } };
    const box = await raw([], [{ name: "python", inputSchema }]).connect();
    expect((await box.call("python", { id: "7", content: [] })).ok).toBe(true);
    expect((await box.call("python", { id: {} })).error.kind).toBe("invalid-arguments");
  });

  test("survives broken schemas", async () => {
    const { connect, errors } = raw(
      [],
      [
        { name: "noType", inputSchema: {}, description: null, annotations: "none" },
        { name: "notAnObject", inputSchema: { type: "string" } },
        { name: "badRef", inputSchema: { type: "object", properties: { a: { $ref: "#/gone" } } } },
        {
          name: "badOutput",
          inputSchema: { type: "object" },
          outputSchema: { type: "object", $ref: "#/gone" },
        },
        { name: "arrayOutput", inputSchema: { type: "object" }, outputSchema: { type: "array" } },
        { name: "echo", inputSchema: { type: "object" } },
        null,
      ],
    );
    const box = await connect();
    expect(errors).toHaveLength(2);
    expect(names(box.definitions()).slice(-4)).toEqual(["noType", "badRef", "badOutput", "arrayOutput"]);
    expect((await box.call("badRef", { a: 1 })).error.kind).toBe("invalid-definition");
    for (const name of ["echo", "noType", "badOutput", "arrayOutput"]) {
      expect(await box.call(name, { content: [] })).toMatchObject({ ok: true });
    }
  });
});

describe("a call", () => {
  test("gets no defaults, even through a set", async () => {
    const inputSchema = { type: "object", properties: { structuredContent: { default: { filled: true } } } };
    const box = await raw([], [{ name: "defaults", inputSchema }]).connect();
    const content = [{ type: "text", text: "plain" }];
    expect((await new ToolBoxSet([box]).call("defaults", { content })).value).toBe("plain");
  });

  test("runs under the connection's policy as well as its own", async () => {
    const order: string[] = [];
    const note = (name) => (_call, next) => (order.push(name), next());
    const policy = {
      middleware: [note("connection")],
      needsApproval: true,
      approve: ({ args }) => args.go === 1,
    };
    const box = await raw().connect(policy);
    expect((await box.call("echo", { go: 1 }, { middleware: [note("call")] })).text).toBe('{"go":1}');
    expect(order).toEqual(["call", "connection"]);
    expect((await box.call("echo", {}, { needsApproval: false })).error.kind).toBe("denied");
  });

  test("keeps every kind of content", async () => {
    const content = [
      { type: "text", text: "Here." },
      { type: "audio", data: "AAAA", mimeType: "audio/wav" },
      { type: "resource", resource: { uri: "file:///a.png", mimeType: "image/png", blob: PNG } },
      { type: "resource", resource: { uri: "file:///a.txt", text: "inside" } },
      { type: "resource_link", name: "b", uri: "file:///b.txt", description: "The other one." },
    ];
    const box = await raw().connect();
    expect(await box.call("answer", { content })).toMatchObject({
      text: "Here.\nResource file:///a.txt:\ninside\nResource b: file:///b.txt\nThe other one.",
      content: [
        { type: "audio", data: "AAAA", mimeType: "audio/wav" },
        { type: "image", data: PNG, mimeType: "image/png" },
      ],
    });
    expect(await box.call("answer", { content: [], structuredContent: { a: 1 } })).toMatchObject({
      text: '{"a":1}',
      json: { a: 1 },
    });
    expect((await box.call("answer", { content: [content[1]] })).text).not.toBe("");
    expect(await box.call("answer", { content: [], isError: true })).toMatchObject({
      ok: false,
      text: expect.stringContaining("failed"),
    });
  });

  test.each([
    [["Found one."], { id: 7 }, 'Found one.\n{"id":7}'],
    [["7"], { count: 7 }, '7\n{"count":7}'],
    [['{ "id": 7 }'], { id: 7 }, '{ "id": 7 }'],
    [['{"id":7,"note":null}'], { id: 7 }, '{"id":7,"note":null}'],
    [["hello"], { result: "hello" }, "hello"],
    [["1", "2"], { result: [1, 2] }, "1\n2"],
    [[], { result: [] }, '{"result":[]}'],
  ])(
    "with the text %j and the structured content %j shows the model %j",
    async (texts, structuredContent, text) => {
      const content = texts.map((text) => ({ type: "text", text }));
      const result = await (await raw().connect()).call("answer", { content, structuredContent });
      expect(result).toMatchObject({ text, json: structuredContent });
    },
  );

  test("whose result misses the output schema succeeds, and the developer is told", async () => {
    const outputSchema = { type: "object", required: ["id"] };
    const { connect, errors } = raw([], [{ name: "typed", inputSchema: { type: "object" }, outputSchema }]);
    const result = await (await connect()).call("typed", { content: [], structuredContent: { name: "Ada" } });
    expect(result).toMatchObject({ ok: true, json: { name: "Ada" } });
    expect(errors.map(({ message }) => message)).toEqual([expect.stringMatching(/output schema.*id/s)]);
  });

  test("shows the model a server's complaint about arguments, but not its internal errors", async () => {
    const { connect, errors } = raw();
    const box = await connect();
    const refused = await box.call("echo", { rpcError: { code: -32602, message: "a must be even" } });
    expect(refused).toMatchObject({ error: { kind: "invalid-arguments" }, text: "a must be even" });
    const internal = { rpcError: { code: -32603, message: "table users is locked" } };
    expect((await box.call("echo", internal)).text).toBe("The MCP server answered with an error");
    expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining("table users is locked")]);
    expect((await box.call("echo", internal, { exposeErrors: true })).text).toContain(
      "table users is locked",
    );
  });

  test("that hangs ends with the policy's timeout, and the next one works", async () => {
    const box = await raw().connect();
    expect((await box.call("hang", {}, { timeoutMs: 50 })).error.kind).toBe("timeout");
    expect((await box.call("echo")).ok).toBe(true);
  });
});

describe("the era", () => {
  test.each([
    ["refuses the question", [], 1],
    ["ignores it", ["ignore-probe"], 1],
    ["exits on it", ["exit-on-probe"], 2],
    ["logs to standard output", ["noisy"], 1],
  ])("is found for an older server that %s", async (_case, quirks, starts) => {
    const { connect, pids } = raw(quirks);
    expect((await (await connect()).call("echo", { a: 1 })).text).toBe('{"a":1}');
    expect(pids()).toHaveLength(starts);
  });

  test.each(["serve", "reject"])(
    "is modern for a slow starter that would %s older clients",
    async (legacy) => {
      const { connect, running } = raw();
      const box = await connect({
        args: [fixture("slow-modern-server.js"), legacy],
        connectTimeoutMs: 100_000,
      });
      expect((await box.call("hello")).json).toEqual([1]);
      expect(running()).toHaveLength(1);
    },
  );

  test.each([
    ["modern", 3],
    ["legacy", { result: 3 }],
  ])("%s works with our own server, cancellation and changes included", async (protocol, json) => {
    let stderr = "";
    const args = [OUR_SERVER];
    const box = closing(
      await connectMcp({ command: process.execPath, args, protocol, onStderr: (text) => (stderr += text) }),
    );
    expect((await box.call("add", { a: 1, b: 2 })).json).toEqual(json);
    const controller = new AbortController();
    await box.call("wait", {}, { signal: controller.signal, onProgress: () => controller.abort() });
    await until(() => stderr.includes("wait was aborted"));
    await box.call("grow");
    await until(() => names(box.definitions()).includes("added"));
  });
});

describe("a server that fails", () => {
  test("to be found", async () => {
    await expect(connectMcp({ command: "toolcrib-no-such-program" })).rejects.toThrow(
      "The MCP server 'toolcrib-no-such-program' was not found.",
    );
    await expect(raw().connect({ cwd: fixture("nowhere") })).rejects.toThrow("is not a folder");
  });

  test("to start is reported with its status and standard error", async () => {
    await expect(raw(["crash"]).connect()).rejects.toThrow(
      /exited with status 3\.\n.*\nDATABASE_URL is not set$/,
    );
  });

  test.each(["mute", "mute-list"])("to answer (%s) is ended, though it ignores SIGTERM", async (quirk) => {
    const { connect, running } = raw([quirk, "stubborn"]);
    await expect(connect({ connectTimeoutMs: 500 })).rejects.toThrow("did not answer within 500 ms");
    expect(running()).toEqual([]);
  });

  test("to answer can be given up with a signal", async () => {
    const { connect, pids, running } = raw(["mute"]);
    const controller = new AbortController();
    const connecting = connect({ signal: controller.signal });
    await until(() => pids().length > 0);
    controller.abort(new Error("enough"));
    await expect(connecting).rejects.toThrow("enough");
    expect(running()).toEqual([]);
  });

  test.each([
    ["die", "exited with status 7"],
    ["dieLeavingHelper", "exited with status 7"],
    ["closeOutput", "closed its standard output"],
  ])(
    "later (%s), without reconnect, fails the running calls and the next, and leaves nothing",
    async (name, what) => {
      const { connect, running, errors } = raw();
      const box = await connect({ reconnect: false });
      const results = [...(await Promise.all([box.call("hang"), box.call(name)])), await box.call("echo")];
      const mayHaveRun = expect.stringContaining(`The MCP server ${what}; its work may still have happened`);
      expect(results.map(({ text }) => text)).toEqual([mayHaveRun, mayHaveRun, `The MCP server ${what}`]);
      if (name === "die") expect(errors[0].message).toContain("out of memory");
      expect(running()).toEqual([]);
    },
  );
});

describe("no process is left", () => {
  test("after close(), not even a stubborn one behind a launcher", async () => {
    const { connect, running } = raw(["launcher", "stubborn"]);
    const box = await connect();
    const hanging = box.call("hang");
    expect(running()).toHaveLength(2);
    await Promise.all([box.close(), box.close()]);
    expect(running()).toEqual([]);
    for (const result of [await hanging, await box.call("echo")]) {
      expect(result).toMatchObject({ ok: false, text: "The connection to the MCP server is closed" });
    }
  });

  test.each([
    ["exits", "process.exit(0)", [0, null]],
    ["gets Ctrl-C", "process.kill(process.pid, 'SIGINT')", [null, "SIGINT"]],
    ["is killed", "process.kill(process.pid, 'SIGKILL')", [null, "SIGKILL"]],
    ["closes the box, and so has nothing left to do", "box.close()", [0, null]],
    [
      "handles a signal, with the server still there to use",
      `process.once('SIGTERM', async () => process.exit((await box.call('echo')).ok ? 5 : 6));
       process.kill(process.pid, 'SIGTERM')`,
      [5, null],
    ],
  ])("when the program %s", async (_case, ending, outcome) => {
    const { options, pids, running } = raw(["stubborn"]);
    const script = `require("toolcrib/mcp").connectMcp(JSON.parse(process.argv[1])).then((box) => { ${ending} })`;
    const program = spawn(process.execPath, ["-e", script, JSON.stringify(options)]);
    expect(await once(program, "exit")).toEqual(outcome);
    expect(pids()).toHaveLength(1);
    await until(() => running().length === 0);
  });
});

test.each([undefined, {}, { command: "" }, { command: "a", url: "http://localhost" }])(
  "%j says neither which program nor which URL",
  async (options) => {
    await expect(connectMcp(options)).rejects.toThrow("either { command, args } or { url }");
  },
);

test("an error quotes the server without its keys or control codes", async () => {
  const script = "console.error('\\u202e', process.env.API_KEY, process.env.ROOT); process.exitCode = 1";
  const env = { API_KEY: "sk-live-123456789", ROOT: "/srv/documents" };
  const connecting = connectMcp({
    command: process.execPath,
    args: ["-e", script],
    env,
    protocol: "legacy",
    onStderr() {},
  });
  await expect(connecting).rejects.toThrow("\\u202e [hidden] /srv/documents");
});
