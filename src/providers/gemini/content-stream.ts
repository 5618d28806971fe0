import type { Candidate, Part } from "@google/genai";
import type { ModelRequest } from "../../agent/model.js";
import { throwDropped } from "../dropped-stream.js";
import { thoughtText, visibleText } from "./content-format.js";
import type { GeminiReply } from "./content-reply.js";

/** A part with a signature must go back as it came, so only bare text may be joined. */
function isBareText(part: Part): part is Part & { text: string } {
  return part.text !== undefined && Object.keys(part).every((key) => key === "text" || key === "thought");
}

/** Joins the chunks of a stream into one reply. */
export async function joinGeminiStream(
  stream: AsyncIterable<GeminiReply>,
  { onText, onReasoning, signal }: ModelRequest,
): Promise<GeminiReply> {
  const reply: GeminiReply = {};
  const parts: Part[] = [];
  let ending: Candidate | undefined;

  for await (const chunk of stream) {
    reply.usageMetadata = chunk.usageMetadata ?? reply.usageMetadata;
    reply.promptFeedback = chunk.promptFeedback ?? reply.promptFeedback;
    reply.responseId ??= chunk.responseId;
    reply.modelVersion ??= chunk.modelVersion;
    const candidate = chunk.candidates?.find(({ index }) => !index);
    const arrived = candidate?.content?.parts ?? [];
    if (candidate?.finishReason) ending = candidate;
    for (const part of arrived) {
      const last = parts.at(-1);
      if (last && isBareText(last) && isBareText(part) && !last.thought === !part.thought)
        last.text += part.text;
      else parts.push({ ...part });
    }
    const [thought, text] = [thoughtText(arrived), visibleText(arrived)];
    if (thought) onReasoning?.(thought);
    if (text) onText?.(text);
  }
  if (ending) return { ...reply, candidates: [{ ...ending, content: { role: "model", parts } }] };
  return reply.promptFeedback?.blockReason ? reply : throwDropped(signal);
}
