import type { ToolBox } from "../../../toolbox/tool-box.js";

const CHANGED = `event: message\ndata: {"jsonrpc":"2.0","method":"notifications/tools/list_changed"}\n\n`;
const KEEP_ALIVE = ": keepalive\n\n";
const KEEP_ALIVE_MS = 15_000;

/**
 * The stream that a legacy client opens with GET to receive list changes. The SDK offers it only with sessions,
 * though it needs none. `open` holds the function that ends the stream for as long as it is open.
 */
export function changeStream(box: ToolBox, signal: AbortSignal, open: Set<() => unknown>): Response {
  const encoder = new TextEncoder();
  let release: () => void;
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const send = (frame: string): void => controller.enqueue(encoder.encode(frame));
      const end = (): void => {
        release();
        controller.close();
      };
      const unsubscribe = box.onChange?.(() => send(CHANGED));
      const timer = setInterval(send, KEEP_ALIVE_MS, KEEP_ALIVE);
      release = () => {
        unsubscribe?.();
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
