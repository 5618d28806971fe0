// An HTTP request that never leaves the process. It is written straight to the server's socket, because Node's client
// and a second socket would add a twentieth to the cost of a call.
import type { EventEmitter } from "node:events";
import {
  createServer,
  validateHeaderName,
  validateHeaderValue,
  type IncomingMessage,
  type OutgoingHttpHeaders,
} from "node:http";
import { Duplex } from "node:stream";
import { ReplyReader, type Reply } from "./reply-reader.js";

/** A request to a route. */
export interface Outgoing {
  readonly verb: string;
  /** Percent-encoded. */
  readonly url: string;
  /** A later header replaces an earlier one of that name, and `undefined` removes it. */
  readonly headers: readonly Readonly<OutgoingHttpHeaders>[];
  readonly body: string | undefined;
}

/** Sees a request first, and gives the server that is to answer it. */
export interface Receiver {
  receive(request: IncomingMessage): EventEmitter;
}

/** The server's end of a connection for one request. */
class MemorySocket extends Duplex {
  localAddress: string | undefined;
  localPort: number | undefined;
  // Not in a WeakMap, whose values outlive the quick garbage collections, and with them the whole request.
  readonly #receiver: Receiver;
  readonly #reader: ReplyReader;

  constructor(receiver: Receiver, reader: ReplyReader) {
    super();
    this.#receiver = receiver;
    this.#reader = reader;
    this.on("finish", () => this.destroy());
  }

  static receiverOf(socket: unknown): Receiver | undefined {
    return socket instanceof MemorySocket ? socket.#receiver : undefined;
  }

  override _read(): void {}

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    if (!this.#reader.read(chunk)) this.destroy();
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#reader.end();
    done(error);
  }

  address(): object {
    return { address: this.localAddress, port: this.localPort };
  }
}
for (const name of ["setTimeout", "setNoDelay", "setKeepAlive", "ref", "unref"]) {
  Reflect.set(MemorySocket.prototype, name, function (this: MemorySocket) {
    return this;
  });
}

/** The receiver that was given to `send`, for the socket of its request. */
export const { receiverOf } = MemorySocket;

/** It only parses. The application's own server may expect TLS or HTTP/2, so it gets the parsed request. */
const parser = createServer((incoming, response) => {
  const { socket } = incoming;
  response.on("finish", () => socket.end());
  const server = receiverOf(socket)?.receive(incoming);
  for (const listener of server?.listeners("request") ?? []) listener.call(server, incoming, response);
});

/** A request under way. */
export interface Connection {
  readonly reply: Promise<Reply>;
  /** Hangs up, as a client that gives up does. */
  close(): void;
}

/** Sends a request from `address`. Throws for a header that HTTP cannot carry. */
export function send(outgoing: Outgoing, address: object, receiver: Receiver): Connection {
  const bytes = Buffer.concat([Buffer.from(headOf(outgoing), "latin1"), Buffer.from(outgoing.body ?? "")]);
  const reader = new ReplyReader(outgoing.verb);
  const socket = Object.assign(new MemorySocket(receiver, reader), address);
  parser.emit("connection", socket);
  socket.push(bytes);
  return { reply: reader.reply, close: () => void socket.destroy() };
}

function headOf({ verb, url, headers, body }: Outgoing): string {
  let head = `${verb} ${url} HTTP/1.1\r\n`;
  const merged = new Map<string, OutgoingHttpHeaders[string]>();
  for (const each of headers)
    for (const name of Object.keys(each)) merged.set(name.toLowerCase(), each[name]);
  for (const [name, given] of merged) {
    if (given === undefined) continue;
    validateHeaderName(name);
    for (const value of Array.isArray(given) ? given : [String(given)]) {
      validateHeaderValue(name, value);
      head += `${name}: ${value}\r\n`;
    }
  }
  if (body !== undefined)
    head += `content-type: application/json\r\ncontent-length: ${Buffer.byteLength(body)}\r\n`;
  return `${head}\r\n`;
}
