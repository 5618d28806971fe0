export { functionTool } from "./decorators/function-tool.js";
export type { Injected } from "./decorators/injected.js";
export type { Int } from "./decorators/int.js";
export { schemaOf, type SchemaOf } from "./decorators/schema-of.js";
export { tool } from "./decorators/tool.js";
export { toolbox, type ToolboxOptions } from "./decorators/toolbox.js";
export type { Issue, Limits, Repair } from "./src/arguments/issue.js";
export type { Json, JsonSchema } from "./src/json/json.js";
export { audio, document, image, type Content } from "./src/output/content.js";
export { defineTool, type ToolHandle } from "./src/toolbox/define-tool.js";
export { filtered } from "./src/toolbox/filtered.js";
export { LLMError } from "./src/call/llm-error.js";
export type {
  Approval,
  CallOptions,
  Middleware,
  ObservedCall,
  Policy,
  Progress,
  ToolCall,
} from "./src/call/policy.js";
export { prefixed } from "./src/toolbox/prefixed.js";
export { toToolBox, type ToolSource } from "./src/toolbox/to-tool-box.js";
export { ToolBoxSet, type ToolBoxSetOptions } from "./src/toolbox/tool-box-set.js";
export type { Display, DisplayStyle, ToolAnnotations, ToolDefinition } from "./src/call/tool-definition.js";
export type { ToolBox } from "./src/toolbox/tool-box.js";
export { ToolError, type PendingApproval, type ToolErrorKind } from "./src/call/tool-error.js";
export { ToolResult, type ToolFailure, type ToolSuccess } from "./src/call/tool-result.js";
export type { ToolContext, ToolOptions } from "./src/call/tool-settings.js";
export type { StandardSchema, Tool } from "./src/toolbox/tool.js";
export type { ShadowedTool } from "./src/toolbox/merged-list.js";
export { wrapped, type WrapperOptions } from "./src/toolbox/wrapped.js";
export * from "./src/agent/index.js";
export * from "./src/display/index.js";
export type { Around, AroundCall } from "./src/call/around.js";
export type { Claim } from "./src/call/claim.js";
export type { AddedTool, InnerTools, WrapperContext } from "./src/toolbox/added-tool.js";
export { createCaller, type Caller, type CallerResult } from "./src/caller/create-caller.js";
export { withRules, type ToolRule } from "./src/caller/with-rules.js";
export type { InferTools } from "./src/tool-types/tool-types.js";
export type { FunctionTool } from "./decorators/function-tool.js";
export type { DefinedTool } from "./src/toolbox/define-tool.js";
export type { ToolBoxOf } from "./src/toolbox/tool-box.js";
export { resource, type ResourceOptions } from "./decorators/resource.js";
export { prompt, type PromptMessage, type PromptOptions } from "./decorators/prompt.js";
export type { Completer, CompletionContext } from "./decorators/completion.js";
export type { Icon } from "./src/call/tool-definition.js";
