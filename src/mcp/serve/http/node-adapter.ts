import type * as NodeSdk from "@modelcontextprotocol/node";
import { text } from "node:stream/consumers";
import { checkPeer } from "../../../peers/check-peer.js";
import { missingPeer } from "../../missing-peer.js";
import type { NodeRequest, NodeResponse, RequestOptions } from "./handler-options.js";

/** Loads the SDK's adapter for `node:http`. */
export async function loadNodeSdk(): Promise<typeof NodeSdk> {
  checkPeer("Serving MCP over HTTP", "@modelcontextprotocol/node");
  return import("@modelcontextprotocol/node").catch(
    missingPeer("Serving MCP over HTTP", "@modelcontextprotocol/server", "@modelcontextprotocol/node"),
  );
}

interface AdapterSettings {
  readonly maxBytes: number;
  /** Whether the web `Request` must have the body, for `authenticate` to read. */
  readonly needsBody: boolean;
  report(cause: unknown): void;
}

/** A copy of a request whose body is empty. It saves making and reading a web stream for each call. */
function withoutBody({
  method,
  url,
  headers,
}: NodeSdk.NodeIncomingMessageLike): NodeSdk.NodeIncomingMessageLike {
  return { method, url, headers, async *[Symbol.asyncIterator]() {} };
}

/** Turns a handler of web requests into one of `node:http` requests, which never rejects. */
export function nodeAdapter(
  fetch: (request: Request, options: RequestOptions) => Promise<Response>,
  { maxBytes, needsBody, report }: AdapterSettings,
): (request: NodeRequest, response: NodeResponse, options?: RequestOptions) => Promise<void> {
  let loading: Promise<typeof NodeSdk> | undefined;
  return async (request, response, options) => {
    const incoming = request as NodeSdk.NodeIncomingMessageLike;
    const outgoing = response as unknown as NodeSdk.NodeServerResponseLike;
    try {
      const { toNodeHandler } = await (loading ??= loadNodeSdk());
      // Express 4 sets `body` to `{}` even if no parser has read the stream.
      let parsedBody = options?.parsedBody ?? (request.readableEnded ? request.body : undefined);
      const isUnread = parsedBody === undefined && !request.readableEnded;
      // The SDK limits a body of unknown length as it reads it.
      if (isUnread && !needsBody && Number(request.headers["content-length"]) <= maxBytes) {
        parsedBody = await text(incoming as AsyncIterable<Uint8Array>).catch(() => "");
      }
      const handler = { fetch: (converted: Request) => fetch(converted, { ...options, parsedBody }) };
      const respond = toNodeHandler(handler, { maxRequestBodySize: maxBytes });
      if (parsedBody === undefined || needsBody) await respond(incoming, outgoing, parsedBody);
      else await respond(withoutBody(incoming), outgoing);
    } catch (error) {
      report(error);
      response.destroy();
    }
  };
}
