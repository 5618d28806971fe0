import type { Content, GenerateContentResponse, Part, Tool } from "@google/genai";
import type { ModelResponse } from "../../agent/model.js";
import { copyJson } from "../../json/json.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { notAReply } from "../not-a-reply.js";
import { callReader, objectOf } from "../wire-calls.js";
import { type HistoryFormat, nativeTurn } from "../write-history.js";

/** What is read of a reply from Gemini. */
export type GeminiReply = Pick<GenerateContentResponse, "candidates" | "promptFeedback" | "usageMetadata">;

/** What Gemini takes in place of a signature on a call that it did not make. */
const FOREIGN_SIGNATURE = "skip_thought_signature_validator";

/** Every other reason is one filter or another. Some proxies say `FUNCTION_CALL`. */
const STOPS = new Map<string, ModelResponse["stop"]>([
  ["STOP", "complete"],
  ["FUNCTION_CALL", "complete"],
  ["MAX_TOKENS", "cut-off"],
  ["CONTINUATION", "cut-off"],
  ["FINISH_REASON_UNSPECIFIED", "cut-off"],
  ["MALFORMED_FUNCTION_CALL", "malformed"],
  ["MALFORMED_RESPONSE", "malformed"],
  ["MISSING_THOUGHT_SIGNATURE", "malformed"],
  ["TOO_MANY_TOOL_CALLS", "malformed"],
  ["UNEXPECTED_TOOL_CALL", "malformed"],
]);

/** The `tools` of a Gemini request. */
export function geminiTools({ tools }: ToolPlan): Tool[] {
  const functionDeclarations = tools.map(({ wireName, definition: { description }, schema }) => ({
    name: wireName,
    description,
    parametersJsonSchema: copyJson(schema),
  }));
  return tools.length > 0 ? [{ functionDeclarations }] : [];
}

/** The contents of a Gemini request. */
export const GEMINI_FORMAT: HistoryFormat<Content> = {
  name: "gemini",
  media: { imageTypes: ["image/png", "image/jpeg", "image/webp"] },
  user: (text) => [{ role: "user", parts: [{ text }] }],
  native: (turn) => ((turn as Content).parts?.length ? [turn as Content] : []),
  foreign(text, calls) {
    const parts = calls.map((call, index): Part => ({
      functionCall: { name: call.name, args: objectOf(call.text) },
      ...(index === 0 && { thoughtSignature: FOREIGN_SIGNATURE }),
    }));
    return [{ role: "model", parts: text ? [{ text }, ...parts] : parts }];
  },
  answers(answers, [turn]) {
    const calls = turn?.parts?.flatMap(({ functionCall }) => (functionCall ? [functionCall] : [])) ?? [];
    const parts = answers.map(({ name, ok, text, files }, index): Part => {
      // An id that we made up means nothing to Gemini, which then goes by the order.
      const call = calls[index];
      const media = files.map(({ mimeType, data }) => ({ inlineData: { mimeType, data } }));
      return {
        functionResponse: {
          ...(call?.id && { id: call.id }),
          name: call?.name ?? name,
          // Always text: in an object, Gemini would read a key named `$ref` as its own.
          response: ok ? { output: text } : { error: text },
          ...(media.length > 0 && { parts: media }),
        },
      };
    });
    return [{ role: "user", parts }];
  },
};

/** The text that the model meant for the user. */
export function visibleText(parts: readonly Part[]): string {
  return parts.map(({ text, thought }) => (thought ? "" : (text ?? ""))).join("");
}

function stopOf({ candidates, promptFeedback }: GeminiReply): Pick<ModelResponse, "stop" | "reason"> {
  const [candidate] = candidates ?? [];
  if (!candidate) {
    return { stop: "refused", reason: promptFeedback?.blockReasonMessage ?? promptFeedback?.blockReason };
  }
  // With `streamFunctionCallArguments`, a call's first part looks like a call without arguments.
  if (candidate.content?.parts?.some(({ functionCall: call }) => call?.willContinue || call?.partialArgs)) {
    return { stop: "malformed", reason: "a call came in pieces; turn streamFunctionCallArguments off" };
  }
  const { finishReason = "STOP", finishMessage } = candidate;
  const stop = STOPS.get(finishReason) ?? "refused";
  if (stop === "complete") return { stop };
  return { stop, reason: finishMessage ? `${finishReason}: ${finishMessage}` : finishReason };
}

/** Reads the first candidate of a reply. */
export function readGeminiReply(reply: GeminiReply, plan: ToolPlan): ModelResponse {
  if (!reply?.candidates?.length && !reply?.promptFeedback) throw notAReply(reply, "candidates");
  const content = reply.candidates?.[0]?.content;
  // Gemini refuses empty text, unless it carries a signature.
  const parts = (content?.parts ?? []).filter((part) => part.text !== "" || part.thoughtSignature);
  const read = callReader(plan);
  const calls = parts.flatMap(({ functionCall: call }) => (call ? [read({ ...call, args: call.args })] : []));
  const usage = reply.usageMetadata ?? {};
  return {
    message: {
      role: "assistant",
      text: visibleText(parts),
      calls,
      native: nativeTurn(GEMINI_FORMAT, { ...content, role: "model", parts }),
    },
    ...stopOf(reply),
    usage: {
      inputTokens: (usage.promptTokenCount ?? 0) + (usage.toolUsePromptTokenCount ?? 0),
      outputTokens: (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0),
    },
  };
}
