import type { ToolDefinition } from "../../../call/tool-definition.js";
import type { ToolSource } from "../../../toolbox/to-tool-box.js";
import { SERVE_KEYS, type OriginOptions, type ServeOptions } from "../options.js";

/** A verified access token. It has the shape of the SDK's `AuthInfo`. */
export interface VerifiedToken {
  token: string;
  clientId: string;
  scopes: string[];
  /** In seconds since 1970. A token without it is refused. */
  expiresAt?: number | undefined;
  /** The token's audience. If it is given, it must be the `resource` option. */
  resource?: URL | undefined;
  /** Other claims. `sub` identifies the user. */
  extra?: Record<string, unknown> | undefined;
}

/** Makes the endpoint an OAuth resource server. */
export interface OAuthOptions {
  /** The public URL of the MCP endpoint, which is the audience of its tokens. */
  readonly resource: string | URL;
  /** The issuer URL of the authorization server. */
  readonly issuer: string;
  /** Checks a token's signature, issuer and audience. To refuse the token, return nothing. */
  readonly verifier: { verifyAccessToken(token: string): Promise<VerifiedToken | undefined> };
  /** The scopes that every request needs. */
  readonly requiredScopes?: readonly string[] | undefined;
  /** The scopes that a call to this tool needs as well. */
  readonly toolScopes?: ((tool: ToolDefinition) => readonly string[] | undefined) | undefined;
  /** The scopes that a broader one includes, as in `{ "notes:write": ["notes:read"] }`. They may imply more. */
  readonly impliedScopes?: Readonly<Record<string, readonly string[]>> | undefined;
  /** The scopes that the metadata lists. The default is `requiredScopes`. */
  readonly scopesSupported?: readonly string[] | undefined;
}

type AuthResult<Data> = Data | Response | false | null | undefined | "";

/** The settings of `createMcpHandler`. */
export interface HandlerOptions<Data = unknown> extends ServeOptions, OriginOptions {
  /**
   * Runs on every request. What it returns is the caller, which tools get as `context.data`. A falsy value refuses
   * with 401, and a `Response` is sent as it is. If it throws, the client gets a bare 500 and `onError` the error.
   * With `oauth`, it also gets the verified token. To read the body, read that of `request.clone()`.
   */
  readonly authenticate?:
    ((request: Request, token?: VerifiedToken) => AuthResult<Data> | Promise<AuthResult<Data>>) | undefined;
  /** Requires a bearer token on every request. Without `authenticate`, the verified token is the caller. */
  readonly oauth?: OAuthOptions | undefined;
}

/** The keys of `HandlerOptions` beside those of a policy. */
export const HANDLER_KEYS = [...SERVE_KEYS, "allowedHosts", "allowedOrigins", "authenticate", "oauth"];

/** The tools for everyone, or a function that chooses them for the caller that `authenticate` or `oauth` gave. */
export type ServedTools<Data = unknown> = ToolSource | ((caller: Data) => ToolSource | Promise<ToolSource>);

/** Who sent a request, as `oauth` and `authenticate` found. Without those options, nothing is known. */
export interface Identity {
  /** What `authenticate` returned, or else the token. */
  readonly user: unknown;
  readonly token: VerifiedToken | undefined;
}

/** What your own server knows about one request. */
export interface RequestOptions {
  /** What tools get as `context.data`, in place of the caller. */
  readonly data?: unknown;
  /** The tools for this request, in place of the handler's. */
  readonly tools?: ToolSource | undefined;
  /** The body, if a framework has already read it. */
  readonly parsedBody?: unknown;
}

/** The part of Node's `IncomingMessage` that identifies it. A structural type needs no `@types/node`. */
export interface NodeRequest {
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly readableEnded?: boolean;
  readonly body?: unknown;
}

/** The part of Node's `ServerResponse` that identifies it. */
export interface NodeResponse {
  writeHead(status: number): unknown;
  end(): unknown;
  destroy(): unknown;
}
