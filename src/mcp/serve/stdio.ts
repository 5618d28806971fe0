import { PassThrough, Writable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { checkPolicy } from "../../core/call-options.js";
import { toToolBox, type ToolSource } from "../../core/to-tool-box.js";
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

/**
 * Serves tools over standard input and output, to current and older MCP clients. While it runs, `console.log` and
 * `process.stdout.write` print to standard error. The process ends when the client closes standard input.
 */
export async function serveStdio(source: ToolSource, options: StdioOptions = {}): Promise<StdioServer> {
  checkPolicy(options, "serveStdio");
  const box = toToolBox(source);
  // Tools that are not ready should stop the program now, not fail each request.
  box.definitions();
  const stdout = reserveStdout();
  try {
    const missing = missingPeer("Serving MCP", "@modelcontextprotocol/server");
    const sdk = await import("@modelcontextprotocol/server").catch(missing);
    const stdio = await import("@modelcontextprotocol/server/stdio").catch(missing);

    const running = new Set<Promise<unknown>>();
    const input = new PassThrough();
    const output = new Writable({ write: (chunk: Uint8Array, _encoding, done) => stdout.write(chunk, done) });
    // The transport listens for "drain" once per message that is waiting.
    output.setMaxListeners(0);
    const transport = new stdio.StdioServerTransport(input, output, {
      maxBufferSize: maxMessageBytes(options),
    });
    const connection = stdio.serveStdio(
      () => {
        const { server, tools } = createServer(sdk, box, options, options.data);
        server.server.use("tools/call", (request, context, next) => {
          const answer = next(request, context).finally(() => running.delete(answer));
          running.add(answer);
          return answer;
        });
        server.server.onclose = box.onChange?.(tools.update);
        return server;
      },
      { transport, onerror: (error) => console.error(`MCP over stdio: ${error.message}`) },
    );

    let closedByProgram = false;
    const onEnd = (): void => {
      // `echo request | server` ends its input at once, and still hopes for an answer.
      const answered = nextTurn()
        .then(() => Promise.allSettled(running))
        .then(() => nextTurn());
      void waitAtMost(GRACE_MS, answered).then(() => connection.close());
    };
    const closed = new Promise<void>((resolve) => {
      const onclose = transport.onclose;
      transport.onclose = () => {
        onclose?.();
        process.stdin.off("end", onEnd).off("error", onEnd).unpipe(input);
        output.end(() => resolve());
      };
    }).then(() => {
      if (closedByProgram) stdout.release();
      else if (options.exitOnClose !== false) setTimeout(() => process.exit(), GRACE_MS).unref();
    });
    // A client that has gone breaks the pipe. The transport hears of it through `output`.
    process.stdout.on("error", () => {});
    process.stdin.once("end", onEnd).once("error", onEnd).pipe(input, { end: false });
    if (process.stdin.readableEnded) onEnd();

    return {
      closed,
      async close() {
        closedByProgram = true;
        await connection.close();
        await closed;
        stdout.release();
      },
    };
  } catch (error) {
    stdout.release();
    throw error;
  }
}
