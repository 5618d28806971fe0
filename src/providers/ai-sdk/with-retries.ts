import { sleep } from "../../call/abort.js";
import { isObject } from "../../json/json.js";
import { retryAfterMs } from "../../peers/retry-after.js";

/** The wait that the server asked for, up to a minute, or else one that doubles from half a second. */
function delayOf(error: unknown, attempt: number): number {
  const asked = retryAfterMs(error) ?? Infinity;
  return asked <= 60_000 ? asked : 500 * 2 ** attempt;
}

/** Repeats a request that failed with a retryable error. The AI SDK does so in `generateText`, not in its models. */
export async function withRetries<T>(
  maxRetries: number,
  signal: AbortSignal | undefined,
  request: () => PromiseLike<T>,
): Promise<T> {
  for (let attempt = 0; ; attempt++) {
    signal?.throwIfAborted();
    try {
      return await request();
    } catch (error) {
      if (!(attempt < maxRetries) || !isObject(error) || error.isRetryable !== true) throw error;
      await sleep(delayOf(error, attempt), signal);
    }
  }
}
