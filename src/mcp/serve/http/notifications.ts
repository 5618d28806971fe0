import type { ServerEvent } from "@modelcontextprotocol/server";
import { isObject } from "../../../json/json.js";
import type { Caller } from "../caller.js";
import { maySubscribe } from "../content/subscriptions.js";
import type { Endpoint } from "../create-server.js";
import { watchLists } from "../watch-lists.js";
import { changeStream } from "./change-stream.js";

/** Each URI of a subscription is checked like a read. */
const MAX_SUBSCRIBED = 1000;

/** Hands the changes that a caller may hear of to `listener`. Returns the function that stops it. */
export function watchChanges(
  { subscriptions }: Endpoint,
  { box }: Caller,
  listener: (event: ServerEvent) => void,
): () => void {
  const stops = [
    watchLists(box, (list) => listener({ kind: `${list}_list_changed` })),
    subscriptions.listen((uri) => listener({ kind: "resource_updated", uri })),
  ];
  return () => stops.forEach((stop) => stop());
}

/** The response to a legacy client's GET. `open` holds the function that ends it. */
export function legacyStream(
  endpoint: Endpoint,
  caller: Caller,
  { headers, signal }: Request,
  open: Set<() => unknown>,
): Response {
  const session = headers.get("mcp-session-id");
  const subscribe: Parameters<typeof changeStream>[0] = (notify) =>
    watchChanges(endpoint, caller, (event) => {
      if (event.kind !== "resource_updated") notify(`notifications/${event.kind.replace("_", "/")}`);
      else if (session && endpoint.subscriptions.has(session, event.uri))
        notify("notifications/resources/updated", { uri: event.uri });
    });
  return changeStream(subscribe, signal, open);
}

/** A modern request to listen, without the resources that its caller may not read. The answer lists those that are left. */
export async function withAllowedSubscriptions(
  { options }: Endpoint,
  caller: Caller,
  body: unknown,
): Promise<unknown> {
  if (!isObject(body) || body.method !== "subscriptions/listen" || !isObject(body.params)) return body;
  const { params } = body;
  const filter = params.notifications;
  if (!isObject(filter) || !Array.isArray(filter.resourceSubscriptions)) return body;
  const resourceSubscriptions: unknown[] = [];
  for (const uri of filter.resourceSubscriptions.slice(0, MAX_SUBSCRIBED))
    if (await maySubscribe(caller, options, uri)) resourceSubscriptions.push(uri);
  return { ...body, params: { ...params, notifications: { ...filter, resourceSubscriptions } } };
}
