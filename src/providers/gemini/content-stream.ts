import type { Candidate, Part } from "@google/genai";
import type { ModelRequest } from "../../agent/model.js";
import { throwDropped } from "../dropped-stream.js";
import { type GeminiReply, visibleText } from "./content-format.js";

/** A part with a signature must go back as it came, so only bare text may be joined. */
function isBareText(part: Part): part is Part & { text: string } {
  return part.text !== undefined && Object.keys(part).every((key) => key === "text" || key === "thought");
}

/** Joins the chunks of a stream into one reply. */
export async function joinGeminiStream(
  stream: AsyncIterable<GeminiReply>,
  { onText, signal }: ModelRequest,
): Promise<GeminiReply> {
  const reply: GeminiReply = {};
  const parts: Part[] = [];
  let ending: Candidate | undefined;

  for await (const chunk of stream) {
    reply.usageMetadata = chunk.usageMetadata ?? reply.usageMetadata;
    reply.promptFeedback = chunk.promptFeedback ?? reply.promptFeedback;
    const candidate = chunk.candidates?.find(({ index }) => !index);
    const arrived = candidate?.content?.parts ?? [];
    if (candidate?.finishReason) ending = candidate;
    for (const part of arrived) {
      const last = parts.at(-1);
      if (last && isBareText(last) && isBareText(part) && !last.thought === !part.thought)
        last.text += part.text;
      else parts.push({ ...part });
    }
    const text = visibleText(arrived);
    if (text) onText?.(text);
  }
  if (ending) return { ...reply, candidates: [{ ...ending, content: { role: "model", parts } }] };
  return reply.promptFeedback?.blockReason ? reply : throwDropped(signal);
}
