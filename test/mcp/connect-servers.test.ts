import { expect, test } from "@jest/globals";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { McpServer as McpServerV1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connectMcpServers, serveHttp } from "toolcrib/mcp";
import { raw } from "./raw-server.js";
import { closing, listen, tool } from "./support.js";

function saved(content: string | Buffer) {
  const folder = mkdtempSync(join(tmpdir(), "toolcrib-mcp-"));
  closing({ close: () => rmSync(folder, { recursive: true }) });
  writeFileSync(join(folder, "mcp.json"), content);
  return join(folder, "mcp.json");
}

async function remote() {
  const tools = [tool("whoami", (_args, { data }) => data), tool("wipe", () => "wiped")];
  return closing(
    await serveHttp(tools, { authenticate: ({ headers }) => headers.get("authorization") ?? "nobody" }),
  ).url;
}

test("servers become one prefixed set, and those that fail are reported", async () => {
  const [local, broken, url] = [raw(), raw(["crash"]), await remote()];
  const entry = ({ options: { command, args, env } }) => ({ command, args, env: { ...env, PORT: 8080 } });
  const mcpServers = {
    "my files": entry(local),
    broken: entry(broken),
    missing: { command: "toolcrib-no-such-program" },
    unset: { url, headers: { Authorization: "${input:key}" } },
    malformed: { command: "node", args: "server.js" },
    off: { ...entry(local), disabled: true },
    tracker: {
      type: "streamable-http",
      url,
      headers: { Authorization: "${SCHEME:-Bearer} ${env:TOKEN}" },
      disabledTools: ["wipe"],
    },
  };
  const reported: string[] = [];
  const tools = closing(
    await connectMcpServers(saved(JSON.stringify({ mcpServers })), {
      variables: { TOKEN: "t0ken" },
      needsApproval: ({ name }) => name === "my_files_die",
      onError: (_cause, { name }) => reported.push(name),
      serverOptions: () => ({ onStderr() {} }),
    }),
  );
  expect([...tools.servers.keys()]).toEqual(["my files", "tracker"]);
  expect(reported).toEqual(["broken", "missing", "unset", "malformed"]);
  expect([...tools.failures.values()].map(({ message }) => message)).toEqual(
    ["DATABASE_URL is not set", "was not found", "input:key is not set", '"args" must be an array'].map(
      (text) => expect.stringContaining(text),
    ),
  );
  expect((await tools.call("my_files_echo", { a: 1 })).text).toBe('{"a":1}');
  expect((await tools.call("tracker_whoami")).text).toBe("Bearer t0ken");
  expect((await tools.call("tracker_wipe")).error.kind).toBe("not-found");
  expect((await tools.call("my_files_die")).error.kind).toBe("denied");
  await tools.close();
  expect([local.pids().length, local.running()]).toEqual([1, []]);
});

test.each([
  ["a byte order mark", (url) => `\uFEFF{"mcpServers":{"a":{"url":"${url}"}}}`],
  ["UTF-16", (url) => Buffer.from(`\uFEFF{"mcpServers":{"a":{"url":"${url}"}}}`, "utf16le")],
  ["comments and trailing commas", (url) => `{\r\n// Mine\r\n"mcpServers":{"a":{/* x */"url":"${url}",},},}`],
  ["VS Code's keys", (url) => `{"inputs":[],"servers":{"a":{"type":"http","url":"${url}"}}}`],
  ["Windsurf's keys", (url) => `{"mcpServers":{"a":{"serverUrl":"${url}"}}}`],
  ["an empty section beside a full one", (url) => `{"mcpServers":{},"servers":{"a":{"url":"${url}"}}}`],
  ["every tool allowed", (url) => `{"mcpServers":{"a":{"url":"${url}","tools":["*"]}}}`],
  ["a serverUrl entry at the root", (url) => `{"a":{"serverUrl":"${url}"}}`],
  ["its entries at the root", (url) => `{"a":{"url":"${url}"}}`],
])("a file with %s loads", async (_case, content) => {
  expect(closing(await connectMcpServers(saved(content(await remote())))).names()).toEqual([
    "a_whoami",
    "a_wipe",
  ]);
});

test.each([
  ['{"mcpServers":{"a":{\n  "command":"C:\\hunter2"}}}', /mcp\.json:2:13 is not valid JSON.*backslash/],
  ['{"mcpServers":{"a":{"env":{"KEY":hunter2}}}}', /mcp\.json:1:34 is not valid JSON/],
  ['{"mcpServer":{"a":{"command":"hunter2"}}}', /must have an "mcpServers" object/],
  [Buffer.from('{"mcpServers":{"é":{}}}', "latin1"), /is not UTF-8/],
])("the file %s is refused with its cause, and is not quoted", async (content, message) => {
  const error = await connectMcpServers(saved(content)).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("hunter2");
});

test("an entry's list of tools is followed under any client's key, or the entry is refused", async () => {
  const url = await remote();
  const includes = ["includeTools", "tools", "allowedTools", "enabled_tools"].map((key) => [key, ["whoami"]]);
  const excludes = ["excludeTools", "disabled_tools", "blockedTools"].map((key) => [key, ["wi*"]]);
  const followed = [...includes, ...excludes];
  const lists = [...followed, ["toolFilter", { only: ["whoami"] }], ["allowTools", "whoami"]];
  const mcpServers = Object.fromEntries(lists.map(([key, list]) => [key, { url, [key as string]: list }]));
  const tools = closing(await connectMcpServers({ mcpServers }, { onError() {} }));
  expect(tools.names()).toEqual(followed.map(([key]) => `${key}_whoami`));
  expect([...tools.failures.keys()]).toEqual(["toolFilter", "allowTools"]);
});

test("a variable without braces is replaced where it is the whole value", async () => {
  const url = await remote();
  const values = { a: "$KEY", b: "Bearer $KEY", c: "%KEY%", d: "pa$KEY", e: "$ecret", unset: "$NO_SUCH_KEY" };
  const mcpServers = Object.fromEntries(
    Object.entries(values).map(([name, Authorization]) => [name, { url, headers: { Authorization } }]),
  );
  const tools = closing(await connectMcpServers({ mcpServers }, { variables: { KEY: "k" }, onError() {} }));
  const sent = await Promise.all([..."abcde"].map(async (name) => (await tools.call(`${name}_whoami`)).text));
  expect(sent).toEqual(["k", "Bearer k", "k", "pa$KEY", "$ecret"]);
  expect(tools.failures.get("unset").message).toContain("NO_SUCH_KEY is not set");
});

test("the folder variables of a relative cwd are those of its absolute path", async () => {
  const headers = { Authorization: "${workspaceFolder} ${workspaceFolderBasename}" };
  const mcpServers = { a: { url: await remote(), headers } };
  const tools = closing(await connectMcpServers({ mcpServers }, { cwd: "test" }));
  expect((await tools.call("a_whoami")).text).toBe(`${join(process.cwd(), "test")} test`);
});

test("an HTTP+SSE server works, and is connected again after its stream ends", async () => {
  const transports: SSEServerTransport[] = [];
  const { url } = await listen(async (request, response) => {
    if (request.method === "POST") return transports.at(-1).handlePostMessage(request, response);
    const server = closing(new McpServerV1({ name: "old", version: "1" }));
    server.registerTool("count", { annotations: { readOnlyHint: true } }, async () => {
      if (transports.length === 1) await transports[0].close();
      return { content: [{ type: "text", text: String(transports.length) }] };
    });
    transports.push(new SSEServerTransport("/messages", response));
    await server.connect(transports.at(-1));
  });
  const tools = closing(
    await connectMcpServers({ mcpServers: { old: { type: "sse", url } } }, { onError() {} }),
  );
  expect((await tools.call("old_count")).text).toBe("2");
});
