export type { ToolProblem } from "../../dialects/plan-tools.js";
export type { ReplyOptions } from "../answer-reply.js";
export { gemini, type GeminiSettings, runGeminiToolCalls, toGeminiTools } from "./generate-content.js";
