import type { ExecutionContext, HttpServer, Type } from "@nestjs/common";
import { checkPolicy } from "../../call/check-policy.js";
import { reportFault } from "../../mcp/report-fault.js";
import { createEndpoint, type McpEndpoint as Handler } from "../../mcp/serve/http/handler.js";
import { HANDLER_KEYS, type Identity } from "../../mcp/serve/http/handler-options.js";
import { isResponse } from "../../mcp/serve/http/identify-caller.js";
import { METADATA_PATH } from "../../mcp/serve/http/oauth.js";
import { checkDuration } from "../../mcp/serve/options.js";
import type { Endpoint } from "../gate.js";
import { passGuards } from "../guards.js";
import type { NestTools } from "../nest-tools.js";
import type { NestMcpOptions } from "../options.js";
import { requestOf, responseOf, userOf, type Request, type Response } from "../platform.js";
import { carry } from "../route/caller.js";
import type { GuardSource } from "./endpoint-guards.js";
import { sendWebResponse, takeOver, toWebRequest } from "./web-messages.js";

const OWN_KEYS = ["path", "guards", "decorators", "anonymous", "tools", "shutdownGraceMs"];

/** Serves the tools over MCP: `authenticate` and `oauth` → global guards → `mcp.guards` → the protocol. */
export class McpEndpoint implements Endpoint {
  guards: readonly GuardSource[] = [];
  readonly #identities = new WeakMap<object, Identity>();

  private constructor(
    readonly handler: Handler,
    readonly options: NestMcpOptions,
    private readonly controller: Type,
    private readonly tools: NestTools,
  ) {}

  static async create(options: NestMcpOptions, controller: Type, tools: NestTools): Promise<McpEndpoint> {
    checkPolicy(options, "ToolcribModule's `mcp`", [...HANDLER_KEYS, ...OWN_KEYS]);
    const { path, guards, decorators, anonymous, tools: choose, shutdownGraceMs, ...served } = options;
    const checks = [
      [typeof path === "string", '`mcp` needs a `path`, such as "/mcp"'],
      [
        [guards ?? [], decorators ?? []].every(Array.isArray),
        "`mcp.guards` and `mcp.decorators` must be arrays",
      ],
      [typeof (anonymous ?? false) === "boolean", "`mcp.anonymous` must be true or false"],
      [choose === undefined || typeof choose === "function", "`mcp.tools` must be a function"],
    ] as const;
    for (const [holds, problem] of checks) if (!holds) throw new TypeError(`ToolcribModule: ${problem}.`);
    checkDuration("mcp.shutdownGraceMs", shutdownGraceMs ?? 0);
    return new McpEndpoint(await createEndpoint([], served), options, controller, tools);
  }

  /** The OAuth metadata is no route of the controller: it must be public, and outside any global prefix. */
  serveMetadata(adapter: HttpServer): void {
    const { oauth } = this.options;
    if (!oauth) return;
    const path = METADATA_PATH + new URL(oauth.resource).pathname.replace(/\/$/, "");
    adapter.get(path, (request: Request, response: Response) =>
      this.handler.node(request.raw ?? request, takeOver(response)),
    );
  }

  isTarget(context: ExecutionContext): boolean {
    return context.getClass() === this.controller;
  }

  /** Runs before the application's guards, which may read `request.user`. */
  async identify(context: ExecutionContext): Promise<true> {
    const [request, response] = [requestOf(context), responseOf(context)];
    if (this.options.authenticate ?? this.options.oauth) {
      const identity = await this.handler.identify(toWebRequest(request)).catch((cause: unknown) => {
        reportFault(
          this.options,
          this.options.name ?? "toolcrib",
          "execution",
          "An MCP request failed",
          cause,
        );
        return new globalThis.Response(null, { status: 500 });
      });
      if (isResponse(identity)) {
        await sendWebResponse(identity, response);
        // A guard has no other way to say that the response is sent. An exception would make a filter send another.
        return new Promise(() => {});
      }
      this.#identities.set(request, identity);
      request.user = userOf(request) ?? identity.user;
    }
    // A client starts to sign in only if a 401 has this header, and a guard's has none.
    response.header("www-authenticate", this.handler.challenge);
    return true;
  }

  /** Runs after the global guards. */
  async answer(context: ExecutionContext): Promise<void> {
    const [request, response] = [requestOf(context), responseOf(context)];
    await passGuards(await Promise.all(this.guards.map(async (source) => source(request))), context);
    const identity = this.#identities.get(request);
    const user = userOf(request);
    if (identity && user === identity.user) carry(request, { user });
    const isOpenToAll = this.options.anonymous === true || this.guards.length > 0;
    const all = this.tools.forClient(request, isOpenToAll);
    const tools = this.options.tools ? await this.options.tools(all, request) : all;
    const raw = takeOver(response);
    raw.removeHeader("www-authenticate");
    await this.handler.node(request.raw ?? request, raw, {
      identity,
      tools,
      parsedBody: request.body,
      // It tells callers apart, so that an approval is bound to the user who was asked.
      data: user === undefined || user === identity?.user ? undefined : { user },
    });
  }
}
