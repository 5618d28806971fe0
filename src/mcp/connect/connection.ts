import type * as Sdk from "@modelcontextprotocol/client";
import { reportFault } from "../report-fault.js";
import { handshake } from "./handshake.js";
import type { Link } from "./link.js";
import type { ConnectOptions } from "./options.js";
import { RemoteList, type OnList } from "./remote-list.js";

/** One connection to a server: one process, or one session. */
export interface Connection {
  readonly client: Sdk.Client;
  readonly link: Link;
  readonly list: RemoteList;
  /** The calls that are running on it. */
  readonly calls: Set<Promise<unknown>>;
  /** How many of the server's questions the user has yet to answer. */
  openQuestions: number;
  /** Whether the server has said that it no longer knows the session. */
  isExpired: boolean;
}

/** Whether a connection can take no more calls. */
export function isLost({ client, link, isExpired }: Connection): boolean {
  return isExpired || link.exitReason() !== undefined || client.transport === undefined;
}

function answerQuestions(connection: Connection, options: ConnectOptions): void {
  const { onElicit } = options;
  if (!onElicit) return;
  connection.client.setRequestHandler("elicitation/create", async ({ params }, { mcpReq }) => {
    if (params.mode === "url") return { action: "decline" };
    connection.openQuestions++;
    try {
      const { message, requestedSchema } = params;
      const { action, content } = await onElicit({ message, requestedSchema, signal: mcpReq.signal });
      return action === "accept" ? { action, content: content ?? {} } : { action };
    } catch (cause) {
      // The SDK would send the error's message to the server.
      reportFault(options, "elicitation/create", "execution", "onElicit failed", cause);
      return { action: "cancel" };
    } finally {
      connection.openQuestions--;
    }
  });
}

/** Connects, and lists the tools. `onList` gets that list, and each later one. */
export function openConnection(
  sdk: typeof Sdk,
  newLink: () => Link,
  options: ConnectOptions,
  onList: OnList,
): Promise<Connection> {
  return handshake(sdk, newLink, options, async (client, link, connect) => {
    const list = new RemoteList(sdk, client, link, options, onList);
    const connection: Connection = {
      client,
      link,
      list,
      calls: new Set(),
      openQuestions: 0,
      isExpired: false,
    };
    answerQuestions(connection, options);
    await connect();
    await list.start();
    return connection;
  });
}
