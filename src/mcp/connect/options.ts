import type { Policy, ToolCall } from "../../call/policy.js";
import type { JsonSchema } from "../../json/json.js";

/** A server's question for the user: a message, and a form whose fields are strings, numbers, booleans or choices. */
export interface Elicitation {
  readonly message: string;
  readonly requestedSchema: JsonSchema;
  /** Aborts when the answer is no longer needed. */
  readonly signal: AbortSignal;
}

/** The user's answer to an `Elicitation`. */
export interface ElicitationAnswer {
  readonly action: "accept" | "decline" | "cancel";
  readonly content?: Record<string, string | number | boolean | string[]> | undefined;
}

type Meta = Readonly<Record<string, unknown>>;
type RemoteCall = Pick<ToolCall, "name" | "args" | "callId" | "data">;

/** The settings that apply to a server of any transport. */
export interface CommonOptions extends Policy {
  /** How long the server may take to start and list its tools. The default is 30,000. */
  readonly connectTimeoutMs?: number | undefined;
  /** Gives up connecting. It has no effect once connected. */
  readonly signal?: AbortSignal | undefined;
  /** `modern` is 2026-07-28, and `legacy` is every earlier revision. The default, `auto`, asks the server. */
  readonly protocol?: "auto" | "modern" | "legacy" | undefined;
  /** `false` leaves a dead server dead and an expired session expired. By default, the next call connects again. */
  readonly reconnect?: boolean | undefined;
  /** Asks the user a server's question. Without it, the server is told that this client cannot ask. */
  readonly onElicit?: ((request: Elicitation) => ElicitationAnswer | Promise<ElicitationAnswer>) | undefined;
  /** Adds the tool `read_resource`, with which a model lists and reads the server's resources, if it has any. */
  readonly offerResources?: boolean | undefined;
  /** Sent as the `_meta` of each call. */
  readonly meta?: Meta | ((call: RemoteCall) => Meta | undefined) | undefined;
  /** Gets the `_meta` of each result that has one. The model never sees it. */
  readonly onResultMeta?: ((meta: Meta, call: RemoteCall) => void) | undefined;
}

/** A server to start as a child process, and to talk to over its standard input and output. */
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

/** The SDK's `AuthProvider`, as a structural type, so that these declarations compile without the SDK. */
interface TokenProvider {
  token(): Promise<string | undefined>;
  onUnauthorized?(context: { response: Response }): Promise<void>;
}

/** A server to reach over HTTP. */
export interface ConnectHttpOptions extends CommonOptions {
  readonly url: string | URL;
  /** Sent with every request. Their values never appear in an error. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** The SDK's `AuthProvider` or `OAuthClientProvider`, which supplies and refreshes the access token. */
  readonly authProvider?: TokenProvider | { tokens(...args: never[]): unknown } | undefined;
  /** `sse` is the HTTP+SSE transport of 2024. The default is Streamable HTTP. */
  readonly transport?: "http" | "sse" | undefined;
  /** Sends the requests, in place of the global `fetch`. */
  readonly fetch?: ((url: string | URL, init?: RequestInit) => Promise<Response>) | undefined;
  readonly command?: undefined;
}

/** The settings of `connectMcp`: where the server is, and the policy that its tools run under. */
export type ConnectOptions = ConnectStdioOptions | ConnectHttpOptions;

const COMMON_KEYS = [
  "command",
  "url",
  "connectTimeoutMs",
  "signal",
  "protocol",
  "reconnect",
  "onElicit",
  "offerResources",
  "meta",
  "onResultMeta",
];

/** The keys of `ConnectOptions` beside those of a policy. */
export const CONNECT_KEYS = [
  ...COMMON_KEYS,
  "args",
  "env",
  "cwd",
  "onStderr",
  "headers",
  "authProvider",
  "transport",
  "fetch",
];
