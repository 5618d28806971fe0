// A stand-in that follows keywords, so that the desk runs offline. Export any of the AI SDK's models in its place.
import { simulateReadableStream, type LanguageModel } from "ai";
import { MockLanguageModelV4 } from "ai/test";

type Prompt = Parameters<MockLanguageModelV4["doStream"]>[0]["prompt"];
type Part =
  Awaited<ReturnType<MockLanguageModelV4["doStream"]>>["stream"] extends ReadableStream<infer Item>
    ? Item
    : never;

const AFTER: Record<string, string> = {
  orders: "Those are your orders. I can track or refund any of them.",
  track: "That is all the carrier has so far.",
  refund: "The refund is on its way to your card.",
};

function say(text: string): Part[] {
  const words = text.split(/(?= )/).map((delta): Part => ({ type: "text-delta", id: "text", delta }));
  return [{ type: "text-start", id: "text" }, ...words, { type: "text-end", id: "text" }];
}

function call(toolName: string, args: object): Part[] {
  return [{ type: "tool-call", toolCallId: crypto.randomUUID(), toolName, input: JSON.stringify(args) }];
}

function answer(question: string): Part[] {
  const orderId = /\b[A-Z]-\d+/i.exec(question)?.[0].toUpperCase();
  const amount = /\$(\d+(?:\.\d\d?)?)/.exec(question)?.[1];
  const reason = /damaged|late/i.exec(question)?.[0];
  // As sloppy as a small model: toolcrib repairs the key, and the number that is a string.
  if (orderId && /refund/i.test(question))
    return call("refund", {
      order_id: orderId,
      cents: amount && String(Math.round(Number(amount) * 100)),
      reason,
    });
  if (orderId) return call("track", { orderId });
  return /order|refund|track/i.test(question)
    ? call("orders", {})
    : say("I can list, track and refund your orders.");
}

function nextTurn(prompt: Prompt): Part[] {
  const part = prompt.at(-1)?.content.at(-1);
  if (typeof part !== "object") return answer("");
  if (part.type !== "tool-result") return answer(part.type === "text" ? part.text : "");
  if (part.output.type === "text") return say(AFTER[part.toolName]);
  return say(
    part.output.type === "execution-denied"
      ? "All right, nothing was refunded."
      : "Sorry, I could not do that.",
  );
}

export const model: LanguageModel = new MockLanguageModelV4({
  async doStream({ prompt }) {
    const parts = nextTurn(prompt);
    const finish: Part = {
      type: "finish",
      finishReason: { unified: parts[0].type === "tool-call" ? "tool-calls" : "stop", raw: undefined },
      usage: {
        inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 0, text: 0, reasoning: 0 },
      },
    };
    return { stream: simulateReadableStream({ chunks: [...parts, finish], chunkDelayInMs: 20 }) };
  },
});
