import type { Transport } from "@modelcontextprotocol/client";

/** A transport to a server, with the details that error messages need. */
export interface Link {
  readonly transport: Transport;
  /** The server's program or address, without secrets, for error messages. */
  readonly label: string;
  /** Why the server is gone, such as `exited with status 1`, if we did not close it. */
  exitReason(): string | undefined;
  /** The end of the server's standard error. */
  stderr(): string;
  /** `text` without the secrets that were sent to the server. */
  redact(text: string): string;
  /** Ends the connection, and waits until its processes and sockets are gone. */
  close(): Promise<void>;
}
