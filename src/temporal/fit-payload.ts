import type { CallAnswer, Message } from "../agent/model.js";
import { shortenResults } from "../agent/shorten-old-results.js";
import { MAX_PAYLOAD_BYTES, payloadBytes } from "./contract.js";

const NO_MEDIA = "\n[Its media were left out, to make room.]";

/**
 * The messages within `maxChars`, and within what `rest` leaves of a payload. Old media go first, since one
 * screenshot outweighs many results, and then old text. Gives nothing if they are too large even without results.
 */
export function fitPayload(
  all: readonly Message[],
  rest: unknown,
  maxChars = Infinity,
): readonly Message[] | undefined {
  const room = MAX_PAYLOAD_BYTES - payloadBytes(rest);
  const messages = shortenResults(all, maxChars);
  if (payloadBytes(messages) <= room) return messages;

  const old = withoutMedia(messages.slice(0, -1), payloadBytes(messages) - room);
  // The model has not seen the newest media yet, so old text gives way to them.
  const newest = messages.slice(-1);
  const shortest = shortenResults([...old, { role: "user", text: "" }], 0);
  const lighter = [...old, ...withoutMedia(newest, payloadBytes([...shortest, ...newest]) - room)];
  for (let budget = Math.max(room, 0); ; budget = Math.floor(budget / 2)) {
    const fitted = shortenResults(lighter, budget);
    if (payloadBytes(fitted) <= room) return fitted;
    if (budget === 0) return undefined;
  }
}

/** Takes the media out of tool results, the oldest first, until that has saved `excess` bytes. */
function withoutMedia(messages: readonly Message[], excess: number): Message[] {
  const lighten = (result: CallAnswer): CallAnswer => {
    const { content, ...rest } = result;
    if (excess <= 0 || !content?.length) return result;
    excess -= payloadBytes(content) - payloadBytes(NO_MEDIA);
    return { ...rest, text: rest.text + NO_MEDIA };
  };
  return messages.map((message) =>
    message.role === "tool" ? { ...message, results: message.results.map(lighten) } : message,
  );
}

/** The error for a conversation that `fitPayload` cannot fit. */
export function tooLarge(): RangeError {
  return new RangeError(
    `The conversation, with its instructions and data, is above ${MAX_PAYLOAD_BYTES} bytes even without its tool results, which is more than Temporal can carry. Start a new one from a summary.`,
  );
}
