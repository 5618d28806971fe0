import type * as Sdk from "@modelcontextprotocol/client";
import type { ToolDefinition } from "../../call/tool-definition.js";
import { reportFault } from "../report-fault.js";
import { explain } from "./explain.js";
import { connectTimeout } from "./handshake.js";
import type { Link } from "./link.js";
import type { ConnectOptions } from "./options.js";
import { repairToolLists, toDefinition } from "./read-tools.js";

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 30_000;
/** Most servers give a `ttlMs` of 0, or none. Calls in quick succession should not each wait for a list. */
const MIN_TTL_MS = 1000;

/** Gets each list of tools, and whether the server has resources too. */
export type OnList = (definitions: readonly ToolDefinition[], hasResources: boolean) => void;

/** Fetches a server's tools over one connection, and again whenever the server announces a change or the list expires. */
export class RemoteList {
  /** Settles when every change that the server has announced so far has been fetched. */
  settled: Promise<void> = Promise.resolve();

  readonly #client: Sdk.Client;
  readonly #link: Link;
  readonly #options: ConnectOptions;
  readonly #onList: OnList;
  #expiresAt = Infinity;
  #isRenewing = false;
  #queued = false;
  #stopped = false;
  #retry: ReturnType<typeof setTimeout> | undefined;

  /** Must be constructed before the client connects. */
  constructor(sdk: typeof Sdk, client: Sdk.Client, link: Link, options: ConnectOptions, onList: OnList) {
    this.#onList = onList;
    this.#client = client;
    this.#link = link;
    this.#options = options;
    repairToolLists(sdk, client, link.transport, options);
    client.setNotificationHandler("notifications/tools/list_changed", () => this.#refresh());
  }

  /** Fetches the first list. It listens before it lists, so that no change falls between the two. */
  async start(): Promise<void> {
    const announces = this.#client.getServerCapabilities()?.tools?.listChanged === true;
    if (announces && this.#client.getProtocolEra() === "modern") await this.#listen(0);
    const first = this.settled.then(() => this.#fetch());
    this.settled = first.catch(() => {});
    await first;
  }

  /** Fetches the list again if it has expired. Gives a promise for as long as that takes. */
  renew(): Promise<void> | undefined {
    if (!this.#isRenewing && this.#connected && performance.now() >= this.#expiresAt) {
      this.#isRenewing = true;
      // If the server is down, the call that waits for the list will say so.
      this.settled = this.settled
        .then(() => this.#fetch())
        .catch(() => void (this.#expiresAt = performance.now() + MIN_TTL_MS))
        .finally(() => (this.#isRenewing = false));
    }
    return this.#isRenewing ? this.settled : undefined;
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#retry);
  }

  get #connected(): boolean {
    return !this.#stopped && this.#client.transport !== undefined;
  }

  /** A modern server announces changes only on a subscription, which a restart or a proxy may end at any time. */
  async #listen(waited: number): Promise<void> {
    const again = (): void => {
      const delay = Math.min(Math.max(waited * 2, FIRST_RETRY_MS), LAST_RETRY_MS);
      if (this.#connected) this.#retry = setTimeout(() => void this.#listen(delay), delay).unref();
    };
    try {
      const timeout = connectTimeout(this.#options) / 2;
      const { closed, honoredFilter } = await this.#client.listen({ toolsListChanged: true }, { timeout });
      if (waited > 0) this.#refresh();
      const opened = Date.now();
      void closed.then(() => {
        if (Date.now() - opened > waited) waited = 0;
        if (honoredFilter.toolsListChanged) again();
      });
    } catch {
      again();
    }
  }

  /** One fetch at a time, so that an older list never replaces a newer one. */
  #refresh(): void {
    if (this.#queued) return;
    this.#queued = true;
    this.settled = this.settled.then(async () => {
      this.#queued = false;
      try {
        await this.#fetch();
      } catch (error) {
        const message = "The MCP server's new list of tools was not read";
        if (this.#connected)
          reportFault(this.#options, "tools/list", "execution", message, explain(this.#link, error));
      }
    });
  }

  async #fetch(): Promise<void> {
    const timeout = connectTimeout(this.#options);
    const { tools, ttlMs } = await this.#client.listTools(undefined, { timeout, cacheMode: "bypass" });
    // A process that we started is not replaced without our knowing.
    const ttl = typeof ttlMs === "number" ? ttlMs : this.#options.url === undefined ? Infinity : 0;
    this.#expiresAt = performance.now() + Math.max(ttl, MIN_TTL_MS);
    const names = new Set<string>();
    const definitions = tools.filter(({ name }) => !names.has(name) && names.add(name)).map(toDefinition);
    if (!this.#stopped) this.#onList(definitions, Boolean(this.#client.getServerCapabilities()?.resources));
  }
}
