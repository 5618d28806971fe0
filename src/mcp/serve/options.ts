import { MAX_DELAY_MS } from "../../call/abort.js";
import type { Claim } from "../../call/claim.js";
import type { Policy } from "../../call/policy.js";

/** How the client's user is asked to approve a call. */
export interface AskUserOptions {
  /** Signs the questions. Give every instance the same one, of at least 32 bytes, and set `claim`. */
  readonly secret?: string | Uint8Array | undefined;
  /** How long a question can be answered. The default is 600,000. */
  readonly expiresInMs?: number | undefined;
  /** Identifies the caller that `data` belongs to. The default is the request's credentials with `data`. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets a user name the type of their own data
  readonly callerId?: ((data: any) => string | number) | undefined;
  /** Records an approval in a shared store, and returns false if it was used before. The default is per process. */
  readonly claim?: Claim | undefined;
  /** With `secret`, also asks legacy HTTP clients. The requests of one `Mcp-Session-Id` must reach one instance. */
  readonly stickySessions?: boolean | undefined;
}

/** The settings of `close()`. */
export interface CloseOptions {
  /** How long running calls get to finish. The default is 0, or `shutdownGraceMs` after a SIGTERM. */
  readonly graceMs?: number | undefined;
}

/** The settings of a server that handles SIGTERM. */
export interface ShutdownOptions {
  /** How long running calls get to finish after a SIGTERM. The default is 10,000. */
  readonly shutdownGraceMs?: number | undefined;
}

/** What every kind of server takes: the policy that its calls run under, and what it tells clients about itself. */
export interface ServeOptions extends Policy {
  /** The default is `toolcrib`. */
  readonly name?: string | undefined;
  /** The default is `0.0.0`. */
  readonly version?: string | undefined;
  /** Advice on the tools as a whole, which clients may show to their model. The default is the class comment. */
  readonly instructions?: string | undefined;
  /** Asks the client's user about each call that needs approval, unless `approve` decides it. */
  readonly askUser?: boolean | AskUserOptions | undefined;
  /** The SDK's `ServerExtension`s. Over HTTP, each is set up again for every request. */
  // A structural type, so that these declarations compile where only the client package is installed.
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- the context is the SDK's type
  readonly extensions?: readonly { readonly id: string; setup(context: any): unknown }[] | undefined;
}

/** The keys of `ServeOptions` beside those of a policy. */
export const SERVE_KEYS = ["name", "version", "instructions", "askUser", "extensions"];

/** Which requests an HTTP server takes. Both lists add to `localhost`, `127.0.0.1` and `[::1]`, on any port. */
export interface OriginOptions {
  /** The names that clients may reach this server by, such as `tools.example.com`. */
  readonly allowedHosts?: readonly string[] | undefined;
  /** The web pages that may call it: a whole origin such as `https://app.example.com`, or a host name. */
  readonly allowedOrigins?: readonly string[] | undefined;
}

/** Throws a `TypeError` for a setting that would silently leave the server less protected. */
export function checkGuards(options: OriginOptions & { readonly authenticate?: unknown }): void {
  if (options.authenticate !== undefined && typeof options.authenticate !== "function") {
    throw new TypeError("`authenticate` must be a function that takes the Request and returns the caller.");
  }
  for (const option of ["allowedHosts", "allowedOrigins"] as const) {
    const list: unknown = options[option] ?? [];
    if (Array.isArray(list) && list.every((entry) => typeof entry === "string")) continue;
    throw new TypeError(`\`${option}\` must be an array of strings, such as ["tools.example.com"].`);
  }
}

/** Returns a duration option. Throws a `TypeError` unless it is a number of milliseconds that a timer can take. */
export function checkDuration(name: string, ms: unknown): number {
  if (typeof ms === "number" && ms >= 0) return Math.min(ms, MAX_DELAY_MS);
  throw new TypeError(`\`${name}\` must be a number of milliseconds, 0 or more.`);
}

const DEFAULT_ARGUMENT_BYTES = 16 * 1024 * 1024;
const ENVELOPE_BYTES = 1024 * 1024;

/** The largest message to read. It is above `limits.maxBytes`, so that the dispatcher explains the refusal. */
export function maxMessageBytes({ limits }: Policy): number {
  return Math.min((limits?.maxBytes ?? DEFAULT_ARGUMENT_BYTES) + ENVELOPE_BYTES, Number.MAX_SAFE_INTEGER);
}
