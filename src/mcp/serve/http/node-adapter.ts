import type * as NodeSdk from "@modelcontextprotocol/node";
import { checkPeer } from "../../../peers/check-peer.js";
import { missingPeer } from "../../missing-peer.js";
import type { RequestOptions } from "./handler-options.js";

/** The part of Node's `IncomingMessage` that identifies it. A structural type needs no `@types/node`. */
export interface NodeRequest {
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly readableEnded?: boolean;
  readonly body?: unknown;
}

/** The part of Node's `ServerResponse` that identifies it. */
export interface NodeResponse {
  writeHead(status: number): unknown;
  end(): unknown;
  destroy(): unknown;
}

/** Loads the SDK's adapter for `node:http`. */
export async function loadNodeSdk(): Promise<typeof NodeSdk> {
  checkPeer("Serving MCP over HTTP", "@modelcontextprotocol/node");
  return import("@modelcontextprotocol/node").catch(
    missingPeer("Serving MCP over HTTP", "@modelcontextprotocol/server", "@modelcontextprotocol/node"),
  );
}

/** Turns a handler of web requests into one of `node:http` requests, which never rejects. */
export function nodeAdapter(
  fetch: (request: Request, options: RequestOptions) => Promise<Response>,
  maxRequestBodySize: number,
  report: (cause: unknown) => void,
): (request: NodeRequest, response: NodeResponse, options?: RequestOptions) => Promise<void> {
  let loading: Promise<typeof NodeSdk> | undefined;
  return async (request, response, options) => {
    try {
      const { toNodeHandler } = await (loading ??= loadNodeSdk());
      // Express 4 sets `body` to `{}` even if no parser has read the stream.
      const parsedBody = options?.parsedBody ?? (request.readableEnded ? request.body : undefined);
      const handler = { fetch: (converted: Request) => fetch(converted, { ...options, parsedBody }) };
      const respond = toNodeHandler(handler, { maxRequestBodySize });
      await respond(
        request as NodeSdk.NodeIncomingMessageLike,
        response as unknown as NodeSdk.NodeServerResponseLike,
        parsedBody,
      );
    } catch (error) {
      report(error);
      response.destroy();
    }
  };
}
