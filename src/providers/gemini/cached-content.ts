import type { Content, GenerateContentConfig } from "@google/genai";

interface Request {
  readonly contents: Content[];
  readonly config: GenerateContentConfig;
}

/** Gemini refuses tools, a tool choice and instructions beside `cachedContent`, since those belong in the cache. */
export function besideCache({ contents, config }: Request, toolsInCache = false): Request {
  if (!config.cachedContent) return { contents, config };
  const { tools, toolConfig, systemInstruction, ...rest } = config;
  if (tools && !toolsInCache) {
    throw new TypeError(
      "Gemini takes no tools beside `cachedContent`. Create the cache with `tools: toGeminiTools(source)`, and set `toolsInCache: true`.",
    );
  }
  const mode = toolConfig?.functionCallingConfig?.mode?.toUpperCase() ?? "AUTO";
  if (mode !== "AUTO")
    throw new TypeError("Gemini takes no tool choice beside `cachedContent`. Remove one of the two.");
  const opening =
    typeof systemInstruction === "string" ? [{ role: "user", parts: [{ text: systemInstruction }] }] : [];
  return { contents: [...opening, ...contents], config: rest };
}
