const KEEP_ALIVE = ": keepalive\n\n";
const KEEP_ALIVE_MS = 15_000;

/** Starts to hand notifications to `notify`. Returns the function that stops it. */
type Source = (notify: (method: string, params?: object) => void) => () => void;

/**
 * The stream that a legacy client opens with GET to hear of changes. The SDK offers it only with sessions,
 * though it needs none. `open` holds the function that ends the stream for as long as it is open.
 */
export function changeStream(subscribe: Source, signal: AbortSignal, open: Set<() => unknown>): Response {
  const encoder = new TextEncoder();
  let release: () => void;
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const send = (frame: string): void => controller.enqueue(encoder.encode(frame));
      const end = (): void => {
        release();
        controller.close();
      };
      const unsubscribe = subscribe((method, params) =>
        send(`event: message\ndata: ${JSON.stringify({ jsonrpc: "2.0", method, params })}\n\n`),
      );
      const timer = setInterval(send, KEEP_ALIVE_MS, KEEP_ALIVE);
      release = () => {
        unsubscribe();
        clearInterval(timer);
        signal.removeEventListener("abort", end);
        open.delete(end);
      };
      open.add(end);
      signal.addEventListener("abort", end);
      // Node sends the headers only with the first chunk.
      send(KEEP_ALIVE);
      if (signal.aborted) end();
    },
    cancel: () => release(),
  });
  return new Response(body, {
    headers: {
      "content-type": "text/event-stream",
      "cache-control": "no-cache, no-transform",
      "x-accel-buffering": "no",
    },
  });
}
