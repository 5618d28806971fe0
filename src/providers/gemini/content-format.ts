import type { Content, Part, Tool } from "@google/genai";
import { copyJson } from "../../json/json.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import type { Attachment } from "../media.js";
import { objectOf } from "../wire-calls.js";
import type { HistoryFormat } from "../write-history.js";

/** What Gemini takes in place of a signature on a call that it did not make. */
const FOREIGN_SIGNATURE = "skip_thought_signature_validator";

/** The `tools` of a Gemini request. */
export function geminiTools({ tools }: ToolPlan): Tool[] {
  const functionDeclarations = tools.map(({ wireName, definition: { description }, schema }) => ({
    name: wireName,
    description,
    parametersJsonSchema: copyJson(schema),
  }));
  return tools.length > 0 ? [{ functionDeclarations }] : [];
}

/** The text that the model meant for the user. */
export function visibleText(parts: readonly Part[]): string {
  return parts.map(({ text, thought }) => (thought ? "" : (text ?? ""))).join("");
}

/** The summary of the model's reasoning. */
export function thoughtText(parts: readonly Part[]): string {
  return parts.map(({ text, thought }) => (thought ? (text ?? "") : "")).join("");
}

/** Whether a model is older than Gemini 3, which lifted several limits. */
export function isBeforeGemini3(modelName = ""): boolean {
  return /gemini-[12][.-]/.test(modelName);
}

const toPart = ({ mimeType, data }: Attachment) => ({ inlineData: { mimeType, data } });
const callsIn = (turn?: Content) => turn?.parts?.flatMap(({ functionCall }) => functionCall ?? []) ?? [];

/** The contents of a request to the named model. */
export function geminiFormat(modelName?: string): HistoryFormat<Content> {
  // Older models refuse `parts` in a function response, so their files follow the responses.
  const filesFollow = isBeforeGemini3(modelName);
  return {
    name: "gemini",
    media: { imageTypes: ["image/png", "image/jpeg", "image/webp"] },
    user: (text, files) => [{ role: "user", parts: [...files.map(toPart), ...(text ? [{ text }] : [])] }],
    contents: (turn) => ({
      text: visibleText((turn as Content).parts ?? []),
      calls: callsIn(turn as Content).map(({ name, args }) => ({ name, args })),
    }),
    native: (turn) => ((turn as Content).parts?.length ? [turn as Content] : []),
    foreign(text, calls) {
      const parts = calls.map((call, index): Part => ({
        functionCall: { name: call.name, args: objectOf(call.text) },
        ...(index === 0 && { thoughtSignature: FOREIGN_SIGNATURE }),
      }));
      return [{ role: "model", parts: text ? [{ text }, ...parts] : parts }];
    },
    answers(answers, [turn]) {
      const calls = callsIn(turn);
      const responses = answers.map(({ name, ok, text, files }, index): Part => {
        // An id that we made up means nothing to Gemini, which then goes by the order.
        const call = calls[index];
        return {
          functionResponse: {
            ...(call?.id && { id: call.id }),
            name: call?.name ?? name,
            // Always text: in an object, Gemini would read a key named `$ref` as its own.
            response: ok ? { output: text } : { error: text },
            ...(files.length > 0 && !filesFollow && { parts: files.map(toPart) }),
          },
        };
      });
      const following = answers
        .filter(({ files }) => filesFollow && files.length > 0)
        .flatMap(({ name, files }) => [
          { text: `The tool ${name} returned this. It is not from the user.` },
          ...files.map(toPart),
        ]);
      return [{ role: "user", parts: [...responses, ...following] }];
    },
  };
}
