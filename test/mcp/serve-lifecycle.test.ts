import { describe, expect, test } from "@jest/globals";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { connectMcp, createMcpHandler, serveHttp } from "toolcrib/mcp";
import { closing, ERAS, OUR_SERVER, officialClient, overHttp, post, tool, until } from "./support.js";

async function startHttp(options = {}, ...args: string[]) {
  const child = spawn(process.execPath, [OUR_SERVER, "http", ...args], {
    env: { OPTIONS: JSON.stringify(options) },
  });
  closing({ close: () => child.kill("SIGKILL") });
  return { child, exit: once(child, "exit"), url: String(await once(child.stdout, "data")).trim() };
}

/** Calls a tool, and sends SIGTERM once it has started. */
const callAndTerminate = (client, pid, name) =>
  client.callTool({ name, arguments: { ms: 1000 } }, { onprogress: () => process.kill(pid, "SIGTERM") });

describe.each(ERAS)("on SIGTERM, the call of a %s client", (era) => {
  test.each([
    ["the signal ends the process", [], [null, "SIGTERM"]],
    ["the program's own handler exits", ["own-handler"], [5, null]],
  ])("finishes, and then %s", async (_case, args, outcome) => {
    const { child, url, exit } = await startHttp({}, ...args);
    const result = await callAndTerminate(await officialClient(era, overHttp(url)), child.pid, "slow");
    expect([result.content[0].text, await exit]).toEqual(["done", outcome]);
  });

  test("is aborted after shutdownGraceMs, and the client is told that it had started", async () => {
    const { child, url, exit } = await startHttp({ shutdownGraceMs: 50 });
    const result = await callAndTerminate(await officialClient(era, overHttp(url)), child.pid, "wait");
    expect(result).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("may still have happened") }],
    });
    await exit;
  });

  test("finishes over stdio", async () => {
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [OUR_SERVER],
      stderr: "ignore",
    });
    const client = await officialClient(era, transport);
    const closed = new Promise((resolve) => (client.onclose = resolve));
    expect((await callAndTerminate(client, transport.pid, "slow")).content[0].text).toBe("done");
    await closed;
  });
});

test("a handler that is closing finishes its calls, and refuses new ones", async () => {
  let finish;
  const handler = await createMcpHandler(tool("whoami", () => new Promise((resolve) => (finish = resolve))));
  const running = handler.fetch(post());
  await until(() => finish);
  const closed = handler.close({ graceMs: Infinity });
  expect((await handler.fetch(post())).status).toBe(503);
  finish("finished");
  await closed;
  expect(await (await running).text()).toContain("finished");
});

test("a closed server leaves no signal listener", async () => {
  const before = process.listenerCount("SIGTERM");
  await (await serveHttp([])).close();
  expect(process.listenerCount("SIGTERM")).toBe(before);
});

describe("an idle connection", () => {
  test("stays open for longer than a load balancer's 60 s", async () => {
    const response = await fetch(closing(await serveHttp([])).url);
    expect(response.headers.get("keep-alive")).toBe("timeout=65");
  });

  test("serves a request that arrived while the server's thread was busy past the timeout, and closes later", async () => {
    const { url } = await startHttp({ keepAliveTimeoutMs: 2000 });
    const agent = new Agent({ keepAlive: true, maxSockets: 1 });
    // As a load balancer does, it ignores the server's Keep-Alive header.
    agent.keepSocketAlive = () => true;
    async function call(name, args = {}) {
      const message = post(url, {}, { name, arguments: args });
      const sent = request(url, { agent, method: "POST", headers: Object.fromEntries(message.headers) });
      const [response] = await once(sent.end(await message.text()), "response");
      await once(response.resume(), "end");
      return { status: response.statusCode, socket: sent.socket };
    }
    await call("block", { afterMs: 200, ms: 3500 });
    await sleep(500);
    const { status, socket } = await call("pid");
    expect(status).toBe(200);
    await once(socket, "close");
  });

  test("that the server closed while the client's thread was busy costs no call", async () => {
    const script = `
      const { toNodeHandler } = require("@modelcontextprotocol/node");
      const { createMcpHandler, McpServer } = require("@modelcontextprotocol/server");
      const respond = toNodeHandler(createMcpHandler(() => {
        const server = new McpServer({ name: "theirs", version: "1" }, { capabilities: { tools: { listChanged: false } } });
        server.registerTool("order", {}, () => (setTimeout(() => http.closeIdleConnections(), 200), { content: [] }));
        return server;
      }));
      const http = require("node:http").createServer(respond).listen(0, "127.0.0.1", () => console.log(http.address().port));`;
    const child = spawn(process.execPath, ["-e", script]);
    closing({ close: () => child.kill() });
    const box = closing(
      await connectMcp({ url: `http://127.0.0.1:${Number(await once(child.stdout, "data"))}/mcp` }),
    );
    await box.call("order");
    await sleep(50);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
    expect(await box.call("order")).toMatchObject({ ok: true });
  });
});
