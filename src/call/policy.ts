import type { Limits } from "../arguments/issue.js";
import type { Json } from "../json/json.js";
import type { ToolDefinition } from "./tool-definition.js";
import type { ToolError } from "./tool-error.js";
import type { ToolResult } from "./tool-result.js";

/** A call whose arguments are parsed, repaired and valid. */
export interface ToolCall {
  readonly name: string;
  /** The arguments in JSON form, with defaults filled in. */
  readonly args: Record<string, unknown>;
  readonly definition: ToolDefinition;
  readonly callId?: string | undefined;
  readonly data?: unknown;
  readonly signal?: AbortSignal | undefined;
}

/**
 * Runs around a call. `next()` goes on with the call, and `next({ ...call, args })` with other arguments, which
 * are validated again. Return a result without calling `next` to answer in the tool's place.
 */
export type Middleware = (
  call: ToolCall,
  next: (call?: Pick<ToolCall, "args">) => Promise<ToolResult>,
) => ToolResult | Promise<ToolResult>;

/** A call as `instrument` sees it, before its name and arguments are checked. */
export interface ObservedCall {
  readonly name: string;
  /** The model's JSON text, or a value that was already parsed. */
  readonly input: unknown;
  /** Absent if no tool has the name. */
  readonly definition?: ToolDefinition | undefined;
  readonly callId?: string | undefined;
  readonly data?: unknown;
  readonly traceContext?: CallOptions["traceContext"];
  /** Once the call has ended: whether it needed approval and got it. */
  wasApproved(): boolean;
}

/** An approver's answer. The model reads the `reason` for a refusal. `"later"` leaves the call pending. */
export type Approval =
  boolean | "later" | { readonly approved: boolean; readonly reason?: string | undefined };

/** How far a tool has come. */
export interface Progress {
  readonly progress: number;
  readonly total?: number | undefined;
  readonly message?: string | undefined;
  /** For a stream: the item that has just come, as it may leave. */
  readonly item?: Json | undefined;
}

/** The rules that calls run under. Sets, agents, servers and single calls all take one. */
export interface Policy {
  /** Runs around each call, the first outermost. The middleware of every level runs. */
  readonly middleware?: readonly Middleware[] | undefined;
  /** Decides on calls that need approval. The approver of every level must agree; with none, they are denied. */
  readonly approve?: ((call: ToolCall) => Approval | Promise<Approval>) | undefined;
  /** Demands approval for every call, or for some. `false` waives nothing that another level demands. */
  readonly needsApproval?: boolean | ((call: ToolCall) => boolean | Promise<boolean>) | undefined;
  /** `false` refuses imperfect arguments that would otherwise be repaired. */
  readonly repair?: boolean | undefined;
  readonly limits?: Limits | undefined;
  /** How long a tool may run, counted from approval. A tool's own `timeoutMs` wins. `Infinity` means no limit. */
  readonly timeoutMs?: number | undefined;
  /** Where a result's `text` is cut, and past which it has no `json`. The default is 100,000. */
  readonly maxResultChars?: number | undefined;
  /** Shows the model the message of any error that a tool throws, not only that of an `LLMError`. */
  readonly exposeErrors?: boolean | undefined;
  /** Replaces a returned value before its JSON form is made. That of every level runs, the innermost first. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets a user name the type that their tools return
  readonly serialize?: ((value: any) => unknown) | undefined;
  /** Gives the text that the model may read of a thrown error, or nothing to mask it. */
  readonly mapError?: ((error: unknown) => string | null | undefined | void) | undefined;
  /** Watches every call, refused ones too. Call `run` at once, to start the call in your context and get its result. */
  readonly instrument?: ((call: ObservedCall, run: () => Promise<ToolResult>) => unknown) | undefined;
  /** Gives the current trace context as W3C headers, for a box that calls another process. */
  readonly injectTraceContext?: (() => Record<string, string>) | undefined;
  /** Adds attributes to the span of the current call, for a box or server that knows more about it. */
  readonly annotateTrace?: ((attributes: Readonly<Record<string, string | undefined>>) => void) | undefined;
  /** Gets what a tool threw, and other faults that the model is not shown. The default is standard error. */
  readonly onError?: ((cause: unknown, about: { name: string; error: ToolError }) => void) | undefined;
}

/** The settings of one call. */
export interface CallOptions extends Policy {
  readonly signal?: AbortSignal | undefined;
  /** The provider's id for this call. The tool gets it as `context.callId`, so leave it out unless it is unique. */
  readonly callId?: string | undefined;
  /** Anything the tool should know and the model should not, such as the signed-in user. */
  readonly data?: unknown;
  /** The W3C trace context (`traceparent`, `tracestate`, `baggage`) of a call that came from another process. */
  readonly traceContext?: Readonly<Record<string, string>> | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  /** In the options that a hand-written box gets. Passed on with them, it puts a call under the outer call's policy. */
  readonly parent?: object | undefined;
}
