import type { ServerContext } from "@modelcontextprotocol/server";
import { lru } from "tiny-lru";
import type { Policy } from "../../../call/policy.js";
import type { Caller } from "../caller.js";
import { policiesOf } from "../run-request.js";
import { findResource } from "./catalog.js";
import type { Handler } from "./handler.js";
import { RequestError } from "./request-error.js";
import { isAbsent } from "./resource-contents.js";

/** A legacy client does not say when it leaves, so past this many the oldest subscription is dropped. */
const MAX_LEGACY_SUBSCRIPTIONS = 10_000;
const MAX_SESSION_CHARS = 128;

/** Who of one endpoint's clients wants to hear of changed resources. */
export class Subscriptions {
  readonly #listeners = new Set<(uri: string) => void>();
  /** By session and URI. The SDK keeps those of modern clients. */
  readonly #legacy = lru<true>(MAX_LEGACY_SUBSCRIPTIONS);

  /** Says that the resource at `uri` has changed. */
  readonly announce = (uri: string): void => {
    if (typeof uri !== "string")
      throw new TypeError("resourceChanged takes the URI that clients read, as a string.");
    for (const listener of [...this.#listeners]) listener(uri);
  };

  /** Calls `listener` for every changed resource. Returns the function that stops it. */
  listen(listener: (uri: string) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Whether a legacy client has subscribed. Over stdio, its `session` is empty. */
  has(session: string, uri: string): boolean {
    return this.#legacy.has(`${session}\n${uri}`);
  }

  /** The handlers for a legacy client's requests, by method. */
  handlers(caller: Caller, policy: Policy): Record<string, Handler> {
    return {
      "resources/subscribe": async ({ uri }, context) => {
        if (!(await maySubscribe(caller, policy, uri))) throw RequestError.notFound(String(uri));
        this.#legacy.set(`${sessionOf(context)}\n${String(uri)}`, true);
        return {};
      },
      "resources/unsubscribe": async ({ uri }, context) => {
        this.#legacy.delete(`${sessionOf(context)}\n${String(uri)}`);
        return {};
      },
    };
  }
}

function sessionOf({ http }: ServerContext): string {
  if (!http) return "";
  const session = http.req?.headers.get("mcp-session-id");
  if (session && session.length <= MAX_SESSION_CHARS) return session;
  throw new RequestError(
    "A subscription needs the Mcp-Session-Id header that `initialize` was answered with.",
  );
}

/** Whether a caller can read `uri`. Only a read tells, since middleware or the method may check who owns it. */
export async function maySubscribe(caller: Caller, policy: Policy, uri: unknown): Promise<boolean> {
  const found = findResource(caller.box, uri);
  if (!found) return false;
  const { box, name, input } = found.target;
  const { data, credentials } = caller;
  const policies = policiesOf(caller, policy);
  const result = await box.start({ name, input, options: { data }, policies, credentials });
  return result.ok && !isAbsent(result);
}
