export { Agent } from "./agent.js";
export { AgentError, type AgentErrorKind } from "./agent-error.js";
export type { AgentEvent } from "./events.js";
export type { Message, Model, ModelCall, ModelRequest, ModelResponse, ToolChoice, Usage } from "./model.js";
export type { AgentOptions, RunOptions } from "./options.js";
export type { SavedHistory } from "./saved-history.js";
export type { RunResult, Step } from "./step.js";
