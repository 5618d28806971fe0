import type { CallHandler, CanActivate, ExecutionContext, NestInterceptor } from "@nestjs/common";
import { from, type Observable } from "rxjs";
import { exchangeOf } from "./route/exchange.js";

/** The MCP endpoint, as the gate sees it. */
export interface Endpoint {
  isTarget(context: ExecutionContext): boolean;
  identify(context: ExecutionContext): Promise<true>;
  answer(context: ExecutionContext): Promise<void>;
}

/**
 * The first global guard and the first global interceptor, so it stands on both sides of the application's guards.
 * It acts only on the requests of tools and of MCP clients.
 */
export class Gate implements CanActivate, NestInterceptor {
  constructor(private readonly endpoint: Endpoint | undefined) {}

  canActivate(context: ExecutionContext): true | Promise<true> {
    exchangeOf(context)?.check(context);
    return this.endpoint?.isTarget(context) ? this.endpoint.identify(context) : true;
  }

  intercept(
    context: ExecutionContext,
    next: CallHandler,
  ): Observable<unknown> | Promise<Observable<unknown>> {
    // The application's interceptors are for each tool. Around the protocol they would wrap, time out or cache all calls.
    if (this.endpoint?.isTarget(context)) return from(this.endpoint.answer(context));
    return exchangeOf(context)?.hold(context, next) ?? next.handle();
  }
}
