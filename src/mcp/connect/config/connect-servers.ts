import { fileURLToPath } from "node:url";
import { checkPolicy } from "../../../call/check-policy.js";
import type { Policy } from "../../../call/policy.js";
import { messageOf } from "../../../call/tool-error.js";
import { filtered } from "../../../toolbox/filtered.js";
import { prefixed } from "../../../toolbox/prefixed.js";
import { ToolBoxSet } from "../../../toolbox/tool-box-set.js";
import type { ToolBox } from "../../../toolbox/tool-box.js";
import { isMissingPeer } from "../../missing-peer.js";
import { reportFault } from "../../report-fault.js";
import { connectMcp, type McpToolBox } from "../connect-mcp.js";
import type { ConnectHttpOptions, ConnectOptions, ConnectStdioOptions } from "../options.js";
import { readConfig, serversIn } from "./read-config.js";
import { isDisabled, readEntry } from "./server-entry.js";

/** The settings of `connectMcpServers`. Its policy applies to every server, and sees the prefixed names. */
export interface McpServersOptions
  extends Policy, Pick<ConnectOptions, "connectTimeoutMs" | "signal" | "onElicit" | "offerResources"> {
  /** The folder that servers start in, which is also `${workspaceFolder}`. The default is the working directory. */
  readonly cwd?: string | undefined;
  /** Values for `${NAME}`, in addition to the environment. */
  readonly variables?: Readonly<Record<string, string | undefined>> | undefined;
  /** More options of `connectMcp` for one server, such as an `authProvider`. */
  readonly serverOptions?:
    ((name: string) => Partial<ConnectStdioOptions> | Partial<ConnectHttpOptions> | undefined) | undefined;
}

/** The tools of several MCP servers, each under the prefix `<server>_`. */
export interface McpServers extends ToolBoxSet {
  /** The servers that connected, by name. */
  readonly servers: ReadonlyMap<string, McpToolBox>;
  /** Why each of the others did not. */
  readonly failures: ReadonlyMap<string, Error>;
  /** Closes every connection. */
  close(): Promise<void>;
}

/**
 * Connects to every server of an `mcpServers` configuration, given as a file or as its parsed content. A server that
 * fails goes to `onError` and `failures`, and the others work. Call `close()` when done.
 */
export async function connectMcpServers(
  config: string | URL | object,
  options: McpServersOptions = {},
): Promise<McpServers> {
  const policy = checkPolicy(options, "connectMcpServers", [
    "connectTimeoutMs",
    "signal",
    "onElicit",
    "offerResources",
    "cwd",
    "variables",
    "serverOptions",
  ]);
  const { connectTimeoutMs, signal, onElicit, offerResources, onError } = options;
  const path =
    config instanceof URL ? fileURLToPath(config) : typeof config === "string" ? config : undefined;
  const entries = serversIn(
    path === undefined ? config : await readConfig(path),
    path ?? "The configuration",
  );
  const context = {
    folder: options.cwd ?? process.cwd(),
    variables: { ...process.env, ...options.variables },
  };

  async function connect(name: string): Promise<{ server: McpToolBox; tools: ToolBox }> {
    const entry = readEntry(entries[name], context);
    const shared = { connectTimeoutMs, signal, onElicit, offerResources, onError };
    const server = await connectMcp({
      ...shared,
      ...entry.options,
      ...options.serverOptions?.(name),
    } as ConnectOptions);
    const allowed = filtered(server, (tool) => entry.allows(tool.name));
    return { server, tools: prefixed(allowed, `${name.replace(/[^\p{L}\p{N}_-]+/gu, "_")}_`) };
  }
  const names = Object.keys(entries).filter((name) => !isDisabled(entries[name]));
  const outcomes = await Promise.all(
    names.map((name) =>
      connect(name).then(
        (made) => ({ name, ...made }),
        (error: unknown) => ({ name, error }),
      ),
    ),
  );

  const connected = outcomes.filter((outcome) => "server" in outcome);
  const close = async (): Promise<void> =>
    void (await Promise.all(connected.map(({ server }) => server.close())));
  if (signal?.aborted) await close();
  signal?.throwIfAborted();
  const failures = new Map<string, Error>();
  for (const { name, error } of outcomes.filter((outcome) => "error" in outcome)) {
    if (isMissingPeer(error)) throw error;
    const failure = new Error(`The MCP server ${JSON.stringify(name)} is left out. ${messageOf(error)}`, {
      cause: error,
    });
    failures.set(name, failure);
    reportFault(options, name, "execution", "An MCP server is left out", failure);
  }
  const set = new ToolBoxSet(
    connected.map(({ tools }) => tools),
    policy,
  );
  const servers = new Map(connected.map(({ name, server }) => [name, server]));
  return Object.assign(set, { servers, failures, close });
}
