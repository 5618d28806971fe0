import type { IncomingMessage, ServerResponse } from "node:http";
import type { HttpAdapterHost } from "@nestjs/core";
import { createMcpHandler, type McpHandler } from "../mcp/index.js";
import type { NestTools } from "./nest-tools.js";
import type { NestMcpOptions } from "./options.js";

const SHUTDOWN_GRACE_MS = 10_000;
const OAUTH_METADATA = "/.well-known/oauth-protected-resource";

/** Express's request is Node's own. Fastify's holds that in `raw`. */
export type Request = IncomingMessage & { raw?: IncomingMessage; body?: unknown; user?: unknown };
/** Likewise for the response. */
export type Response = ServerResponse & { raw?: ServerResponse; hijack?(): void };

/** Serves the tools over MCP. It is not the controller itself, which a request-scoped global guard makes request-scoped. */
export class McpEndpoint {
  constructor(
    private readonly handler: McpHandler,
    private readonly tools: NestTools,
    private readonly options: NestMcpOptions,
    private readonly adapterHost: HttpAdapterHost,
  ) {}

  static async create(
    tools: NestTools,
    adapterHost: HttpAdapterHost,
    options: NestMcpOptions,
  ): Promise<McpEndpoint> {
    return new McpEndpoint(await createMcpHandler([], options), tools, options, adapterHost);
  }

  /** The OAuth metadata is no route of the controller: it must be public, and outside any global prefix. */
  onModuleInit(): void {
    const { oauth } = this.options;
    if (!oauth) return;
    const route = OAUTH_METADATA + new URL(oauth.resource).pathname.replace(/\/$/, "");
    this.adapterHost.httpAdapter?.get(route, (request: Request, response: Response) =>
      this.answer(request, response),
    );
  }

  onModuleDestroy(): Promise<void> {
    return this.handler.close({ graceMs: this.options.shutdownGraceMs ?? SHUTDOWN_GRACE_MS });
  }

  answer(request: Request, response: Response): Promise<void> {
    response.hijack?.();
    return this.handler.node(request.raw ?? request, response.raw ?? response, {
      tools: this.tools.for(request),
      parsedBody: request.body,
      // It tells callers apart, so that an approval is bound to the user who was asked.
      data: request.user === undefined ? undefined : { user: request.user },
    });
  }
}
