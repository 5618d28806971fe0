import type * as Sdk from "@modelcontextprotocol/client";
import type { ToolDefinition } from "../../call/tool-definition.js";
import { equalJson } from "../../json/json.js";
import { reportFault } from "../report-fault.js";
import { isLost, openConnection, type Connection } from "./connection.js";
import { explain } from "./explain.js";
import type { Link } from "./link.js";
import type { ConnectOptions } from "./options.js";
import { resourceTool } from "./resource-tool.js";

/** An MCP server and its tools, across any number of connections. */
export class RemoteServer {
  readonly options: ConnectOptions;
  definitions: readonly ToolDefinition[] = [];

  readonly #open: (signal: AbortSignal | undefined) => Promise<Connection>;
  readonly #listeners = new Set<{ readonly listener: () => void }>();
  /** The current connection, and older ones that still have calls running. */
  readonly #connections = new Set<Connection>();
  readonly #closed = new AbortController();
  #byName = new Map<string, ToolDefinition>();
  #current: Connection | undefined;
  #connecting: Promise<Connection> | undefined;
  #closing: Promise<void> | undefined;

  constructor(sdk: typeof Sdk, newLink: () => Link, options: ConnectOptions) {
    this.options = options;
    this.#open = (signal) =>
      openConnection(sdk, newLink, { ...options, signal }, (...list) => this.#setTools(...list));
  }

  get isClosed(): boolean {
    return this.#closed.signal.aborted;
  }

  throwIfClosed(): void {
    this.#closed.signal.throwIfAborted();
  }

  /** The connection to send a call on. If the last one was lost, concurrent callers share one attempt to replace it. */
  async connection(): Promise<Connection> {
    const current = this.#current;
    if (current && (!isLost(current) || this.isClosed || this.options.reconnect === false)) return current;
    return (this.#connecting ??= this.#connect(current).finally(() => (this.#connecting = undefined)));
  }

  /** Fetches the list of tools again if it has expired. Gives a promise for as long as that takes. */
  renew(): Promise<void> | undefined {
    return this.#current?.list.renew();
  }

  /** One of the server's own tools. */
  definition(name: string): ToolDefinition | undefined {
    return this.#byName.get(name);
  }

  onChange(listener: () => void): () => void {
    const entry = { listener };
    this.#listeners.add(entry);
    return () => void this.#listeners.delete(entry);
  }

  close(): Promise<void> {
    this.#closed.abort(new Error("The connection to the MCP server is closed"));
    return (this.#closing ??= Promise.allSettled([this.#connecting]).then(async () => {
      await Promise.all([...this.#connections].map((connection) => this.#end(connection)));
    }));
  }

  async #connect(lost: Connection | undefined): Promise<Connection> {
    if (lost && this.#connections.has(lost)) await this.#retire(lost);
    const connection = await this.#open(lost ? this.#closed.signal : this.options.signal);
    this.#connections.add(connection);
    return (this.#current = connection);
  }

  async #retire(lost: Connection): Promise<void> {
    lost.list.stop();
    // Closing an expired session now would fail calls whose own 404 is on its way, and which can then be repeated.
    if (lost.isExpired) return void Promise.allSettled(lost.calls).then(() => this.#end(lost));
    // The old process may hold a port or a lock file that the new one needs.
    await this.#end(lost);
    const what = `${lost.link.exitReason() ?? "closed the connection"}. Connecting again`;
    this.#report("The MCP server is being restarted", explain(lost.link, undefined, { what }));
  }

  async #end(connection: Connection): Promise<void> {
    connection.list.stop();
    await connection.link
      .close()
      .catch((cause: unknown) => this.#report("The connection did not close", cause));
    this.#connections.delete(connection);
  }

  #setTools(own: readonly ToolDefinition[], hasResources: boolean): void {
    const definitions = hasResources && this.options.offerResources ? [...own, resourceTool(own)] : own;
    if (equalJson(definitions, this.definitions)) return;
    this.definitions = Object.freeze(definitions);
    this.#byName = new Map(own.map((tool) => [tool.name, tool]));
    for (const { listener } of [...this.#listeners]) {
      try {
        listener();
      } catch (error) {
        this.#report("An onChange listener failed", error);
      }
    }
  }

  #report(message: string, cause: unknown): void {
    reportFault(this.options, "tools/list", "execution", message, cause);
  }
}
