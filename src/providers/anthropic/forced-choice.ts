// The newest models refuse a forced tool choice, and so does any with a thinking budget. They are asked in words.
import type Anthropic from "@anthropic-ai/sdk";
import type { Message } from "../../agent/model.js";
import { isObject } from "../../json/json.js";
import type { NativeTurn } from "../write-history.js";

/** Whether `error` is the API's refusal of `tool_choice`. */
export function refusesToolChoice(error: unknown): boolean {
  return isObject(error) && error.status === 400 && String(error.message).includes("tool_choice");
}

/** The message that stands in for a choice which forces a call. */
export function demandFor(choice: Anthropic.ToolChoice | undefined): string | undefined {
  if (choice?.type === "any") return "In your next turn, you must call one of the tools.";
  return choice?.type === "tool" ? `In your next turn, you must call the tool ${choice.name}.` : undefined;
}

/** Puts `demand` last, and each earlier one before the turn that answered it, whose thinking is bound to it. */
export function withDemands(messages: readonly Message[], demand: string | undefined): Message[] {
  const asMessage = (text: string | undefined): Message[] => (text ? [{ role: "user", text }] : []);
  const earlier = messages.flatMap((message) =>
    message.role === "assistant"
      ? [...asMessage((message.native as NativeTurn | undefined)?.demand), message]
      : message,
  );
  return [...earlier, ...asMessage(demand)];
}
