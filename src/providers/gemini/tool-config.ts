import type { FunctionCallingConfigMode, ToolConfig } from "@google/genai";
import type { ChoiceFormat } from "../tool-choice.js";

const MODES = { auto: "AUTO", none: "NONE", required: "ANY" };

/** The `toolConfig` of a Gemini request. */
export const GEMINI_CHOICE: ChoiceFormat<ToolConfig> = {
  write(choice, setting) {
    const isNamed = typeof choice === "object";
    // The SDK's enum is a value, and this module imports only its types.
    const mode = MODES[isNamed ? "required" : choice] as FunctionCallingConfigMode;
    return {
      ...setting,
      functionCallingConfig: { mode, ...(isNamed && { allowedFunctionNames: [choice.name] }) },
    };
  },
  unforced: (setting) =>
    setting.functionCallingConfig?.mode?.toUpperCase() === "ANY"
      ? GEMINI_CHOICE.write("auto", setting)
      : setting,
};
