import { LLMError } from "toolcrib";
import { sleep } from "../../shared/deadline.js";
import { getJson, type JsonResponse, type JsonRequest } from "../../shared/get-json.js";

const MAX_RETRIES = 3;
const DEFAULT_WAIT_MS = 1000;

/** Sends a request, and retries after each 429 while the total wait stays within `maxWaitMs`. */
export async function getJsonWithRetries(request: JsonRequest, maxWaitMs: number): Promise<JsonResponse> {
  let waited = 0;
  for (let retries = 0; ; retries++) {
    const answer = await getJson(request);
    if (answer.status !== 429) return answer;

    const asked = retryDelayOf(answer.headers);
    const wait = asked ?? DEFAULT_WAIT_MS * 2 ** retries;
    waited += wait;
    if (waited > maxWaitMs || retries === MAX_RETRIES) {
      const when = asked ? `in ${inWords(asked)}` : "later";
      throw new LLMError(`${request.service} has hit its rate limit (HTTP 429). Try again ${when}.`);
    }
    await sleep(wait, request.signal);
  }
}

function retryDelayOf(headers: Headers): number | undefined {
  const retryAfter = headers.get("retry-after") ?? "";
  if (/^\d{1,9}(\.\d+)?$/.test(retryAfter)) return Number(retryAfter) * 1000;
  const date = retryAfter.endsWith("GMT") ? Date.parse(retryAfter) : NaN;
  if (!Number.isNaN(date)) return Math.max(0, date - Date.now());

  // Brave lists a window of a second and one of a month. Those that are used up decide, but a window whose
  // limit is 0 is not metered.
  const [limits, remaining, resets] = ["limit", "remaining", "reset"].map((name) =>
    headers.get(`x-ratelimit-${name}`)?.split(",").map(Number),
  );
  if (!resets) return undefined;
  const usedUp = resets.filter((_, window) => remaining?.[window] === 0 && limits?.[window] !== 0);
  const seconds = usedUp.length > 0 ? Math.max(...usedUp) : Math.min(...resets);
  return seconds >= 0 && seconds < 1e9 ? seconds * 1000 : undefined;
}

function inWords(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds <= 120) return seconds === 1 ? "a second" : `${seconds} seconds`;
  if (seconds <= 7200) return `${Math.ceil(seconds / 60)} minutes`;
  return seconds <= 172_800 ? `${Math.ceil(seconds / 3600)} hours` : `${Math.ceil(seconds / 86_400)} days`;
}
