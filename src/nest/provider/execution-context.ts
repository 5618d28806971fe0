import type { ExecutionContext, Type } from "@nestjs/common";
import type { NestMethod } from "../nest-method.js";

/** The real response carries the MCP exchange, or belongs to another handler. This one accepts any call, and does nothing. */
const INERT_RESPONSE: object = new Proxy(
  { statusCode: 200, headersSent: false, then: undefined },
  {
    get: (fields, key): unknown => (key in fields ? Reflect.get(fields, key) : () => INERT_RESPONSE),
    set: () => true,
  },
);

/** What guards and interceptors get: the HTTP request, with the tool method as the handler. */
export function executionContext(
  { owner, handler }: NestMethod,
  request: object | undefined,
): ExecutionContext {
  const args = [request && asPost(request), INERT_RESPONSE, undefined];
  const at =
    (index: number) =>
    <T>(): T =>
      args[index] as T;
  const notThatKind = (): never => {
    throw new Error("A tool call has an HTTP context. Use switchToHttp().");
  };
  return {
    getClass: <T>() => owner as Type<T>,
    getHandler: () => handler,
    getType: <T extends string>() => "http" as T,
    getArgs: <T>() => args as T,
    getArgByIndex: <T>(index: number) => args[index] as T,
    switchToHttp: () => ({ getRequest: at(0), getResponse: at(1), getNext: at(2) }),
    switchToRpc: notThatKind,
    switchToWs: notThatKind,
  };
}

/** A call may change things. Under an outer GET, a cache would give every tool the answer of the first. */
function asPost(request: object): object {
  if (!["GET", "HEAD"].includes((request as { method?: string }).method ?? "")) return request;
  return new Proxy(request, {
    get: (target, key): unknown => (key === "method" ? "POST" : Reflect.get(target, key)),
  });
}

const URL_KEYS: readonly PropertyKey[] = ["url", "originalUrl", "path"];

/** The request with `segment` added to its path. All calls come by one URL, so a cache would take them for one. */
export function withOwnUrl(request: object, segment: string): object {
  return new Proxy(request, {
    get(target, key): unknown {
      const value: unknown = Reflect.get(target, key);
      // Fastify's request wraps that of Node.
      if (key === "raw" && typeof value === "object" && value) return withOwnUrl(value, segment);
      const isUrl = URL_KEYS.includes(key) && typeof value === "string";
      return isUrl ? value.replace(/\/?(?=\?|$)/, `/${segment}`) : value;
    },
  });
}
