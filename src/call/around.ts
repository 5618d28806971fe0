import type { CallOptions, Policy } from "./policy.js";
import type { ToolDefinition } from "./tool-definition.js";
import type { ToolResult } from "./tool-result.js";

/** What a wrapper can know of the call that it serves. */
export interface WrapperCall {
  readonly data: unknown;
  /** Over MCP, who the request has proved to be. */
  readonly credentials: string | undefined;
  /** The settings as all levels together give them. */
  readonly settings: Pick<Policy, "timeoutMs" | "repair" | "limits" | "annotateTrace"> & {
    readonly maxResultChars: number;
  };
  /** Hands a fault that does not fail the call to `onError`. */
  reportError(cause: unknown): void;
}

/** A call as `around` sees it, before its arguments are parsed. */
export interface AroundCall extends WrapperCall {
  readonly name: string;
  /** The model's JSON text, or a value that was already parsed. */
  readonly input: unknown;
  readonly definition: ToolDefinition;
  readonly callId: string | undefined;
  readonly signal: AbortSignal | undefined;
  /** Whether a running tool, such as `run_code` or a sub-agent, made this call and gets its result. */
  readonly isInner: boolean;
  /** One of the wrapper's tools as the model knows it, or nothing if it is hidden. */
  show(definition: ToolDefinition): ToolDefinition | undefined;
}

/** What `around` may replace for the rest of a call. */
export interface AroundChanges extends Pick<CallOptions, "data" | "maxResultChars"> {
  readonly input?: unknown;
}

/** Stands around a whole call: before parsing, and before the middleware and the approvers of every level. */
export type Around = (
  call: AroundCall,
  next: (changes?: AroundChanges) => Promise<ToolResult>,
) => ToolResult | Promise<ToolResult>;
