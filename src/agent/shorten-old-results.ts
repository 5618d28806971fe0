import { head } from "../json/shorten.js";
import { checkCount } from "./check-count.js";
import { readMessages } from "./lazy-messages.js";
import type { CallAnswer, Message } from "./model.js";
import type { PrepareStep } from "./prepare-step.js";

/** What an image or a document counts for: about 1,500 tokens. */
const MEDIA_CHARS = 6000;
/** How much of an old result is kept while that is enough to fit. */
const PREVIEW_CHARS = 200;
const NOTICE = " [shortened]";

/**
 * A `prepareStep` that keeps the messages within `maxChars` by shortening tool results, the oldest first. It removes
 * no message, so every call keeps its result. A token is about four characters of English, or three of JSON.
 *
 * @example
 * new Agent({ model, tools, prepareStep: shortenOldResults({ maxChars: 300_000 }) });
 */
export function shortenOldResults({ maxChars }: { readonly maxChars: number }): PrepareStep {
  checkCount("maxChars", maxChars ?? 0, 1);
  return (step) => ({ messages: shortenResults(readMessages(step), maxChars) });
}

/** The messages with their tool results shortened, the oldest first, until they fit `maxChars`. */
export function shortenResults(messages: readonly Message[], maxChars: number): readonly Message[] {
  let excess = messages.reduce((sum, message) => sum + sizeOf(message), 0) - maxChars;
  if (excess <= 0) return messages;

  const shortenTo =
    (keptChars: (result: CallAnswer) => number) =>
    (message: Message): Message => {
      if (message.role !== "tool" || excess <= 0) return message;
      const results = message.results.map((result) => {
        const { content: _, ...rest } = result;
        const shorter = { ...rest, text: head(result.text, keptChars(result)) + NOTICE };
        const saved = sizeOfText(result) - sizeOfText(shorter);
        if (excess <= 0 || saved <= 0) return result;
        excess -= saved;
        return shorter;
      });
      return { role: "tool", results };
    };

  const old = messages
    .slice(0, -1)
    .map(shortenTo(() => PREVIEW_CHARS))
    .map(shortenTo(() => 0));
  // The model has not read the newest results yet, so they lose only what they must.
  const fitting = (result: CallAnswer): number =>
    Math.max(PREVIEW_CHARS, sizeOfText(result) - excess - NOTICE.length);
  return [...old, ...messages.slice(-1).map(shortenTo(fitting))];
}

function sizeOf(message: Message): number {
  if (message.role === "user") return sizeOfText(message);
  if (message.role === "assistant") return message.text.length + JSON.stringify(message.calls).length;
  return message.results.reduce((sum, result) => sum + sizeOfText(result), 0);
}

function sizeOfText({ text, content }: { text: string; content?: readonly unknown[] | undefined }): number {
  return text.length + MEDIA_CHARS * (content?.length ?? 0);
}
