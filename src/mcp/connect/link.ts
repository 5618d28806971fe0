import type { Transport } from "@modelcontextprotocol/client";

/** One way to a server: a transport, and what it takes to explain its failures. */
export interface Link {
  readonly transport: Transport;
  /** The server in a message for the developer: its program or address, without what may be secret. */
  readonly label: string;
  /** Why the server is gone, such as `exited with status 1`, if it went of its own accord. */
  ending(): string | undefined;
  /** The last that the server printed on standard error. */
  stderr(): string;
  /** `text` without the secrets that were sent to the server. */
  redact(text: string): string;
  /** Ends the connection, and waits until nothing of it is left. */
  close(): Promise<void>;
}
