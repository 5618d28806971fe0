import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { checkPolicy } from "../../../call/check-policy.js";
import { waitAtMost } from "../../wait.js";
import { checkDuration, checkGuards, type CloseOptions, type ShutdownOptions } from "../options.js";
import { hostName } from "../request-origin.js";
import { closeOnSigterm, shutdownGrace } from "../sigterm.js";
import { HANDLER_KEYS, type HandlerOptions, type ServedTools } from "./handler-options.js";
import { createMcpHandler } from "./handler.js";
import { loadNodeSdk } from "./node-adapter.js";
import { METADATA_PATH } from "./oauth.js";

/** The settings of `serveHttp`. */
export interface HttpOptions<Data = unknown> extends HandlerOptions<Data>, ShutdownOptions {
  /** The default, 0, takes a free port. */
  readonly port?: number | undefined;
  /** The address to listen on. The default is `127.0.0.1`, which only this machine can reach. */
  readonly host?: string | undefined;
  /** The default is `/mcp`. */
  readonly path?: string | undefined;
  /** How long an idle connection stays open. Keep it above your load balancer's timeout. The default is 65,000. */
  readonly keepAliveTimeoutMs?: number | undefined;
}

/** A server that is listening. */
export interface HttpServer {
  /** The endpoint to give to clients. */
  readonly url: string;
  /** Tells the clients that have subscribed that the resource at `uri` has changed. */
  resourceChanged(uri: string): void;
  /** Frees the port, and aborts the calls that are still running after `graceMs`. */
  close(options?: CloseOptions): Promise<void>;
}

/** The host in `url` for a server that listens on every address. */
const LOOPBACK = /* @__PURE__ */ new Map([
  ["0.0.0.0", "127.0.0.1"],
  ["[::]", "[::1]"],
]);
/** Above the 60 s after which most load balancers close an idle connection themselves. */
const KEEP_ALIVE_MS = 65_000;
/** How long a closing server waits for slow clients to read their last results. */
const FLUSH_MS = 2000;

function keepConnectionsAlive(server: Server, ms: number): void {
  server.keepAliveTimeout = ms;
  // After the thread was busy, timers run before sockets are read. Node would close a socket with a request waiting.
  server.on("timeout", (socket: Socket) => {
    const { bytesRead } = socket;
    setImmediate(() => socket.bytesRead === bytesRead && socket.destroy());
  });
}

/**
 * Serves tools over Streamable HTTP, to modern and legacy MCP clients. It is `createMcpHandler` on a port.
 *
 * @example
 * await serveHttp(new Weather(), { name: "weather", port: 3000 });
 */
export async function serveHttp<Data = unknown>(
  tools: ServedTools<Data>,
  options: HttpOptions<Data> = {},
): Promise<HttpServer> {
  checkPolicy(options, "serveHttp", [
    ...HANDLER_KEYS,
    "port",
    "host",
    "path",
    "keepAliveTimeoutMs",
    "shutdownGraceMs",
  ]);
  checkGuards(options);
  const {
    port = 0,
    host = "127.0.0.1",
    path = "/mcp",
    keepAliveTimeoutMs = KEEP_ALIVE_MS,
    shutdownGraceMs,
    ...forHandler
  } = options;
  if (!/^\/(?!\/)[^?#]*$/.test(path)) throw new TypeError(`'${path}' is not a path. Give one such as /mcp.`);
  const graceMs = shutdownGrace({ shutdownGraceMs });
  const { pathname } = new URL(path, "http://localhost");
  const listening = hostName(host);
  const ownName = LOOPBACK.get(listening) ?? listening;

  await loadNodeSdk();
  const allowedHosts = [ownName, ...(options.allowedHosts ?? [])];
  const handler = await createMcpHandler(tools, { ...forHandler, allowedHosts });
  const isServed = (url = ""): boolean =>
    url.split("?")[0]?.replace(/\/$/, "") === pathname.replace(/\/$/, "") ||
    (options.oauth !== undefined && url.startsWith(METADATA_PATH));
  const responses = new Set<ServerResponse>();
  const server = createServer((request, response) => {
    responses.add(response.once("close", () => responses.delete(response)));
    if (!server.listening) response.shouldKeepAlive = false;
    if (isServed(request.url)) void handler.node(request, response);
    else response.writeHead(404, { "content-type": "text/plain" }).end(`The MCP endpoint is ${pathname}\n`);
  });
  keepConnectionsAlive(server, checkDuration("keepAliveTimeoutMs", keepAliveTimeoutMs));
  await once(server.listen(port, listening.replace(/^\[|\]$/g, "")), "listening");

  return {
    url: `http://${ownName}:${(server.address() as AddressInfo).port}${pathname}`,
    resourceChanged: handler.resourceChanged,
    close: closeOnSigterm(graceMs, async (ms) => {
      const stopped = new Promise((resolve) => server.close(resolve));
      for (const response of responses) response.shouldKeepAlive = false;
      await handler.close({ graceMs: ms });
      await waitAtMost(
        FLUSH_MS,
        Promise.allSettled([...responses].map((response) => once(response, "close"))),
      );
      server.closeAllConnections();
      await stopped;
    }),
  };
}
