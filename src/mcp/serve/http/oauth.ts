import type * as Sdk from "@modelcontextprotocol/server";
import { denied } from "../../../call/approval.js";
import type { LevelPolicy } from "../../../call/call.js";
import type { ToolDefinition } from "../../../call/tool-definition.js";
import { checkOptionKeys } from "../../../json/option-keys.js";
import type { OAuthOptions, VerifiedToken } from "./handler-options.js";

/** Where the paths of protected-resource metadata (RFC 9728) start. */
export const METADATA_PATH = "/.well-known/oauth-protected-resource";

const OPTION_KEYS = [
  "resource",
  "issuer",
  "verifier",
  "requiredScopes",
  "toolScopes",
  "impliedScopes",
  "scopesSupported",
];

function checkScopes(scopes: unknown, what: string): string[] {
  if (
    Array.isArray(scopes) &&
    scopes.every((scope) => typeof scope === "string" && /^[!#-[\]-~]+$/.test(scope))
  )
    return [...(scopes as string[])];
  throw new TypeError(`${what} must be an array of scopes without spaces, such as ["orders:write"].`);
}

function checkOptions(options: OAuthOptions): void {
  for (const name of ["resource", "issuer"] as const) {
    if (!/^https?:\/\//.test(String(options?.[name])) || !URL.canParse(String(options[name])))
      throw new TypeError(`oauth.${name} must be a URL that starts with https://.`);
  }
  checkOptionKeys(options, OPTION_KEYS, "oauth");
  if (typeof options.verifier?.verifyAccessToken !== "function")
    throw new TypeError("oauth.verifier must be an object with a verifyAccessToken(token) method.");
  if (options.toolScopes !== undefined && typeof options.toolScopes !== "function")
    throw new TypeError("oauth.toolScopes must be a function from a tool's definition to its scopes.");
}

/** The metadata, token checks and challenges of an OAuth resource server. */
export class ResourceServer {
  readonly resource: URL;
  readonly #sdk: typeof Sdk;
  readonly #options: OAuthOptions;
  readonly #report: (cause: unknown) => void;
  readonly #metadata: Sdk.AuthMetadataOptions;
  readonly #implied: ReadonlyMap<string, readonly string[]>;
  readonly #challenge: { requiredScopes: string[]; resourceMetadataUrl: string };

  constructor(sdk: typeof Sdk, options: OAuthOptions, report: (cause: unknown) => void) {
    checkOptions(options);
    const { issuer, requiredScopes = [], scopesSupported = options.requiredScopes } = options;
    this.resource = new URL(options.resource);
    this.#sdk = sdk;
    this.#options = options;
    this.#report = report;
    this.#implied = new Map(
      Object.entries(options.impliedScopes ?? {}).map(([scope, implied]) => [
        scope,
        checkScopes(implied, `oauth.impliedScopes[${JSON.stringify(scope)}]`),
      ]),
    );
    this.#challenge = {
      requiredScopes: checkScopes(requiredScopes, "oauth.requiredScopes"),
      resourceMetadataUrl: sdk.getOAuthProtectedResourceMetadataUrl(this.resource),
    };
    this.#metadata = {
      // The SDK reads the other fields only for the authorization server's own metadata, which we do not serve.
      oauthMetadata: { issuer } as Sdk.OAuthMetadata,
      resourceServerUrl: this.resource,
      scopesSupported: scopesSupported && checkScopes(scopesSupported, "oauth.scopesSupported"),
    };
    // Throws now if the issuer is not HTTPS.
    sdk.buildOAuthProtectedResourceMetadata(this.#metadata);
  }

  /** The response to a request for the protected-resource metadata, if that is what it asks for. */
  metadataResponse(request: Request): Response | undefined {
    if (!new URL(request.url).pathname.startsWith(METADATA_PATH)) return undefined;
    return this.#sdk.oauthMetadataResponse(request, this.#metadata) ?? new Response(null, { status: 404 });
  }

  /** The request's verified token, or the challenge that refuses the request. */
  verify(request: Request): Promise<VerifiedToken | Response> {
    const verifier = { verifyAccessToken: (token: string) => this.#verifyToken(token) };
    return this.#sdk.requireBearerAuth({ ...this.#challenge, verifier, expectedResource: this.resource })(
      request,
    );
  }

  /** The 401 challenge for a valid token whose user `authenticate` refused. */
  unauthorized(): Response {
    const error = new this.#sdk.OAuthError(this.#sdk.OAuthErrorCode.InvalidToken, "Unauthorized");
    return this.#sdk.bearerAuthChallengeResponse(error, this.#challenge);
  }

  /** The 403 challenge that asks the client for a token with more scopes, if these tools need one. */
  scopeChallenge(tools: readonly ToolDefinition[], token: VerifiedToken): Response | undefined {
    const needed = tools.flatMap((tool) => this.#scopesOf(tool));
    if (needed.every((scope) => token.scopes.includes(scope))) return undefined;
    const error = new this.#sdk.OAuthError(this.#sdk.OAuthErrorCode.InsufficientScope, "Insufficient scope");
    const requiredScopes = [...new Set([...this.#challenge.requiredScopes, ...needed])];
    return this.#sdk.bearerAuthChallengeResponse(error, { ...this.#challenge, requiredScopes });
  }

  /** Enforces scopes on the calls that a request does not name, such as those behind `call_tool` or `run_code`. */
  scopePolicy(token: VerifiedToken): LevelPolicy | undefined {
    if (!this.#options.toolScopes) return undefined;
    return {
      around: ({ name, definition }, next) => {
        const missing = this.#scopesOf(definition).filter((scope) => !token.scopes.includes(scope));
        return missing.length === 0 ? next() : denied(name, `the access token lacks ${missing.join(", ")}.`);
      },
    };
  }

  #scopesOf(tool: ToolDefinition): string[] {
    return checkScopes(
      this.#options.toolScopes?.(tool) ?? [],
      `The result of oauth.toolScopes for ${tool.name}`,
    );
  }

  async #verifyToken(token: string): Promise<Sdk.AuthInfo> {
    const { OAuthError, OAuthErrorCode } = this.#sdk;
    try {
      const verified = await this.#options.verifier.verifyAccessToken(token);
      // On a string, `includes` would match part of a scope.
      if (verified && !Array.isArray(verified.scopes))
        throw new TypeError(
          "oauth.verifier must return `scopes` as an array. Split the scope claim on spaces.",
        );
      if (verified) {
        const scopes = new Set(verified.scopes);
        // The loop also visits what it adds.
        for (const scope of scopes) this.#implied.get(scope)?.forEach((implied) => scopes.add(implied));
        return { ...verified, scopes: [...scopes], resource: verified.resource ?? this.resource };
      }
    } catch (error) {
      if (error instanceof OAuthError) throw error;
      // JWT libraries throw on an expired token. The SDK would answer 500, and the client would not refresh it.
      this.#report(error);
    }
    throw new OAuthError(OAuthErrorCode.InvalidToken, "Invalid token");
  }
}
