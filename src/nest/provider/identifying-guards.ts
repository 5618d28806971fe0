// A global guard may be an API key check that sets no user, or a rate limit that lets everybody in. Running it tells which.
import { HttpException, HttpStatus } from "@nestjs/common";
import type { NestMethod } from "../nest-method.js";
import type { Request } from "../platform.js";
import { declaredOn, type RequestScope } from "../request-scope.js";
import { passGuardsOf } from "./provider-tool.js";

const REFUSALS: readonly number[] = [HttpStatus.UNAUTHORIZED, HttpStatus.FORBIDDEN];

const protectedMethods = new WeakSet<NestMethod>();

/** Whether a method has a guard of its own, or a global one that refuses a request without credentials. */
export async function isGuarded(found: NestMethod, scope: RequestScope): Promise<boolean> {
  if (declaredOn(found, "guards").length > 0 || protectedMethods.has(found)) return true;
  const { method, url, ip, socket, headers } = scope.request as Request;
  const none = (): undefined => undefined;
  const stranger = { method, url, ip, socket, headers: { host: headers.host }, get: none, header: none };
  try {
    await passGuardsOf(
      found,
      scope.for({ ...stranger, params: {}, query: {}, body: {}, cookies: {}, session: {} }),
    );
  } catch (error) {
    if (error instanceof HttpException && REFUSALS.includes(error.getStatus())) protectedMethods.add(found);
  }
  return protectedMethods.has(found);
}
