// An HTTP request that never leaves the process.
import type { EventEmitter } from "node:events";
import { createServer, request, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import { Duplex } from "node:stream";
import { LLMError } from "../../call/llm-error.js";

const MAX_RESPONSE_MIB = 64;

/** A request to a route. */
export interface Outgoing {
  readonly verb: string;
  readonly url: string;
  readonly headers: OutgoingHttpHeaders;
  readonly body: string | undefined;
}

/** The route's whole response. */
export interface Reply {
  readonly status: number;
  readonly headers: IncomingMessage["headers"];
  readonly body: Buffer;
}

/** One end of a connection in memory. Unlike in `stream.duplexPair()`, closing it closes the other. */
class MemorySocket extends Duplex {
  peer: MemorySocket | undefined;
  localAddress: string | undefined;
  localPort: number | undefined;

  override _read(): void {}

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.peer?.push(chunk);
    done();
  }

  override _final(done: () => void): void {
    this.peer?.push(null);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.peer?.push(null);
    // Later, so that the other end reads what was written, and finishes its response.
    setImmediate(() => this.peer?.destroy());
    done(error);
  }

  /** Nothing waits to be written. */
  destroySoon(): void {
    this.destroy();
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

const receivers = new WeakMap<object, (request: IncomingMessage) => EventEmitter>();

/** It only parses. The application's own server may expect TLS or HTTP/2, so it gets the parsed request. */
const parser = createServer((incoming, response) => {
  const server = receivers.get(incoming.socket)?.(incoming);
  for (const listener of server?.listeners("request") ?? []) listener.call(server, incoming, response);
});

/** A request under way. */
export interface Connection {
  readonly reply: Promise<Reply>;
  /** Hangs up, as a client that gives up does. */
  close(): void;
}

/** Sends a request from `address`. `receive` sees it first, and gives the server that is to answer it. */
export function send(
  { verb, url, headers, body }: Outgoing,
  address: object,
  receive: (request: IncomingMessage) => EventEmitter,
): Connection {
  const [near, far] = [new MemorySocket(), Object.assign(new MemorySocket(), address)];
  [near.peer, far.peer] = [far, near];
  receivers.set(far, receive);
  const reply = new Promise<Reply>((resolve, reject) => {
    const sent = request({ method: verb, path: url, headers, createConnection: () => near });
    parser.emit("connection", far);
    sent.on("error", reject).end(body);
    sent.on("response", (response) => {
      const chunks: Buffer[] = [];
      let bytes = 0;
      response.on("error", reject).on("data", (chunk: Buffer) => {
        if ((bytes += chunk.length) <= MAX_RESPONSE_MIB * 2 ** 20) return void chunks.push(chunk);
        reject(new LLMError(`The tool ran, but its response is larger than ${MAX_RESPONSE_MIB} MiB.`));
        near.destroy();
      });
      response.on("end", () =>
        resolve({ status: response.statusCode ?? 0, headers: response.headers, body: Buffer.concat(chunks) }),
      );
    });
  });
  return { reply, close: () => void near.destroy() };
}
