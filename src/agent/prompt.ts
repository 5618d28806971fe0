import type { Content } from "../output/content.js";
import { messageFault } from "./message-fault.js";
import type { UserMessage } from "./model.js";

/** What the user says: a text, or texts with images and documents, as in `["What is this?", image(bytes)]`. */
export type Prompt = string | readonly (string | Content)[];

/** The message for a prompt. Throws if it is blank, or holds something else. */
export function toUserMessage(prompt: Prompt): UserMessage {
  const parts = [prompt].flat();
  const text = parts.filter((part) => typeof part === "string").join("\n");
  const content = parts.filter((part) => typeof part !== "string");
  const message: UserMessage = { role: "user", text, ...(content.length > 0 && { content }) };
  if (!messageFault(message, "prompt")) return message;
  throw new TypeError(
    "The prompt must be a string that is not blank, or an array of strings, image(...) and document(...).",
  );
}
