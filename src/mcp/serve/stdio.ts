import type { McpServer } from "@modelcontextprotocol/server";
import { PassThrough, Writable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { checkPolicy } from "../../call/check-policy.js";
import { toToolBox, type ToolSource } from "../../toolbox/to-tool-box.js";
import { oneLine } from "../../display/control-codes.js";
import { missingPeer } from "../missing-peer.js";
import { reserveStdout } from "../reserve-stdout.js";
import { waitAtMost } from "../wait.js";
import { createServer } from "./create-server.js";
import { maxMessageBytes, type ServeOptions } from "./options.js";

/** The settings of `serveStdio`. */
export interface StdioOptions extends ServeOptions {
  /** What tools get as `context.data`. */
  readonly data?: unknown;
  /** `false` lets the process live on after the client has gone, if timers or sockets hold it open. */
  readonly exitOnClose?: boolean | undefined;
}

/** A server on standard input and output. */
export interface StdioServer {
  /** Resolves once the client has gone, or `close()` was called. */
  readonly closed: Promise<void>;
  /** Aborts the calls that are running, stops reading, and gives standard output back. */
  close(): Promise<void>;
}

/** After the end of input: how long running calls get to finish, and then how long the program gets to clean up. */
const GRACE_MS = 750;

async function loadSdk() {
  const missing = missingPeer("Serving MCP", "@modelcontextprotocol/server");
  const sdk = await import("@modelcontextprotocol/server").catch(missing);
  return { sdk, stdio: await import("@modelcontextprotocol/server/stdio").catch(missing) };
}

/**
 * Serves tools over standard input and output, to current and older MCP clients. While it runs, `console.log` and
 * `process.stdout.write` print to standard error. The process ends when the client closes standard input.
 */
export async function serveStdio(source: ToolSource, options: StdioOptions = {}): Promise<StdioServer> {
  checkPolicy(options, "serveStdio");
  const box = toToolBox(source);
  // Tools that are not ready should stop the program now, not fail each request.
  box.definitions();
  // Before the first `await`, for a caller that prints without waiting for us.
  const stdout = reserveStdout();
  const { sdk, stdio } = await loadSdk().catch((error: unknown) => {
    stdout.release();
    throw error;
  });

  const running = new Set<Promise<unknown>>();
  function newServer(): McpServer {
    const { server, tools } = createServer(sdk, box, options, options.data);
    server.server.onclose = box.onChange?.(tools.update);
    server.server.use("tools/call", (request, context, next) => {
      const answer = next(request, context).finally(() => running.delete(answer));
      running.add(answer);
      return answer;
    });
    return server;
  }

  const input = new PassThrough();
  const output = new Writable({ write: (chunk: Uint8Array, _encoding, done) => stdout.write(chunk, done) });
  // The transport listens for "drain" once per message that is waiting.
  output.setMaxListeners(0);
  const transport = new stdio.StdioServerTransport(input, output, {
    maxBufferSize: maxMessageBytes(options),
  });
  const onerror = (error: Error): void =>
    console.error(`toolcrib: MCP over stdio: ${oneLine(error.message)}`);
  const connection = stdio.serveStdio(newServer, { transport, onerror });

  // `echo request | server` ends its input at once, and still hopes for an answer. The SDK would send none.
  function onEnd(): void {
    const answered = nextTurn()
      .then(() => Promise.allSettled(running))
      .then(() => nextTurn());
    void waitAtMost(GRACE_MS, answered).then(() => connection.close());
  }
  // A client that has gone breaks the pipe. The transport hears of that through `output`.
  const ignore = (): void => {};
  process.stdout.on("error", ignore);
  process.stdin.once("end", onEnd).once("error", onEnd).pipe(input, { end: false });
  if (process.stdin.readableEnded) onEnd();

  let closedByProgram = false;
  const closed = new Promise<void>((resolve) => {
    const onclose = transport.onclose;
    transport.onclose = () => {
      onclose?.();
      process.stdin.off("end", onEnd).off("error", onEnd).unpipe(input);
      output.end(() => resolve());
    };
  }).then(() => {
    if (!closedByProgram && options.exitOnClose !== false) setTimeout(() => process.exit(), GRACE_MS).unref();
  });

  return {
    closed,
    async close() {
      closedByProgram = true;
      await connection.close();
      await closed;
      process.stdout.off("error", ignore);
      stdout.release();
    },
  };
}
