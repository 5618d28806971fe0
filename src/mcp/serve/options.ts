import type { Policy } from "../../call/policy.js";

/** What every kind of server takes: the policy that its calls run under, and what it tells clients about itself. */
export interface ServeOptions extends Policy {
  /** The default is `toolcrib`. */
  readonly name?: string | undefined;
  /** The default is `0.0.0`. */
  readonly version?: string | undefined;
  /** Advice on the tools as a whole, which clients may show to their model. */
  readonly instructions?: string | undefined;
}

/** Which requests an HTTP server takes. Both lists add to `localhost`, `127.0.0.1` and `[::1]`, on any port. */
export interface OriginOptions {
  /** The names that clients may reach this server by, such as `tools.example.com`. */
  readonly allowedHosts?: readonly string[] | undefined;
  /** The web pages that may call it: a whole origin such as `https://app.example.com`, or a host name. */
  readonly allowedOrigins?: readonly string[] | undefined;
}

/** Throws a `TypeError` for a setting that would guard the server less than it seems to. */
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

const DEFAULT_ARGUMENT_BYTES = 16 * 1024 * 1024;
const ENVELOPE_BYTES = 1024 * 1024;

/** The largest message to read. It is above `limits.maxBytes`, so that the dispatcher is the one to refuse. */
export function maxMessageBytes({ limits }: Policy): number {
  return Math.min((limits?.maxBytes ?? DEFAULT_ARGUMENT_BYTES) + ENVELOPE_BYTES, Number.MAX_SAFE_INTEGER);
}
