export type { ToolProblem } from "../../dialects/plan-tools.js";
export type { ReplyOptions } from "../answer-reply.js";
export { anthropic, type AnthropicSettings, runAnthropicToolCalls, toAnthropicTools } from "./messages.js";
