export type { ToolProblem } from "../../dialects/plan-tools.js";
export type { ReplyOptions } from "../answer-reply.js";
export { openaiChat, type OpenAIChatSettings, runOpenAIToolCalls, toOpenAITools } from "./chat.js";
export {
  openaiResponses,
  type OpenAIResponsesSettings,
  runResponsesToolCalls,
  toResponsesTools,
} from "./responses.js";
