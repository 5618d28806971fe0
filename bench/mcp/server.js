// node bench/mcp/server.js <contender> <number of tools>
// Serves the same zod tools on loopback, as each library's own guide does, and sends its parent the URL.
import { once } from "node:events";
import { createServer } from "node:http";
import { z } from "zod";

const [contender, count] = process.argv.slice(2);
const tools = Array.from({ length: Number(count) }, (_, index) => ({
  name: `add_${index}`,
  description: "Add two numbers.",
  parameters: z.object({ a: z.number(), b: z.number() }),
  execute: async ({ a, b }) => `sum=${a + b}`,
}));

async function listen(listener) {
  const server = createServer({ keepAliveTimeout: 65_000 }, listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  return server;
}

async function fastmcp(stateless) {
  const { FastMCP } = await import("fastmcp");
  const quiet = () => {};
  const logger = { debug: quiet, info: quiet, log: quiet, warn: quiet, error: console.error };
  const server = new FastMCP({ name: "bench", version: "1.0.0", logger });
  server.addTools(tools);
  // It does not tell which port it got for 0.
  const probe = await listen();
  const { port } = probe.address();
  await once(probe.close(), "close");
  await server.start({ transportType: "httpStream", httpStream: { host: "127.0.0.1", port, stateless } });
  return `http://127.0.0.1:${port}/mcp`;
}

const SERVERS = {
  async toolcrib() {
    const [{ defineTool }, { serveHttp }] = await Promise.all([import("toolcrib"), import("toolcrib/mcp")]);
    return (await serveHttp(tools.map((tool) => defineTool(tool)))).url;
  },
  async "bare SDK"() {
    const { createMcpHandler, McpServer } = await import("@modelcontextprotocol/server");
    const { toNodeHandler } = await import("@modelcontextprotocol/node");
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: "bench", version: "1.0.0" });
      for (const { name, description, parameters, execute } of tools) {
        server.registerTool(name, { description, inputSchema: parameters }, async (args) => ({
          content: [{ type: "text", text: await execute(args) }],
        }));
      }
      return server;
    });
    return `http://127.0.0.1:${(await listen(toNodeHandler(handler))).address().port}/mcp`;
  },
  "fastmcp, stateless": () => fastmcp(true),
  "fastmcp, sessions": () => fastmcp(false),
};

process.once("disconnect", () => process.exit());
process.send(await SERVERS[contender]());
