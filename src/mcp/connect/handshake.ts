import type * as Sdk from "@modelcontextprotocol/client";
import { onAbort } from "../../call/abort.js";
import { MAX_DELAY_MS } from "../wait.js";
import { answeredCode, explain } from "./explain.js";
import type { Link } from "./link.js";
import type { ConnectOptions } from "./options.js";

const MODERN = "2026-07-28";
const DEFAULT_TIMEOUT_MS = 30_000;
/** Some older servers on stdio ignore a request that they do not know. After this long, silence means "older". */
const PROBE_MS = 5000;
/** A bound on a server whose pages never end. */
const MAX_PAGES = 10_000;

/** How long the server may take to start, and later to list its tools again. */
export function connectTimeout({ connectTimeoutMs = DEFAULT_TIMEOUT_MS }: ConnectOptions): number {
  if (!(connectTimeoutMs > 0)) throw new TypeError("connectTimeoutMs must be a number above 0.");
  return Math.min(connectTimeoutMs, MAX_DELAY_MS);
}

function firstNegotiation(options: ConnectOptions, timeout: number): Sdk.VersionNegotiationOptions {
  const { protocol = "auto" } = options;
  if (protocol === "modern") return { mode: { pin: MODERN } };
  if (protocol === "legacy") return { mode: "legacy" };
  if (protocol !== "auto") throw new TypeError("protocol must be 'auto', 'modern' or 'legacy'.");
  return options.url
    ? { mode: "auto" }
    : { mode: "auto", probe: { timeoutMs: Math.min(PROBE_MS, timeout / 2) } };
}

/** Gives the way to ask whether the server has answered the probe as a modern one, even if that came too late. */
function watchProbe({ transport }: Link): () => boolean {
  let isModern = false;
  const onmessage = transport.onmessage;
  transport.onmessage = (message, extra) => {
    onmessage?.(message, extra);
    const versions = "result" in message && message.result.supportedVersions;
    isModern ||= Array.isArray(versions) && versions.includes(MODERN);
  };
  return () => isModern;
}

/**
 * Connects in whichever era the server speaks, and runs `prepare`, all within the connect timeout. `prepare` must call
 * `connect`. If this fails, nothing is left running.
 */
export async function handshake<T>(
  sdk: typeof Sdk,
  newLink: () => Link,
  options: ConnectOptions,
  prepare: (client: Sdk.Client, link: Link, connect: () => Promise<void>) => Promise<T>,
): Promise<T> {
  const timeout = connectTimeout(options);
  const first = firstNegotiation(options, timeout);
  options.signal?.throwIfAborted();

  // The SDK's probe heeds no signal, so the wait is given up from outside, and closing the link ends the rest.
  let gaveUp = false;
  let giveUp = (): void => {};
  const deadline = new Promise<never>((_resolve, reject) => {
    giveUp = () => {
      gaveUp = true;
      reject(new Error());
    };
  });
  const started = Date.now();
  const timer = setTimeout(giveUp, timeout);
  const stopListening = options.signal && onAbort(options.signal, giveUp);

  async function attempt(versionNegotiation: Sdk.VersionNegotiationOptions): Promise<T> {
    const link = newLink();
    // The SDK's own log goes partly to standard output, which may be carrying MCP itself.
    const settings = { versionNegotiation, listMaxPages: MAX_PAGES, logger: { warn: console.warn } };
    const client = new sdk.Client({ name: "toolcrib", version: "1" }, settings);
    const isModern = watchProbe(link);
    // A modern server that was slow to start has been taken for an older one, in whose results some shapes differ.
    const isMisjudged = (): boolean =>
      versionNegotiation.probe !== undefined && isModern() && client.getProtocolEra() !== "modern";
    async function connect(): Promise<void> {
      await client.connect(link.transport, { timeout: MAX_DELAY_MS });
      const hasTimeToRestart = Date.now() - started < timeout / 3;
      if (isMisjudged() && hasTimeToRestart) throw new Error("The server is modern");
    }
    try {
      return await Promise.race([prepare(client, link, connect), deadline]);
    } catch (error) {
      const late = gaveUp;
      // One that is only modern may refuse `initialize` before it answers the probe.
      const misjudged =
        isMisjudged() || answeredCode(error) === sdk.ProtocolErrorCode.UnsupportedProtocolVersion;
      await link.close();
      options.signal?.throwIfAborted();
      if (late) {
        throw explain(
          link,
          undefined,
          `did not answer within ${timeout} ms. If it is slow, raise connectTimeoutMs`,
        );
      }
      if (versionNegotiation.probe && !gaveUp) {
        if (misjudged) return attempt({ mode: { pin: MODERN } });
        // Some older servers exit on any request that comes before `initialize`.
        if (link.ending() !== undefined && !isModern()) return attempt({ mode: "legacy" });
      }
      throw explain(link, error);
    }
  }

  try {
    return await attempt(first);
  } finally {
    clearTimeout(timer);
    stopListening?.();
  }
}
