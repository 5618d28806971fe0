import type * as Sdk from "@modelcontextprotocol/client";
import { checkPolicy } from "../../call/check-policy.js";
import { checkPeer } from "../../peers/check-peer.js";
import { HandWrittenBox } from "../../toolbox/hand-written-box.js";
import type { ToolBox } from "../../toolbox/tool-box.js";
import { missingPeer } from "../missing-peer.js";
import { callRemote } from "./call-remote.js";
import type { McpContent } from "./content-types.js";
import { httpLink } from "./http-link.js";
import type { Link } from "./link.js";
import { CONNECT_KEYS, type ConnectOptions } from "./options.js";
import { remoteContent } from "./remote-content.js";
import { RemoteServer } from "./remote-server.js";
import { callResourceTool } from "./resource-tool.js";
import { stdioLink } from "./stdio-link.js";

/** The tools of an MCP server, and the way to its resources and prompts. */
export interface McpToolBox extends ToolBox, McpContent {
  /** The server's advice on its tools as a whole, for a system prompt. */
  readonly instructions: string | undefined;
  onChange(listener: () => void): () => void;
  /** Ends the connection, and the server if it was started here. Running and later calls fail. */
  close(): Promise<void>;
}

const missingClient = (error: unknown): never =>
  missingPeer("Connecting to an MCP server", "@modelcontextprotocol/client")(error);

async function linkFactory(sdk: typeof Sdk, options: ConnectOptions): Promise<() => Link> {
  if (options.url !== undefined) return () => httpLink(sdk, options);
  const stdio = await import("@modelcontextprotocol/client/stdio").catch(missingClient);
  return () => stdioLink(sdk, stdio, options);
}

/**
 * Connects to an MCP server of any protocol revision, and gives its tools as a toolbox. Arguments are repaired and
 * validated before they are sent, but defaults are left to the server. Call `close()` when done.
 *
 * @example
 * const tools = await connectMcp({ url: "https://example.com/mcp" });
 */
export async function connectMcp(options: ConnectOptions): Promise<McpToolBox> {
  const { command, url } = options ?? {};
  if (url === undefined ? typeof command !== "string" || command === "" : command !== undefined) {
    throw new TypeError("connectMcp takes either { command, args } or { url }.");
  }
  const policy = checkPolicy(options, "connectMcp", CONNECT_KEYS) ?? {};
  checkPeer("Connecting to an MCP server", "@modelcontextprotocol/client");
  const sdk = await import("@modelcontextprotocol/client").catch(missingClient);

  const server = new RemoteServer(sdk, await linkFactory(sdk, options), options);
  const { client, link } = await server.connection();
  const content = remoteContent(server);
  const remote: ToolBox = {
    definitions() {
      // Listing cannot wait, so listeners hear of what this finds.
      void server.renew();
      return server.definitions;
    },
    onChange: (listener) => server.onChange(listener),
    // The dispatcher in front has made the arguments an object.
    call: (name, args, callOptions = {}) =>
      server.definitions.at(-1)?.name === name && !server.definition(name)
        ? callResourceTool(content, name, args as { uri?: string }, callOptions)
        : callRemote(server, name, args as Record<string, unknown>, callOptions),
  };
  const owner = `the MCP server ${link.label}`;
  const box = new HandWrittenBox(remote, { isRemote: true, owner, policy, refresh: () => server.renew() });
  return Object.assign(box, content, { instructions: client.getInstructions(), close: () => server.close() });
}
