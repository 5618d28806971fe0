// A minimal MCP client. The official one costs as much as a server, and would hide the differences between them.
import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";

const VERSIONS = { modern: "2026-07-28", legacy: "2025-11-25" };
const TIMEOUT_MS = 120_000;

/** Connects to `urls` as a load balancer would: each call goes to the next one, unless there is a session. */
export async function connect(urls, era) {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const version = VERSIONS[era];
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  let id = 0;

  async function post(message, more) {
    const url = urls[headers["mcp-session-id"] ? 0 : id % urls.length];
    const sent = request(url, {
      agent,
      method: "POST",
      headers: { ...headers, ...more },
      timeout: TIMEOUT_MS,
    });
    sent.on("timeout", () => sent.destroy(new Error("No answer")));
    const [response] = await once(sent.end(JSON.stringify({ jsonrpc: "2.0", ...message })), "response");
    return { session: response.headers["mcp-session-id"], body: await text(response) };
  }

  if (era === "legacy") {
    const params = {
      protocolVersion: version,
      capabilities: {},
      clientInfo: { name: "bench", version: "1" },
    };
    const { session } = await post({ id, method: "initialize", params });
    if (session) headers["mcp-session-id"] = session;
    await post({ method: "notifications/initialized" }, { "mcp-protocol-version": version });
  }
  headers["mcp-protocol-version"] = version;
  const envelope = {
    "io.modelcontextprotocol/protocolVersion": version,
    "io.modelcontextprotocol/clientCapabilities": {},
  };

  return {
    /** Whether the call gave the right answer. */
    async call(name) {
      const a = ++id;
      const params = { name, arguments: { a, b: 1 }, ...(era === "modern" && { _meta: envelope }) };
      const routing = era === "modern" ? { "mcp-method": "tools/call", "mcp-name": name } : {};
      const answer = await post({ id, method: "tools/call", params }, routing).catch(() => undefined);
      return answer?.body.includes(`"sum=${a + 1}"`) === true;
    },
    close: () => agent.destroy(),
  };
}
