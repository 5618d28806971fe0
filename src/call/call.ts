import type { Binding } from "../arguments/generated-format.js";
import type { LazyParser } from "../arguments/lazy-parser.js";
import type { CallOptions, Policy } from "./policy.js";
import type { ToolDefinition } from "./tool-definition.js";
import type { ToolResult } from "./tool-result.js";
import type { ToolContext, ToolOptions } from "./tool-settings.js";

/** A tool of any origin that the dispatcher can run. */
export interface ExecutableTool {
  readonly definition: ToolDefinition;
  readonly parser: LazyParser;
  readonly options: ToolOptions;
  /** The method's parameters, from the converted arguments. If it throws, nobody is asked and nothing runs. */
  bind(value: unknown, context: ToolContext): unknown[];
  /** `json` is the valid JSON that `params` were made from. */
  invoke(params: unknown[], call: Call, context: ToolContext, json: unknown): unknown;
  /** For the method of a class: its name, and where each of its parameters comes from. */
  readonly method?: string;
  readonly bindings?: readonly Binding[];
  /** The returned value without the members that its type hides. */
  readonly hide?: ((value: unknown) => unknown) | undefined;
}

/** A tool that passes the call on to another tool. Policy applies to that call, and not to this one. */
export interface DelegatingTool {
  readonly definition: ToolDefinition;
  readonly options: Pick<ToolOptions, "display" | "needsApproval">;
  /** True if it only prepares a call to the tool that `options` belong to. */
  readonly isSameTool?: boolean;
  delegate(request: CallRequest): Promise<ToolResult>;
}

/** A set or a wrapper on the way to a tool: its policy, and the tool as it is listed there. */
export interface Level {
  readonly policy: Policy;
  readonly definition: ToolDefinition;
}

/** What a name stands for in a toolbox. */
export interface ResolvedTool {
  /** The tool as the outermost box lists it. */
  readonly definition: ToolDefinition;
  readonly tool: ExecutableTool | DelegatingTool;
  /** The outermost first. */
  readonly levels: readonly Level[];
}

/** A resolved tool with what the caller passed. */
export interface CallRequest {
  readonly resolved: ResolvedTool;
  /** The model's JSON text, or a value that is already parsed. */
  readonly input: unknown;
  readonly callerOptions: CallOptions;
}

/** One call on its way through `dispatch`. */
export interface Call extends CallRequest {
  /** The name that was called. */
  readonly name: string;
  readonly tool: ExecutableTool;
  /** The caller's options, merged with the policy of every level. */
  readonly options: CallOptions;
  /** Whether approval was needed and given. */
  isApproved: boolean;
  /** Whether the method was called. */
  hasStarted: boolean;
  /** Whether a dispatcher behind a hand-written box has applied `serialize` already. */
  isSerialized: boolean;
}
