import type { Message } from "../agent/model.js";
import { shortenResults } from "../agent/shorten-old-results.js";
import { MAX_PAYLOAD_BYTES, payloadBytes } from "./contract.js";

/** The messages within `maxChars` and within the size of a payload, by shortening old tool results. Throws if that is not enough. */
export function fitPayload(messages: readonly Message[], maxChars = MAX_PAYLOAD_BYTES): readonly Message[] {
  for (let budget = maxChars; ; budget = Math.floor(budget / 2)) {
    const fitted = shortenResults(messages, budget);
    if (payloadBytes(fitted) <= MAX_PAYLOAD_BYTES) return fitted;
    if (budget === 0) {
      throw new RangeError(
        `The conversation is above ${MAX_PAYLOAD_BYTES} bytes even without its tool results, which is more than Temporal can carry. Start a new one from a summary.`,
      );
    }
  }
}
