import type { Message } from "../agent/model.js";
import { placeholderOf } from "../output/content.js";

/** A message in the form of the GenAI conventions. Media are named, and their bytes left out. */
export function toConventionMessage(message: Message): { role: string; parts: object[] } {
  const { role } = message;
  if (role === "tool") {
    const parts = message.results.map(({ callId, text }) => ({
      type: "tool_call_response",
      id: callId,
      response: text,
    }));
    return { role, parts };
  }
  const media = role === "user" ? (message.content ?? []).map(placeholderOf) : [];
  const texts = [message.text, ...media].filter(Boolean).map((content) => ({ type: "text", content }));
  const calls = role === "assistant" ? message.calls : [];
  return {
    role,
    parts: [
      ...texts,
      ...calls.map(({ id, name, args }) => ({ type: "tool_call", id, name, arguments: args })),
    ],
  };
}
