// The requests and responses of Nest's two platforms, as far as they are used here.
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { ExecutionContext } from "@nestjs/common";

/** Express's request is Node's own. Fastify's holds that in `raw`. */
export type Request = IncomingMessage & {
  raw?: IncomingMessage & { user?: unknown };
  params?: Record<string, unknown>;
  query?: unknown;
  body?: unknown;
  session?: unknown;
  hosts?: unknown;
  ip?: string;
  user?: unknown;
};

/** Likewise for the response. */
export type Response = ServerResponse & {
  raw?: ServerResponse;
  hijack?(): void;
  header(name: string, value: string): unknown;
  status(code: number): unknown;
  getHeaders(): OutgoingHttpHeaders;
};

/** The request that a guard or an interceptor is asked about. */
export function requestOf(context: ExecutionContext): Request {
  return context.switchToHttp().getRequest<Request>();
}

/** The response to that request. */
export function responseOf(context: ExecutionContext): Response {
  return context.switchToHttp().getResponse<Response>();
}

/** The user that the application has found. On Fastify, middleware sets it on Node's request. */
export function userOf(request: object): unknown {
  const { user, raw } = request as Partial<Request>;
  return user ?? raw?.user ?? undefined;
}
