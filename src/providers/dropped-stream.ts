/** Throws for a stream that ended before its turn did. Some SDKs end an aborted stream as quietly. */
export function throwDropped(signal: AbortSignal | undefined): never {
  signal?.throwIfAborted();
  throw new Error("The stream ended before the model's turn did, so the turn is discarded. Try again.");
}
