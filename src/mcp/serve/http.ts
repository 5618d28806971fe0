import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { missingPeer } from "../missing-peer.js";
import { createMcpHandler, type HandlerOptions, type ServedTools } from "./handler.js";
import { checkGuards, maxMessageBytes } from "./options.js";
import { hostName } from "./request-origin.js";

/** The settings of `serveHttp`. */
export interface HttpOptions<Caller = unknown> extends HandlerOptions<Caller> {
  /** The default, 0, takes a free port. */
  readonly port?: number | undefined;
  /** The address to listen on. The default is `127.0.0.1`, which only this machine can reach. */
  readonly host?: string | undefined;
  /** The default is `/mcp`. */
  readonly path?: string | undefined;
}

/** A server that is listening. */
export interface HttpServer {
  /** The endpoint to give to clients. */
  readonly url: string;
  /** Aborts the calls that are running, and frees the port. */
  close(): Promise<void>;
}

/** What to call a server that listens on every address. */
const LOOPBACK = /* @__PURE__ */ new Map([
  ["0.0.0.0", "127.0.0.1"],
  ["[::]", "[::1]"],
]);

/** Serves tools over Streamable HTTP, to current and older MCP clients. It is `createMcpHandler` on a port. */
export async function serveHttp<Caller = unknown>(
  tools: ServedTools<Caller>,
  options: HttpOptions<Caller> = {},
): Promise<HttpServer> {
  checkGuards(options);
  const { port = 0, host = "127.0.0.1", path = "/mcp", allowedHosts = [] } = options;
  if (!/^\/(?!\/)[^?#]*$/.test(path)) throw new TypeError(`'${path}' is not a path. Give one such as /mcp.`);
  const { pathname } = new URL(path, "http://localhost");
  const listening = hostName(host);
  const ownName = LOOPBACK.get(listening) ?? listening;

  const { toNodeHandler } = await import("@modelcontextprotocol/node").catch(
    missingPeer("Serving MCP over HTTP", "@modelcontextprotocol/server", "@modelcontextprotocol/node"),
  );
  const handler = await createMcpHandler(tools, { ...options, allowedHosts: [ownName, ...allowedHosts] });
  const respond = toNodeHandler(handler, { maxRequestBodySize: maxMessageBytes(options) });
  const server = createServer((request, response) => {
    if (request.url?.split("?")[0]?.replace(/\/$/, "") === pathname.replace(/\/$/, "")) {
      respond(request, response).catch(() => response.destroy());
    } else {
      response.writeHead(404, { "content-type": "text/plain" }).end(`The MCP endpoint is ${pathname}\n`);
    }
  });
  await once(server.listen(port, listening.replace(/^\[|\]$/g, "")), "listening");

  return {
    url: `http://${ownName}:${(server.address() as AddressInfo).port}${pathname}`,
    async close() {
      const stopped = new Promise((resolve) => server.close(resolve));
      await handler.close();
      server.closeAllConnections();
      await stopped;
    },
  };
}
