import type { Policy } from "../../call/policy.js";

interface CommonOptions extends Policy {
  /** How long the server may take to start and list its tools. The default is 30,000. */
  readonly connectTimeoutMs?: number | undefined;
  /** Gives up connecting. It has no effect once connected. */
  readonly signal?: AbortSignal | undefined;
  /** `modern` is 2026-07-28, and `legacy` is every earlier revision. The default, `auto`, asks the server. */
  readonly protocol?: "auto" | "modern" | "legacy" | undefined;
}

/** A server to start as a child process, and to speak to over its standard input and output. */
export interface ConnectStdioOptions extends CommonOptions {
  /** The program. No shell reads it. */
  readonly command: string;
  readonly args?: readonly string[] | undefined;
  /** Added to the few variables that the server inherits, such as `PATH` and `HOME`. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  readonly cwd?: string | undefined;
  /** Gets what the server prints on standard error. The default passes it on to our own. */
  readonly onStderr?: ((text: string) => void) | undefined;
  readonly url?: undefined;
}

/** A server to reach over Streamable HTTP. */
export interface ConnectHttpOptions extends CommonOptions {
  readonly url: string | URL;
  /** Sent with every request. Their values never appear in an error. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** Sends the requests, in place of the global `fetch`. */
  readonly fetch?: ((url: string | URL, init?: RequestInit) => Promise<Response>) | undefined;
  readonly command?: undefined;
}

/** The settings of `connectMcp`: where the server is, and the policy that its tools run under. */
export type ConnectOptions = ConnectStdioOptions | ConnectHttpOptions;
