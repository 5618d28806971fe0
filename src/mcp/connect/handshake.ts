import type * as Sdk from "@modelcontextprotocol/client";
import { MAX_DELAY_MS, onAbort } from "../../call/abort.js";
import { answeredCode, explain } from "./explain.js";
import type { Link } from "./link.js";
import type { ConnectOptions } from "./options.js";

const MODERN = "2026-07-28";
const DEFAULT_TIMEOUT_MS = 30_000;
/** Some legacy servers on stdio ignore a request that they do not know. After this long, silence means "legacy". */
const PROBE_MS = 5000;
/** Stops a server whose list has endless pages. */
const MAX_PAGES = 10_000;

/** How long the server may take to start, and later to list its tools again. */
export function connectTimeout({ connectTimeoutMs = DEFAULT_TIMEOUT_MS }: ConnectOptions): number {
  if (!(connectTimeoutMs > 0)) throw new TypeError("connectTimeoutMs must be a number above 0.");
  return Math.min(connectTimeoutMs, MAX_DELAY_MS);
}

function firstNegotiation(options: ConnectOptions, timeout: number): Sdk.VersionNegotiationOptions {
  const { protocol = "auto" } = options;
  if (options.url !== undefined && options.transport === "sse") return { mode: "legacy" };
  if (protocol === "modern") return { mode: { pin: MODERN } };
  if (protocol === "legacy") return { mode: "legacy" };
  if (protocol !== "auto") throw new TypeError("protocol must be 'auto', 'modern' or 'legacy'.");
  return options.url
    ? { mode: "auto" }
    : { mode: "auto", probe: { timeoutMs: Math.min(PROBE_MS, timeout / 2) } };
}

/** Returns a function that tells whether the server answered the version probe as modern, even after its timeout. */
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

  // The SDK's probe takes no signal, so we race it against a deadline, and then close the link.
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
    const capabilities = options.onElicit ? { elicitation: { form: { applyDefaults: true } } } : {};
    const client = new sdk.Client({ name: "toolcrib", version: "1" }, { ...settings, capabilities });
    const isModern = watchProbe(link);
    // A modern server that starts slowly can be mistaken for a legacy one, whose results have other shapes.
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
      // A modern-only server may refuse `initialize` before it answers the probe.
      const misjudged =
        isMisjudged() || answeredCode(error) === sdk.ProtocolErrorCode.UnsupportedProtocolVersion;
      await link.close();
      options.signal?.throwIfAborted();
      if (late) {
        throw explain(link, undefined, {
          what: `did not answer within ${timeout} ms. If it is slow, raise connectTimeoutMs`,
        });
      }
      if (versionNegotiation.probe && !gaveUp) {
        if (misjudged) return attempt({ mode: { pin: MODERN } });
        // Some legacy servers exit on any request that comes before `initialize`.
        if (link.exitReason() !== undefined && !isModern()) return attempt({ mode: "legacy" });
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
