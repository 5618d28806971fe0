import type * as Sdk from "@modelcontextprotocol/server";
import { checkPolicy } from "../../call/check-policy.js";
import { factsOf } from "../../toolbox/own-box.js";
import type { ToolBox } from "../../toolbox/tool-box.js";
import { isToolSource, toToolBox, type ToolSource } from "../../toolbox/to-tool-box.js";
import { missingPeer } from "../missing-peer.js";
import { reportFault } from "../report-fault.js";
import { changeStream } from "./change-stream.js";
import { createServer } from "./create-server.js";
import { checkGuards, maxMessageBytes, type OriginOptions, type ServeOptions } from "./options.js";
import { originCheck } from "./request-origin.js";

type Verdict<Caller> = Caller | Response | false | null | undefined | "";

/** The settings of `createMcpHandler`. */
export interface HandlerOptions<Caller = unknown> extends ServeOptions, OriginOptions {
  /**
   * Runs on every request. What it returns is the caller, which tools get as `context.data`. A falsy value refuses
   * with 401, and a `Response` is sent as it is. If it throws, the client gets a bare 500 and `onError` the error.
   * To read the body, read that of `request.clone()`.
   */
  readonly authenticate?: ((request: Request) => Verdict<Caller> | Promise<Verdict<Caller>>) | undefined;
}

/** The tools for everyone, or a function that chooses them, on each request, for the caller that `authenticate` gave. */
export type ServedTools<Caller = unknown> =
  ToolSource | ((caller: Caller) => ToolSource | Promise<ToolSource>);

/** An MCP endpoint, to mount in any server that speaks `Request` and `Response`. */
export interface McpHandler {
  /** Answers one request, whatever its path. It never rejects. */
  readonly fetch: (request: Request) => Promise<Response>;
  /** Aborts the calls that are running, and ends the open streams. Later requests get 503. */
  close(): Promise<void>;
}

function refusal(status: number, message: string, headers?: Record<string, string>): Response {
  return Response.json({ jsonrpc: "2.0", error: { code: -32000, message }, id: null }, { status, headers });
}

function toolChooser<Caller>(
  tools: ServedTools<Caller>,
  options: HandlerOptions<Caller>,
): (caller: Caller) => ToolBox | Promise<ToolBox> {
  if (typeof tools === "function" && !isToolSource(tools.prototype)) {
    if (options.authenticate) return async (caller) => toToolBox(await tools(caller));
    throw new TypeError(
      "A function that chooses the tools per caller needs the authenticate option. " +
        "To serve the function itself as a tool, wrap it in functionTool().",
    );
  }
  const box = toToolBox(tools);
  // Tools that are not ready should stop the program now, not fail each request.
  box.definitions();
  return () => box;
}

function asksForOlderStream(sdk: typeof Sdk, { method, headers }: Request): boolean {
  return (
    method === "GET" &&
    sdk.SUPPORTED_PROTOCOL_VERSIONS.includes(headers.get("mcp-protocol-version") ?? "") &&
    (headers.get("accept") ?? "").includes("text/event-stream")
  );
}

/**
 * Makes a Streamable HTTP endpoint for current and older MCP clients. It checks Host and Origin, and keeps no state
 * between requests, so any number of processes can share the load.
 */
export async function createMcpHandler<Caller = unknown>(
  tools: ServedTools<Caller>,
  options: HandlerOptions<Caller> = {},
): Promise<McpHandler> {
  checkPolicy(options, "The MCP server");
  checkGuards(options);
  const toolsFor = toolChooser(tools, options);
  const sdk = await import("@modelcontextprotocol/server").catch(
    missingPeer("Serving MCP", "@modelcontextprotocol/server"),
  );
  const whyRefused = originCheck(sdk, options);
  /** How to end each call and stream that is open. */
  const open = new Set<() => unknown>();
  let closed = false;

  const report = (cause: unknown): void =>
    void reportFault(options, options.name ?? "toolcrib", "execution", "An MCP request failed", cause);

  // Each request gets an SDK handler and server of its own, so nothing of one caller can reach another.
  function exchange(request: Request, box: ToolBox, caller: unknown): Promise<Response> {
    const handler = sdk.createMcpHandler(
      () => {
        try {
          const { server } = createServer(sdk, box, options, caller);
          server.server.use("tools/call", (call, context, next) => {
            const end = (): Promise<void> => server.close();
            open.add(end);
            return next(call, context).finally(() => open.delete(end));
          });
          return server;
        } catch (error) {
          report(error);
          throw error;
        }
      },
      {
        maxRequestBodySize: maxMessageBytes(options),
        bus: {
          publish() {},
          subscribe(listener) {
            const unsubscribe = box.onChange?.(() => listener({ kind: "tools_list_changed" }));
            open.add(handler.close);
            return () => {
              unsubscribe?.();
              open.delete(handler.close);
            };
          },
        },
      },
    );
    return handler.fetch(request);
  }

  async function answer(request: Request): Promise<Response> {
    const reason = whyRefused(request);
    if (reason !== undefined) return refusal(403, reason);
    const caller = await options.authenticate?.(request);
    if (options.authenticate && !caller)
      return refusal(401, "Unauthorized", { "www-authenticate": "Bearer" });
    if (isResponse(caller)) return caller;
    // Without `authenticate` there is no caller, and `toolsFor` asks for none.
    const box = await toolsFor(caller as Caller);
    if (closed) return refusal(503, "The server is closed");
    if (asksForOlderStream(sdk, request) && !factsOf(box).isFixed)
      return changeStream(box, request.signal, open);
    return exchange(request, box, caller);
  }

  return {
    fetch: (request) =>
      answer(request).catch((error: unknown) => {
        report(error);
        return refusal(500, "Internal server error");
      }),
    async close() {
      closed = true;
      await Promise.all([...open].map((end) => end()));
    },
  };
}

/** Frameworks bring `Response` classes of their own. Taking one for a caller would let a refused request in. */
function isResponse(value: unknown): value is Response {
  const { status, arrayBuffer } = (value ?? {}) as Partial<Response>;
  return typeof status === "number" && typeof arrayBuffer === "function";
}
