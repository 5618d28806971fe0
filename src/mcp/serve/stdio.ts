import type { McpServer } from "@modelcontextprotocol/server";
import { Writable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { checkPolicy } from "../../call/check-policy.js";
import type { OwnBox } from "../../toolbox/own-box.js";
import type { ToolBox } from "../../toolbox/tool-box.js";
import { toOwnBox, type ToolSource } from "../../toolbox/to-tool-box.js";
import { oneLine } from "../../display/control-codes.js";
import { missingPeer } from "../missing-peer.js";
import { reserveStdout } from "../reserve-stdout.js";
import { createApprovals } from "./approval/approvals.js";
import { findResource, resourcesOf } from "./content/catalog.js";
import { Subscriptions } from "./content/subscriptions.js";
import { createServer } from "./create-server.js";
import { limitLines } from "./limit-lines.js";
import { listTools } from "./list-tools.js";
import { loadServerSdk } from "./load-sdk.js";
import {
  maxMessageBytes,
  SERVE_KEYS,
  type CloseOptions,
  type ServeOptions,
  type ShutdownOptions,
} from "./options.js";
import { RunningCalls } from "./running-calls.js";
import { closeOnSigterm, shutdownGrace } from "./sigterm.js";
import { watchLists } from "./watch-lists.js";

/** The settings of `serveStdio`. */
export interface StdioOptions extends ServeOptions, ShutdownOptions {
  /** What tools get as `context.data`. */
  readonly data?: unknown;
  /** `false` keeps the process running after the client has gone, if timers or sockets hold it open. */
  readonly exitOnClose?: boolean | undefined;
}

/** A server on standard input and output. */
export interface StdioServer {
  /** Resolves once the client has gone, or `close()` was called. */
  readonly closed: Promise<void>;
  /** Tells the client, if it has subscribed, that the resource at `uri` has changed. */
  resourceChanged(uri: string): void;
  /** Aborts the calls that are running after `graceMs`, stops reading, and restores standard output. */
  close(options?: CloseOptions): Promise<void>;
}

/** After the end of input: how long running calls get to finish, and then how long the program gets to clean up. */
const GRACE_MS = 750;

async function loadSdk(options: StdioOptions) {
  const sdk = await loadServerSdk();
  const stdio = await import("@modelcontextprotocol/server/stdio").catch(
    missingPeer("Serving MCP", "@modelcontextprotocol/server"),
  );
  return { sdk, stdio, approvals: createApprovals(sdk, options.askUser) };
}

/**
 * Serves tools over standard input and output, to modern and legacy MCP clients. While it runs, `console.log` and
 * `process.stdout.write` print to standard error. The process ends when the client closes standard input.
 *
 * @example
 * await serveStdio(new Weather(), { name: "weather" });
 */
export async function serveStdio(source: ToolSource, options: StdioOptions = {}): Promise<StdioServer> {
  checkPolicy(options, "serveStdio", [...SERVE_KEYS, "data", "exitOnClose", "shutdownGraceMs"]);
  const graceMs = shutdownGrace(options);
  const box: OwnBox & ToolBox = toOwnBox(source);
  // Tools that are not ready should stop the program now, not fail each request.
  box.definitions();
  resourcesOf(box);
  // Before the first `await`, for a caller that prints without waiting for us.
  const stdout = reserveStdout();
  const { sdk, stdio, approvals } = await loadSdk(options).catch((error: unknown) => {
    stdout.release();
    throw error;
  });

  const running = new RunningCalls();
  const subscriptions = new Subscriptions();
  function newServer(): McpServer {
    const caller = { box, data: options.data, isDataShared: true };
    const { server, tools } = createServer({ sdk, options, running, approvals, subscriptions }, caller, () =>
      listTools(box, options),
    );
    // It fails only if the client has gone, or was never told of that capability.
    const notify = (method: string, params?: { uri: string }): void =>
      void server.server.notification({ method, params }).catch(() => {});
    const stops = [
      watchLists(box, (list) =>
        list === "tools" ? tools.update() : notify(`notifications/${list}/list_changed`),
      ),
      subscriptions.listen((uri) => {
        // For a modern client, the SDK drops what was not subscribed to.
        const isLegacy = sdk.SUPPORTED_PROTOCOL_VERSIONS.includes(
          server.server.getNegotiatedProtocolVersion() ?? "",
        );
        if (isLegacy ? subscriptions.has("", uri) : findResource(box, uri))
          notify("notifications/resources/updated", { uri });
      }),
    ];
    server.server.onclose = () => stops.forEach((stop) => stop());
    return server;
  }

  const onerror = (error: Error): void =>
    console.error(`toolcrib: MCP over stdio: ${oneLine(error.message)}`);
  const maxBytes = maxMessageBytes(options);
  const input = limitLines(maxBytes, (id) => {
    const message = `The request is over ${maxBytes} bytes, so nothing ran. Send less.`;
    if (id === undefined) return onerror(new Error(`A message of over ${maxBytes} bytes was dropped.`));
    const error = { code: sdk.ProtocolErrorCode.InvalidParams, message };
    transport.send({ jsonrpc: "2.0", id, error }).catch(onerror);
  });
  const output = new Writable({ write: (chunk: Uint8Array, _encoding, done) => stdout.write(chunk, done) });
  // The transport listens for "drain" once per message that is waiting.
  output.setMaxListeners(0);
  const transport = new stdio.StdioServerTransport(input, output, { maxBufferSize: Infinity });
  const connection = stdio.serveStdio(newServer, { transport, onerror });

  // The turn before lets requests that were just read start, and the turn after lets their results be written.
  async function finish(ms: number): Promise<void> {
    await nextTurn();
    await running.drain(ms);
    await nextTurn();
    await connection.close();
  }
  // `echo request | server` ends its input at once, and still expects a result. The SDK would send none.
  const onEnd = (): void => void finish(GRACE_MS);
  // The pipe breaks when the client exits. The transport gets that error through `output`.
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

  const close = closeOnSigterm(graceMs, async (ms) => {
    closedByProgram = true;
    await finish(ms);
    await closed;
    process.stdout.off("error", ignore);
    stdout.release();
  });
  return { closed, close, resourceChanged: subscriptions.announce };
}
