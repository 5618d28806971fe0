import type * as Sdk from "@modelcontextprotocol/client";
import { setImmediate as nextTurn } from "node:timers/promises";
import { waitAtMost } from "../wait.js";
import { keysInPath, secretsIn } from "./http-secrets.js";
import { checkedHeaders, checkedUrl } from "./http-settings.js";
import type { Link } from "./link.js";
import type { ConnectHttpOptions } from "./options.js";
import { patientFetch } from "./patient-fetch.js";
import { redactor } from "./redactor.js";

/** The code of the error that a request gets when its response stream breaks. */
export const CONNECTION_LOST = -32099;

/**
 * A 503 with `Retry-After`, which is how a server that is shutting down or overloaded declines a request. A proxy
 * that lost the server in mid-request answers a bare 503.
 */
export class TryLaterError extends Error {}

const END_SESSION_MS = 1000;

/**
 * Ties each request to its stream. Otherwise the SDK waits for its timeout when a stream breaks, and it cancels a
 * call to a legacy server only by a notification, which a server without sessions cannot match to the call.
 */
function watchStreams(sdk: typeof Sdk, transport: Sdk.StreamableHTTPClientTransport): void {
  const send = transport.send.bind(transport);
  const running = new Map<unknown, AbortController>();
  transport.onmessage = (message) => {
    if (!("method" in message)) running.delete(message.id);
  };
  transport.send = async (message, options) => {
    if (sdk.isJSONRPCNotification(message) && message.method === "notifications/cancelled") {
      running.get(message.params?.requestId)?.abort();
    }
    // The SDK gives its probe and its subscriptions ids that are strings, and looks after those itself.
    if (!sdk.isJSONRPCRequest(message) || typeof message.id === "string") return send(message, options);
    const { id } = message;
    const controller = new AbortController();
    const requestSignal = options?.requestSignal ?? controller.signal;
    running.set(id, controller);
    requestSignal.addEventListener("abort", () => running.delete(id));
    const onRequestStreamEnd = (): void => {
      const error = { code: CONNECTION_LOST, message: "The connection broke before the answer came" };
      if (running.delete(id)) transport.onmessage?.({ jsonrpc: "2.0", id, error });
    };
    await send(message, { ...options, requestSignal, onRequestStreamEnd }).catch((error: unknown) => {
      running.delete(id);
      throw error;
    });
  };
}

/**
 * After the thread was busy, a pooled socket may have been closed without Node knowing yet. A call sent on it would
 * fail with ECONNRESET, and could not be repeated safely. Two turns of the event loop include one that reads sockets.
 */
async function dropClosedSockets(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

/** A link to a server at a URL. */
export function httpLink(sdk: typeof Sdk, options: ConnectHttpOptions): Link {
  const url = checkedUrl(options.url);
  const headers = checkedHeaders(options.headers);
  /** The last two `Authorization` values, because a request with the older one may still be running. */
  let credentials: string[] = [];
  let exitReason: string | undefined;

  const settings = {
    requestInit: { headers },
    authProvider: options.authProvider as Sdk.AuthProvider | undefined,
    async fetch(target: string | URL, init?: RequestInit): Promise<Response> {
      const sent = new Headers(init?.headers).get("authorization");
      if (sent && !credentials.includes(sent)) credentials = [sent, ...credentials.slice(0, 1)];
      await dropClosedSockets();
      const response = await (options.fetch ?? patientFetch)(target, init);
      if (init?.method === "POST" && response.status === 503 && response.headers.has("retry-after")) {
        await response.body?.cancel();
        throw new TryLaterError("It is shutting down or overloaded");
      }
      // A legacy server's notification stream has just opened or reopened, so list changes may have been missed.
      const isStream = response.ok && response.headers.get("content-type")?.includes("text/event-stream");
      if (streamable && init?.method === "GET" && isStream)
        streamable.onmessage?.({ jsonrpc: "2.0", method: "notifications/tools/list_changed" });
      return response;
    },
  };
  const streamable: Sdk.StreamableHTTPClientTransport | undefined =
    options.transport === "sse" ? undefined : new sdk.StreamableHTTPClientTransport(url, settings);
  const transport: Sdk.Transport = streamable ?? new sdk.SSEClientTransport(url, settings);
  if (streamable) watchStreams(sdk, streamable);
  else {
    // An HTTP+SSE session ends with its stream. The SDK would open a new stream, without initializing its session.
    let hasOpened = false;
    transport.onmessage = () => (hasOpened = true);
    transport.onerror = (error) => {
      if (!hasOpened || !(error instanceof sdk.SseError)) return;
      exitReason = "closed the connection";
      void transport.close();
    };
  }
  return {
    transport,
    label: `at ${url.origin}${redactor(keysInPath(url))(url.pathname)}`,
    exitReason: () => exitReason,
    stderr: () => "",
    redact: (text) => redactor(secretsIn(url, [...headers.values(), ...credentials]))(text),
    async close() {
      if (streamable) await waitAtMost(END_SESSION_MS, streamable.terminateSession());
      await transport.close();
    },
  };
}
