import type { HttpServer } from "@nestjs/common";
import { idempotencyKeys, type Caller } from "./caller.js";
import type { Outgoing } from "./in-process.js";
import { fillPath } from "./path-template.js";
import { placeValues } from "./place-values.js";
import { queryString } from "./query.js";
import type { RouteInput } from "./route-input.js";
import type { Route } from "./route.js";
import { isFixedRoute, nestsQueries } from "./router.js";
import { asText } from "./url-text.js";

/**
 * The request for a call, and the text that it puts in each variable of the path. Gives nothing if that path is
 * another route's. Throws an `UnsendableValue`.
 */
export function buildRequest(
  { route, input }: { route: Route; input: RouteInput },
  args: Record<string, unknown>,
  {
    adapter,
    caller,
    trace,
  }: { adapter: HttpServer; caller: Caller; trace: Record<string, string> | undefined },
): { outgoing: Outgoing; params: Record<string, string> } | undefined {
  const { verb } = route;
  const values = placeValues(input, args);
  const { template, path } = fillPath(route.paths, values.params);
  if (isFixedRoute(adapter, verb, template, path)) return undefined;
  const url = path + queryString(values.query, () => nestsQueries(adapter, verb, path));
  const body = values.body === undefined ? undefined : JSON.stringify(values.body);
  const headers = [caller.headers, idempotencyKeys(caller, [verb, url, body]), trace ?? {}, route.headers];
  const params = Object.entries(values.params).flatMap(([name, value]) =>
    value === undefined || typeof value === "object" ? [] : [[name, asText(value)] as const],
  );
  return { outgoing: { verb, url, headers, body }, params: Object.fromEntries(params) };
}
