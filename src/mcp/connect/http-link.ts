import type * as Sdk from "@modelcontextprotocol/client";
import { waitAtMost } from "../wait.js";
import type { Link } from "./link.js";
import type { ConnectHttpOptions } from "./options.js";
import { redactor } from "./redactor.js";

/** The code of the error that stands in for an answer that can no longer come. */
export const CONNECTION_LOST = -32099;

// Anything shorter is no secret, and hiding it would maim the ordinary words of a message.
const MIN_VALUE_CHARS = 4;
const MIN_PART_CHARS = 8;
const MIN_KEY_CHARS = 20;

const GOODBYE_MS = 1000;

function checkedUrl(url: string | URL): URL {
  const parsed = URL.canParse(String(url)) ? new URL(url) : undefined;
  if (parsed?.protocol !== "http:" && parsed?.protocol !== "https:") {
    throw new TypeError("The url of an MCP server must start with http:// or https://, and be well formed.");
  }
  if (parsed.username || parsed.password) {
    throw new TypeError("The url of an MCP server cannot hold credentials. Send them in headers.");
  }
  return parsed;
}

function checkedHeaders(given: ConnectHttpOptions["headers"] = {}): Headers {
  const headers = new Headers();
  // A `Headers` or a `Map` has no own entries, and would be sent as no headers at all.
  const entries =
    Symbol.iterator in given ? (given as unknown as Iterable<[string, string]>) : Object.entries(given);
  for (const [name, value] of entries) {
    // The platform's own error would quote the value.
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
      throw new TypeError("A header for the MCP server has an illegal name.");
    if (typeof value !== "string" || /[^\t\x20-\x7e\x80-\xff]/.test(value.trim())) {
      throw new TypeError(`The header ${name} must be one line of Latin-1 text. Is a variable unset?`);
    }
    headers.append(name, value.trim());
  }
  return headers;
}

/** Hosted servers often give each user a URL with a key in its path. */
function keysInPath({ pathname }: URL): string[] {
  return pathname.split("/").filter((segment) => segment.length >= MIN_KEY_CHARS && /\d/.test(segment));
}

/** Servers quote what they refuse: a whole header, the token in it, or a cookie. */
function secretsIn(url: URL, headers: Headers): string[] {
  const values = [...headers.values()].flatMap((value) => [
    value,
    value.replace(/^(Bearer|Basic|Token) +/i, ""),
  ]);
  const parts = [...values.flatMap((value) => value.split(/[\s;,=]+/)), ...url.searchParams.values()];
  return [
    ...keysInPath(url),
    ...values.filter((value) => value.length >= MIN_VALUE_CHARS),
    ...parts.filter((part) => part.length >= MIN_PART_CHARS),
  ];
}

/**
 * Ties each request to its stream. Left alone, the SDK waits for its timeout when a stream breaks, and it cancels a
 * call to an older server only by a notification, which one without sessions cannot match to the call.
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

/** A link to a server at a URL. */
export function httpLink(sdk: typeof Sdk, options: ConnectHttpOptions): Link {
  const url = checkedUrl(options.url);
  const headers = checkedHeaders(options.headers);
  const transport: Sdk.StreamableHTTPClientTransport = new sdk.StreamableHTTPClientTransport(url, {
    requestInit: { headers },
    async fetch(target, init) {
      const response = await (options.fetch ?? fetch)(target, init);
      // An older server's stream of changes has just opened, or opened again, and what came before it was missed.
      if (init?.method === "GET" && response.ok) {
        transport.onmessage?.({ jsonrpc: "2.0", method: "notifications/tools/list_changed" });
      }
      return response;
    },
  });
  watchStreams(sdk, transport);
  return {
    transport,
    label: `at ${url.origin}${redactor(keysInPath(url))(url.pathname)}`,
    ending: () => undefined,
    stderr: () => "",
    redact: redactor(secretsIn(url, headers)),
    async close() {
      await waitAtMost(GOODBYE_MS, transport.terminateSession());
      await transport.close();
    },
  };
}
