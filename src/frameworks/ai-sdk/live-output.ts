import { sleep } from "../../call/abort.js";
import type { Progress } from "../../call/policy.js";
import type { Json } from "../../json/json.js";
import type { AISDKToolOutput } from "./output.js";

/** Each update carries all the items so far. So after this many, only the latest is sent, at intervals. */
const UNTHROTTLED_UPDATES = 100;
const INTERVAL_MS = 100;
/** The model reads this if the chat was stored before the call ended. */
const UNFINISHED = "The call has not finished; its work may still happen.";

/**
 * Starts a call. The SDK iterates over what this gives, and sends each output to the page as a preliminary one. Code
 * that calls `execute` itself can await it.
 */
export function liveOutput(
  run: (onProgress: (progress: Progress) => void) => Promise<AISDKToolOutput>,
): Promise<AISDKToolOutput> & AsyncIterable<AISDKToolOutput> {
  const items: Json[] = [];
  const updates: { progress: Progress; itemCount: number }[] = [];
  let reported = 0;
  let hasEnded = false;
  let wake: (() => void) | undefined;

  const output = run(({ item, ...progress }) => {
    if (item !== undefined) items.push(item);
    if (++reported > UNTHROTTLED_UPDATES) updates.length = 0;
    updates.push({ progress, itemCount: items.length });
    wake?.();
  });
  const end = (): void => {
    hasEnded = true;
    wake?.();
  };
  output.then(end, end);

  async function* outputs(): AsyncGenerator<AISDKToolOutput> {
    while (!hasEnded || updates.length > 0) {
      const update = updates.shift();
      if (!update) {
        await new Promise<void>((resolve) => (wake = resolve));
        continue;
      }
      const { progress, itemCount } = update;
      yield { text: UNFINISHED, progress, ...(itemCount > 0 && { json: items.slice(0, itemCount) }) };
      if (reported > UNTHROTTLED_UPDATES && !hasEnded) await sleep(INTERVAL_MS);
    }
    yield await output;
  }
  return Object.assign(output, { [Symbol.asyncIterator]: outputs });
}
