import { isObject } from "../../json/json.js";

/** The wait that the server asked for, up to a minute, or else one that doubles from half a second. */
function delayOf({ responseHeaders }: Record<string, unknown>, attempt: number): number {
  const headers = isObject(responseHeaders) ? responseHeaders : {};
  const asked = Number(headers["retry-after-ms"] ?? Number(headers["retry-after"]) * 1000);
  return asked >= 0 && asked <= 60_000 ? asked : 500 * 2 ** attempt;
}

function sleep(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    signal?.addEventListener("abort", wake);
  });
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
