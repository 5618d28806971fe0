import { afterEach } from "@jest/globals";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { defineTool } from "toolcrib";

export const ERAS = ["modern", "legacy"] as const;
export const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

export const fixture = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
/** fixtures/our-server.js, as test/harness/bundle-server.js has bundled it. */
export const { OUR_SERVER } = process.env;

const opened: { close(): unknown }[] = [];
afterEach(async () => {
  for (const thing of opened.splice(0).reverse()) await thing.close();
});

/** Closes `thing` when the test ends. */
export function closing<T extends { close(): unknown }>(thing: T): T {
  opened.push(thing);
  return thing;
}

export const tool = (name: string, execute, more = {}) =>
  defineTool({ name, description: `Does ${name}.`, parameters: { type: "object" }, execute, ...more });

/** The official client, held to one era. */
export async function officialClient(era, transport, options = {}) {
  const versionNegotiation = { mode: era === "modern" ? { pin: "2026-07-28" } : ("legacy" as const) };
  const client = closing(new Client({ name: "test", version: "1" }, { versionNegotiation, ...options }));
  await client.connect(transport);
  return client;
}

export const overHttp = (url: string, headers = {}) =>
  new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });

/** A plain HTTP server on loopback. */
export async function listen(listener: RequestListener, port = 0) {
  const server = createServer(listener).listen(port, "127.0.0.1");
  await once(server, "listening");
  return closing({
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`,
    close: () => server.close().closeAllConnections(),
  });
}

/** Waits until `check` holds. The test's own timeout is the limit. */
export async function until(check: () => unknown) {
  while (!(await check())) await new Promise((resolve) => setTimeout(resolve, 10).unref());
}

/** A zombie counts as gone: in a container, nothing may reap it. */
export function isRunning(pid: number) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).includes("Z");
  } catch (error) {
    if (error.status === 1) return false;
    throw error;
  }
}

export const names = (tools: readonly { name: string }[]) => tools.map(({ name }) => name);

/** A tool that runs until it is aborted, and what has happened to it. */
export function waitingTool() {
  const state = { started: false, aborted: false };
  const wait = tool("wait", (_args, { signal }) => {
    state.started = true;
    return new Promise(() => signal.addEventListener("abort", () => (state.aborted = true)));
  });
  return { wait, state };
}

/** A call as a legacy client sends it. */
export function post(url = "http://localhost/mcp", headers = {}, params: object = { name: "whoami" }) {
  return new Request(url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  });
}
