// What a request to a route takes over from the caller's own request.
import { createHash } from "node:crypto";
import type { OutgoingHttpHeaders } from "node:http";
import { Readable } from "node:stream";
import type { TLSSocket } from "node:tls";
import type { Request } from "../platform.js";

/** Headers about the caller's own connection, body or response. A call has others. */
const NOT_ABOUT_THE_CALLER =
  /^(?::|content-|if-|proxy-|sec-websocket-|x-(?:http-)?method)|^(?:connection|keep-alive|te|trailer|transfer-encoding|upgrade|http2-settings|expect|range|digest|accept-encoding)$/;
/** Properties of a made-up request that a real one has of its own. */
const OF_THE_EXCHANGE = /^(?:_.*|raw|res|next|ip|originalUrl|baseUrl|path|route|params|query|body)$/;

const carried = new WeakMap<object, object>();

/** Who calls a route. */
export interface Caller {
  readonly headers: Readonly<OutgoingHttpHeaders>;
  /** The properties of the caller's socket, such as `remoteAddress`. */
  readonly socket: object;
  /** Properties of the request that its headers would not give again, such as the `user` of a background job. */
  readonly properties: object;
}

/** Lets the routes that are called for a real request see these properties on theirs. */
export function carry(request: object, properties: object): void {
  carried.set((request as Request).raw ?? request, properties);
}

/**
 * The caller behind a request. Of a real one, the route's own middleware and guards find the user again, as they would
 * for that caller over HTTP. Any other object, such as a job's, stands for what they would have found.
 */
export function callerOf(given: object = {}): Caller {
  const request = given as Partial<Request>;
  const raw = request.raw ?? request;
  const socket = request.socket as TLSSocket | undefined;
  const headers = Object.entries(request.headers ?? {}).map(
    ([name, value]) => [name.toLowerCase(), value] as const,
  );
  return {
    headers: {
      host: request.headers?.[":authority"]?.toString() ?? "localhost",
      ...Object.fromEntries(headers.filter(([name]) => !NOT_ABOUT_THE_CALLER.test(name))),
    },
    socket: {
      // Never the loopback address, which an application may trust.
      remoteAddress: socket?.remoteAddress ?? request.ip ?? "0.0.0.0",
      remotePort: socket?.remotePort,
      remoteFamily: socket?.remoteFamily,
      localAddress: socket?.localAddress,
      localPort: socket?.localPort,
      ...(socket?.encrypted && {
        encrypted: true,
        authorized: socket.authorized,
        getPeerCertificate: socket.getPeerCertificate?.bind(socket),
      }),
    },
    properties:
      raw instanceof Readable
        ? (carried.get(raw) ?? {})
        : Object.fromEntries(Object.entries(request).filter(([key]) => !OF_THE_EXCHANGE.test(key))),
  };
}

/** One request may lead to many calls. With its idempotency key, all but the first would be answered and not run. */
export function idempotencyKeys({ headers }: Caller, request: unknown): OutgoingHttpHeaders {
  const keys = ["idempotency-key", "x-idempotency-key"].filter((name) => headers[name] !== undefined);
  const keyFor = (name: string): string =>
    createHash("sha256")
      .update(JSON.stringify([headers[name], request]))
      .digest("hex")
      .replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
  return Object.fromEntries(keys.map((name) => [name, keyFor(name)]));
}
