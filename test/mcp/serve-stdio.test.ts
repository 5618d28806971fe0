import { describe, expect, test } from "@jest/globals";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { spawnSync } from "node:child_process";
import { ERAS, OUR_SERVER, names, officialClient, until } from "./support.js";

describe.each(ERAS)("a %s client", (era) => {
  async function start(options = {}, serverOptions = {}) {
    const args = [OUR_SERVER];
    const env = { OPTIONS: JSON.stringify(serverOptions) };
    const transport = new StdioClientTransport({ command: process.execPath, args, env, stderr: "pipe" });
    const printed = { stderr: "" };
    transport.stderr.on("data", (chunk) => (printed.stderr += chunk));
    return { client: await officialClient(era, transport, options), printed };
  }

  test("calls tools, also with large arguments, and hears of list changes", async () => {
    let latest;
    const onChanged = (_error, tools) => (latest = names(tools));
    const { client } = await start({ listChanged: { tools: { debounceMs: 0, onChanged } } });
    await client.listTools();
    const sum = await client.callTool({ name: "add", arguments: { a: "1", b: 2 } });
    expect(sum.structuredContent).toEqual(era === "modern" ? 3 : { result: 3 });
    const length = await client.callTool({ name: "length", arguments: { text: "x".repeat(11_000_000) } });
    expect(length.content).toEqual([{ type: "text", text: "11000000" }]);
    await client.callTool({ name: "grow" });
    await until(() => latest);
    expect(latest.at(-1)).toBe("added");
    expect((await client.callTool({ name: "added" })).content).toEqual([{ type: "text", text: "new" }]);
  });

  test("has a request that is too large refused, while its other calls go on", async () => {
    const { client } = await start({}, { limits: { maxBytes: 1000 } });
    const other = client.callTool({ name: "slow", arguments: { ms: 300 } });
    const text = '{"id":7}\\"]'.repeat(200_000);
    await expect(client.callTool({ name: "length", arguments: { text, id: 8 } })).rejects.toMatchObject({
      code: -32602,
      message: expect.stringContaining("so nothing ran"),
    });
    expect((await other).content[0].text).toBe("done");
    expect((await client.callTool({ name: "length", arguments: { text: "ab" } })).content[0].text).toBe("2");
  });

  test("gets progress, and cancels a call", async () => {
    const { client, printed } = await start();
    const controller = new AbortController();
    const options = { signal: controller.signal, onprogress: () => controller.abort() };
    await expect(client.callTool({ name: "wait" }, options)).rejects.toThrow();
    await until(() => printed.stderr.includes("wait was aborted"));
  });
});

/** Pipes calls into the server and closes its input at once. It returns only if the process ends by itself. */
function pipe(...tools: string[]) {
  const clientInfo = { name: "test", version: "1" };
  const messages = [
    { method: "initialize", params: { protocolVersion: "2024-11-05", capabilities: {}, clientInfo } },
    ...tools.map((name) => ({ method: "tools/call", params: { name } })),
  ];
  const input = messages
    .map((message, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...message })}\n`)
    .join("");
  return spawnSync(process.execPath, [OUR_SERVER], {
    input,
    encoding: "utf8",
    timeout: 60_000,
  });
}

test("what a tool prints goes to standard error, and standard output holds only messages", () => {
  const { stdout, stderr } = pipe("chatty");
  const messages = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(messages[0].result.protocolVersion).toBe("2024-11-05");
  expect(stderr).toContain("from log\nfrom info\nfrom debug\nfrom write, with no newline");
  expect(messages[1].result.content).toEqual([{ type: "text", text: "said" }]);
});

test("the process ends with its input, despite a timer and a call that never ends", () => {
  const { status, stderr } = pipe("wait");
  expect(stderr).toBe("wait was aborted\ncleaned up\n");
  expect(status).toBe(0);
});

test("close() gives standard output back", () => {
  const script = `
    const { serveStdio } = require("toolcrib/mcp");
    serveStdio([]).then(async (server) => { console.log("during"); await server.close(); console.log("after"); });`;
  const { stdout, stderr, status } = spawnSync(process.execPath, ["-e", script], { encoding: "utf8" });
  expect({ stdout, stderr, status }).toEqual({ stdout: "after\n", stderr: "during\n", status: 0 });
});
