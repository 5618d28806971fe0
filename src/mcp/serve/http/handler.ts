import { checkPolicy } from "../../../call/check-policy.js";
import { reportFault } from "../../report-fault.js";
import { createApprovals } from "../approval/approvals.js";
import { Subscriptions } from "../content/subscriptions.js";
import { loadServerSdk } from "../load-sdk.js";
import { checkDuration, checkGuards, maxMessageBytes, type CloseOptions } from "../options.js";
import { originCheck } from "../request-origin.js";
import { RunningCalls } from "../running-calls.js";
import { exchange, type HttpEndpoint } from "./exchange.js";
import {
  HANDLER_KEYS,
  type HandlerOptions,
  type Identity,
  type NodeRequest,
  type NodeResponse,
  type RequestOptions,
  type ServedTools,
} from "./handler-options.js";
import { callerFactory, identityOf, isResponse } from "./identify-caller.js";
import { nodeAdapter } from "./node-adapter.js";
import { ResourceServer } from "./oauth.js";
import { readBody } from "./read-body.js";
import { refusal } from "./refusal.js";

/** An MCP endpoint to mount in your own server. */
export interface McpHandler {
  /** Answers a web `Request`, whatever its path. It never rejects. */
  // The `object` lets it be a route handler as it is, where a framework passes a context of its own.
  readonly fetch: (request: Request, options?: RequestOptions | object) => Promise<Response>;
  /** Answers a request of `node:http`, Express or Fastify. It needs `@modelcontextprotocol/node`, and never rejects. */
  readonly node: (
    request: NodeRequest,
    response: NodeResponse,
    options?: RequestOptions | object,
  ) => Promise<void>;
  /** Tells the clients that have subscribed through this process that the resource at `uri` has changed. */
  resourceChanged(uri: string): void;
  /** Ends the open streams, and aborts the calls that are still running after `graceMs`. Later requests get 503. */
  close(options?: CloseOptions): Promise<void>;
}

/** The options of a request that may have been through `identify` already. */
export interface EndpointRequestOptions extends RequestOptions {
  readonly identity?: Identity | undefined;
}

/** A handler for a framework that must know the caller before it hands over the request. */
export interface McpEndpoint extends McpHandler {
  /** Checks Host and Origin, then runs `oauth` and `authenticate`. Pass the outcome on as `identity`. It may reject. */
  identify(request: Request): Promise<Identity | Response>;
  /** The `WWW-Authenticate` header for a 401. */
  readonly challenge: string;
}

/**
 * Makes a Streamable HTTP endpoint for modern and legacy MCP clients. It checks Host and Origin, and keeps no
 * sessions, so any number of processes can share the load.
 */
export function createMcpHandler<Data = unknown>(
  tools: ServedTools<Data>,
  options: HandlerOptions<Data> = {},
): Promise<McpHandler> {
  return createEndpoint(tools, options);
}

/** `createMcpHandler`, with the parts that `toolcrib/nest` needs. */
export async function createEndpoint<Data>(
  tools: ServedTools<Data>,
  options: HandlerOptions<Data>,
): Promise<McpEndpoint> {
  checkPolicy(options, "The MCP server", HANDLER_KEYS);
  checkGuards(options);
  const sdk = await loadServerSdk();
  const report = (cause: unknown): void =>
    void reportFault(options, options.name ?? "toolcrib", "execution", "An MCP request failed", cause);
  const oauth = options.oauth === undefined ? undefined : new ResourceServer(sdk, options.oauth, report);
  const callerOf = callerFactory(tools, options, oauth);
  const allowedHosts = [...(options.allowedHosts ?? []), ...(oauth ? [oauth.resource.hostname] : [])];
  const whyRefused = originCheck(sdk, { ...options, allowedHosts });
  const maxBytes = maxMessageBytes(options);
  const approvals = createApprovals(sdk, options.askUser);
  const endpoint: HttpEndpoint = {
    sdk,
    options,
    oauth,
    approvals,
    running: new RunningCalls(),
    subscriptions: new Subscriptions(),
    streams: new Set(),
  };

  async function identify(request: Request): Promise<Identity | Response> {
    const reason = whyRefused(request);
    return reason === undefined ? identityOf(request, options, oauth) : refusal(403, reason);
  }

  async function answer(request: Request, given: EndpointRequestOptions): Promise<Response> {
    const metadata = oauth?.metadataResponse(request);
    if (metadata) return metadata;
    const identity = given.identity ?? (await identify(request));
    if (isResponse(identity)) return identity;
    const caller = await callerOf(request, identity, given);
    const read = await readBody(sdk, request, given.parsedBody, maxBytes);
    return isResponse(read) ? read : exchange(endpoint, caller, request, read.body);
  }

  const fetch: McpHandler["fetch"] = (request, given) =>
    answer(request, given ?? {}).catch((error: unknown) => {
      report(error);
      return refusal(500, "Internal server error");
    });
  return {
    identify,
    challenge: oauth?.unauthorized().headers.get("www-authenticate") ?? "Bearer",
    fetch,
    node: nodeAdapter(fetch, { maxBytes, needsBody: options.authenticate !== undefined, report }),
    resourceChanged: endpoint.subscriptions.announce,
    async close(closing) {
      const drained = endpoint.running.drain(checkDuration("graceMs", closing?.graceMs ?? 0));
      await Promise.all([drained, ...[...endpoint.streams].map((end) => end())]);
    },
  };
}
