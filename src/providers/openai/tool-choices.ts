import type OpenAI from "openai";
import type { ChoiceFormat } from "../tool-choice.js";

/** The `tool_choice` of Chat Completions. */
export const CHAT_CHOICE: ChoiceFormat<OpenAI.ChatCompletionToolChoiceOption> = {
  write: (choice) => (typeof choice === "string" ? choice : { type: "function", function: choice }),
  unforced(setting) {
    if (typeof setting === "string" || setting.type !== "allowed_tools")
      return setting === "none" ? "none" : "auto";
    return { ...setting, allowed_tools: { ...setting.allowed_tools, mode: "auto" } };
  },
};

/** The `tool_choice` of Responses. */
export const RESPONSES_CHOICE: ChoiceFormat<
  NonNullable<OpenAI.Responses.ResponseCreateParams["tool_choice"]>
> = {
  write: (choice) => (typeof choice === "string" ? choice : { type: "function", name: choice.name }),
  unforced(setting) {
    if (typeof setting === "string" || setting.type !== "allowed_tools")
      return setting === "none" ? "none" : "auto";
    return { ...setting, mode: "auto" };
  },
};
