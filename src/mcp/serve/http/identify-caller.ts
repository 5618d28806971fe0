import type { OwnBox } from "../../../toolbox/own-box.js";
import { isToolSource, toOwnBox } from "../../../toolbox/to-tool-box.js";
import type { Caller } from "../caller.js";
import { resourcesOf } from "../content/catalog.js";
import { cachedBox } from "./box-cache.js";
import type {
  HandlerOptions,
  Identity,
  RequestOptions,
  ServedTools,
  VerifiedToken,
} from "./handler-options.js";
import type { ResourceServer } from "./oauth.js";
import { refusal } from "./refusal.js";

/** The caller of an HTTP request, with its token if the endpoint uses OAuth. */
export interface HttpCaller extends Caller {
  readonly token: VerifiedToken | undefined;
}

/** Frameworks have `Response` classes of their own. Mistaking one for a caller would let a refused request in. */
export function isResponse(value: unknown): value is Response {
  const { status, arrayBuffer } = (value ?? {}) as Partial<Response>;
  return typeof status === "number" && typeof arrayBuffer === "function";
}

/** The headers that sign a user in, directly or through a proxy. Any other may change between requests. */
const SIGN_IN_HEADER = /^(?!mcp-|user-agent$).*(?:auth|cookie|api-?key|token|session|user|email|tenant)/;

function credentialsOf({ headers }: Request, token: VerifiedToken | undefined): string | undefined {
  if (token?.extra?.sub) return JSON.stringify([token.clientId, token.extra.sub]);
  const sent = [...headers].filter(([name]) => SIGN_IN_HEADER.test(name));
  return sent.length > 0 ? JSON.stringify(sent) : undefined;
}

function toolChooser<Data>(
  tools: ServedTools<Data>,
  options: HandlerOptions<Data>,
): (caller: Data) => OwnBox | Promise<OwnBox> {
  if (typeof tools === "function" && !isToolSource(tools.prototype)) {
    if (options.authenticate ?? options.oauth) return async (caller) => cachedBox(await tools(caller));
    throw new TypeError(
      "A function that chooses the tools per caller needs the authenticate option, or oauth. If your own server " +
        "authenticates, pass { tools } with each request. To serve the function as a tool, wrap it in functionTool().",
    );
  }
  const box = toOwnBox(tools as object);
  // Tools that are not ready should stop the program now, not fail each request.
  box.definitions();
  resourcesOf(box);
  return () => box;
}

/** Runs `oauth` and `authenticate`. A `Response` refuses the request. */
export async function identityOf(
  request: Request,
  { authenticate }: HandlerOptions,
  oauth: ResourceServer | undefined,
): Promise<Identity | Response> {
  const token = await oauth?.verify(request);
  if (isResponse(token)) return token;
  const user = authenticate ? await authenticate(request, token) : token;
  if (authenticate && !user)
    return oauth?.unauthorized() ?? refusal(401, "Unauthorized", { "www-authenticate": "Bearer" });
  return isResponse(user) ? user : { user, token };
}

/** Returns the function that gives the caller of an authenticated request, with its tools. */
export function callerFactory<Data>(
  tools: ServedTools<Data>,
  options: HandlerOptions<Data>,
  oauth: ResourceServer | undefined,
): (request: Request, identity: Identity, given: RequestOptions) => Promise<HttpCaller> {
  const toolsFor = toolChooser(tools, options);
  return async (request, { user, token }, given) => {
    // `{ tools: toolsByRole[role] }` with an unknown role must not fall back to the handler's tools.
    if ("tools" in given && given.tools === undefined)
      throw new TypeError("`tools` is undefined for this request. Pass [] for no tools, or leave it out.");
    // Without `authenticate` or `oauth` there is no user, and `toolsFor` takes none.
    const box = given.tools === undefined ? await toolsFor(user as Data) : cachedBox(given.tools);
    const data = given.data === undefined ? user : given.data;
    return {
      box,
      data,
      token,
      credentials: credentialsOf(request, token),
      isDataShared: data === token,
      policy: token && oauth?.scopePolicy(token),
    };
  };
}
