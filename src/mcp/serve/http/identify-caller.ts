import type { OwnBox } from "../../../toolbox/own-box.js";
import { isToolSource, toOwnBox } from "../../../toolbox/to-tool-box.js";
import type { Caller } from "../caller.js";
import { cachedBox } from "./box-cache.js";
import type { HandlerOptions, RequestOptions, ServedTools, VerifiedToken } from "./handler-options.js";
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
  const box = toOwnBox(tools);
  // Tools that are not ready should stop the program now, not fail each request.
  box.definitions();
  return () => box;
}

/** Returns the function that authenticates a request and chooses its tools. A `Response` refuses the request. */
export function callerIdentifier<Data>(
  tools: ServedTools<Data>,
  options: HandlerOptions<Data>,
  oauth: ResourceServer | undefined,
): (request: Request, given: RequestOptions) => Promise<HttpCaller | Response> {
  const toolsFor = toolChooser(tools, options);
  return async (request, given) => {
    const token = await oauth?.verify(request);
    if (isResponse(token)) return token;
    const user = options.authenticate ? await options.authenticate(request, token) : token;
    if (options.authenticate && !user)
      return oauth?.unauthorized() ?? refusal(401, "Unauthorized", { "www-authenticate": "Bearer" });
    if (isResponse(user)) return user;
    // `{ tools: toolsByRole[role] }` with an unknown role must not fall back to the handler's tools.
    if ("tools" in given && given.tools === undefined)
      throw new TypeError("`tools` is undefined for this request. Pass [] for no tools, or leave it out.");
    // Without `authenticate` or `oauth` there is no user, and `toolsFor` takes none.
    const box = given.tools === undefined ? await toolsFor(user as Data) : cachedBox(given.tools);
    const data = given.data === undefined ? user : given.data;
    const subject = token?.extra?.sub;
    return {
      box,
      data,
      token,
      credentials: subject ? JSON.stringify([token.clientId, subject]) : request.headers.get("authorization"),
      isDataToken: data === token,
      policy: token && oauth?.scopePolicy(token),
    };
  };
}
