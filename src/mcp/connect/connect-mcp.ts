import type * as Sdk from "@modelcontextprotocol/client";
import { checkPolicy } from "../../call/check-policy.js";
import { HandWrittenBox } from "../../toolbox/hand-written-box.js";
import { notFound } from "../../toolbox/own-box.js";
import type { ToolBox } from "../../toolbox/tool-box.js";
import { missingPeer } from "../missing-peer.js";
import { waitAtMost } from "../wait.js";
import { callRemote, type Connection } from "./call-remote.js";
import { handshake } from "./handshake.js";
import { httpLink } from "./http-link.js";
import type { Link } from "./link.js";
import type { ConnectOptions } from "./options.js";
import { RemoteList } from "./remote-list.js";
import { stdioLink } from "./stdio-link.js";

/** The tools of an MCP server. */
export interface McpToolBox extends ToolBox {
  /** The server's advice on its tools as a whole, for a system prompt. */
  readonly instructions: string | undefined;
  onChange(listener: () => void): () => void;
  /** Ends the connection, and the server if it was started here. Running and later calls fail. */
  close(): Promise<void>;
}

/** How long a result waits for a list change that its call caused, so that the model's next turn has the new tools. */
const NEW_LIST_MS = 1000;

const missingClient = (error: unknown): never =>
  missingPeer("Connecting to an MCP server", "@modelcontextprotocol/client")(error);

async function linkMaker(sdk: typeof Sdk, options: ConnectOptions): Promise<() => Link> {
  if (options.url !== undefined) return () => httpLink(sdk, options);
  const stdio = await import("@modelcontextprotocol/client/stdio").catch(missingClient);
  return () => stdioLink(sdk, stdio, options);
}

function remoteBox(connection: Connection, list: RemoteList): ToolBox {
  return {
    definitions: () => list.definitions,
    onChange: (listener) => list.onChange(listener),
    async call(name, args, options = {}) {
      // The list may have changed while the call waited for approval.
      const definition = list.definitions.find((tool) => tool.name === name);
      if (!definition)
        return notFound(
          name,
          list.definitions.map((tool) => tool.name),
        );
      // The dispatcher in front has made them an object.
      const result = await callRemote(connection, definition, args as Record<string, unknown>, options);
      await waitAtMost(NEW_LIST_MS, list.settled);
      return result;
    },
  };
}

/**
 * Connects to an MCP server of any protocol revision, and gives its tools as a toolbox. Arguments are repaired and
 * validated before they are sent, but defaults are left to the server. Call `close()` when done.
 */
export async function connectMcp(options: ConnectOptions): Promise<McpToolBox> {
  const { command, url } = options ?? {};
  if (url === undefined ? typeof command !== "string" || command === "" : command !== undefined) {
    throw new TypeError("connectMcp takes either { command, args } or { url }.");
  }
  const policy = checkPolicy(options, "connectMcp") ?? {};
  const sdk = await import("@modelcontextprotocol/client").catch(missingClient);

  return handshake(sdk, await linkMaker(sdk, options), options, async (client, link, connect) => {
    const connection: Connection = { client, link, isClosed: false };
    const list = new RemoteList(sdk, client, link, options);
    await connect();
    await list.start();
    const box = new HandWrittenBox(remoteBox(connection, list), {
      isRemote: true,
      owner: `the MCP server ${link.label}`,
      policy,
    });
    let closing: Promise<void> | undefined;
    const close = (): Promise<void> => {
      connection.isClosed = true;
      list.stop();
      return (closing ??= link.close());
    };
    return Object.assign(box, { instructions: client.getInstructions(), close });
  });
}
