import type { Policy } from "../../core/policy.js";

/** What every kind of server takes: the policy that its calls run under, and what it tells clients about itself. */
export interface ServeOptions extends Policy {
  /** The default is `toolcrib`. */
  readonly name?: string | undefined;
  /** The default is `0.0.0`. */
  readonly version?: string | undefined;
  /** Advice on the tools as a whole, which clients may show to their model. */
  readonly instructions?: string | undefined;
}

const DEFAULT_ARGUMENT_BYTES = 16 * 1024 * 1024;
const ENVELOPE_BYTES = 1024 * 1024;

/** The largest message to read. It is above `limits.maxBytes`, so that the dispatcher is the one to refuse. */
export function maxMessageBytes({ limits }: Policy): number {
  return Math.min((limits?.maxBytes ?? DEFAULT_ARGUMENT_BYTES) + ENVELOPE_BYTES, Number.MAX_SAFE_INTEGER);
}
