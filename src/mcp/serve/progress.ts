import type { ServerContext } from "@modelcontextprotocol/server";
import type { Progress } from "../../call/policy.js";

/** So many notifications of one call go out at once, so that a tool with a few steps shows each. */
const BURST = 20;
/** After those, one goes out in each such period. */
const PERIOD_MS = 100;

/** The progress notifications of one request. */
export interface ProgressSender {
  report(progress: Progress): void;
  /** Sends the value that was held back, if any. It must come before the result. */
  flush(): void;
}

/** Sends progress, throttled, if the client asked for it. MCP requires each value to be above the last. */
export function progressSender({ mcpReq }: ServerContext): ProgressSender | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let highest = -Infinity;
  let sent = 0;
  let sentAt = 0;
  let held: Progress | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    if (!held) return;
    const { progress, total, message } = held;
    [held, sent, sentAt] = [undefined, sent + 1, performance.now()];
    const params = { progressToken, progress, total: Number.isFinite(total) ? total : undefined, message };
    // It fails only if the client has disconnected, and then the call is aborted.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  }

  function report(latest: Progress): void {
    if (!Number.isFinite(latest.progress) || latest.progress <= highest) return;
    [held, highest] = [latest, latest.progress];
    const wait = sent < BURST ? 0 : sentAt + PERIOD_MS - performance.now();
    if (wait <= 0) flush();
    else timer ??= setTimeout(flush, wait);
  }
  return { report, flush };
}
