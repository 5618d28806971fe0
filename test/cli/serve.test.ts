import { expect, test } from "@jest/globals";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { leanTsconfig } from "../schema-gen/scratch-project.js";
import { PRELUDE, project } from "./project.js";

const files = {
  "tools.js": `${PRELUDE}
    console.log("loading");
    setInterval(() => {}, 1000);
    export default [
      tool("double", ({ n }) => (console.log("doubling"), String(2 * n)), { n: { type: "integer" } }),
      tool("wipe", () => "wiped", {}, { needsApproval: true }),
    ];`,
  "tsconfig.json": leanTsconfig(),
  "greeter.ts": `import { tool, toolbox } from "toolcrib";
    @toolbox
    export class Greeter {
      /** Greets someone. */
      @tool greet(name: string) { return "Hello, " + name; }
    }`,
};
const { root, bin, start, run } = project(files);

async function withClient(transport, use) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  await use(client).finally(() => client.close());
}
const stdio = (...args) =>
  new StdioClientTransport({
    command: process.execPath,
    args: [bin, "serve", ...args],
    cwd: root,
    env: process.env,
    stderr: "ignore",
  });

test("a class that was never generated becomes an MCP server in one command", () =>
  withClient(stdio("greeter.ts"), async (client) => {
    expect(client.getServerVersion().name).toBe("greeter");
    expect((await client.listTools()).tools).toMatchObject([
      { name: "greet", description: "Greets someone." },
    ]);
    const { content } = await client.callTool({ name: "greet", arguments: { name: "Ada" } });
    expect(content).toEqual([{ type: "text", text: "Hello, Ada" }]);
  }));

test("standard output holds only the protocol, and the server ends with its input", async () => {
  const { child, done } = start("serve", "tools.js");
  const hello = {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "test", version: "1" },
  };
  const messages = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "double", arguments: { n: "4" } } },
  ];
  child.stdin.end(messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join(""));
  const { status, stdout, stderr } = await done;
  const answers = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(answers).toMatchObject([{ id: 1 }, { id: 2, result: { content: [{ text: "8" }] } }]);
  expect(stderr).toMatch(/loading[^]*doubling/);
  expect(status).toBe(0);
});

test.each([
  [[], "denied"],
  [["--yes"], "wiped"],
])("with flags %j, a tool that needs approval answers with %s", (flags, text) =>
  withClient(stdio("tools.js", ...flags), async (client) => {
    expect((await client.callTool({ name: "wipe", arguments: {} })).content[0].text).toContain(text);
  }),
);

test("--http serves on loopback until it is stopped, and a port in use is a clear error", async () => {
  const { child, done, shows } = start("serve", "tools.js", "--http", "0", "--json");
  const { url, tools } = JSON.parse((await shows(/^}/m)).stdout);
  expect([new URL(url).hostname, tools]).toEqual(["127.0.0.1", ["double", "wipe"]]);
  await withClient(new StreamableHTTPClientTransport(new URL(url)), async (client) => {
    expect((await client.callTool({ name: "double", arguments: { n: 4 } })).content[0].text).toBe("8");
  });
  const second = await run("serve", "tools.js", "--http", new URL(url).port);
  expect(second).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/EADDRINUSE.*\n.*another port.*\n$/),
  });
  child.kill("SIGTERM");
  expect((await done).status).toBe(0);
});

test("without the MCP SDK, it gives the whole install command", async () => {
  const bare = project(files, { bare: true });
  expect((await bare.run("serve", "tools.js")).stderr).toMatch(
    /npm install @modelcontextprotocol\/server\n$/,
  );
  const { status, stderr } = await bare.run("serve", "tools.js", "--http", "0");
  expect(status).toBe(1);
  expect(stderr).toMatch(/npm install (@modelcontextprotocol\/(server|node)\s){2}$/);
});

test.each([
  [["--search"], ["search_tools", "call_tool"], "call_tool", { name: "double", args: { n: 4 } }],
  [["--code"], ["run_code"], "run_code", { code: "return tools.double({ n: 4 });" }],
  [
    ["--search", "--code"],
    ["search_tools", "call_tool", "run_code"],
    "run_code",
    { code: "return tools.double({ n: 4 });" },
  ],
])("%j serves the tools through %j", (flags, offered, name, args) =>
  withClient(stdio("tools.js", ...flags), async (client) => {
    expect((await client.listTools()).tools.map((tool) => tool.name)).toEqual(offered);
    expect((await client.callTool({ name, arguments: args })).content).toEqual([{ type: "text", text: "8" }]);
  }),
);
