import type { Binding } from "../arguments/generated-format.js";
import type { LazyParser } from "../arguments/lazy-parser.js";
import type { ParseSettings } from "../arguments/parsed-arguments.js";
import type { Shape } from "../output/shape.js";
import type { Around } from "./around.js";
import type { Approval, CallOptions, Policy } from "./policy.js";
import type { ToolDefinition } from "./tool-definition.js";
import type { PendingApproval } from "./tool-error.js";
import type { ToolFailure, ToolResult } from "./tool-result.js";
import type { ToolContext, ToolOptions } from "./tool-settings.js";

/** A tool of any origin that the dispatcher can run. */
export interface ExecutableTool {
  readonly definition: ToolDefinition;
  readonly parser: LazyParser;
  readonly options: ToolOptions;
  /** May refuse valid arguments. It is asked before any middleware, and again before each approval and run. */
  admit?(json: unknown, call: Call): Promise<ToolFailure | undefined>;
  /** The method's parameters, from the converted arguments. If it throws, nobody is asked and nothing runs. */
  bind(value: unknown, context: ToolContext): unknown[];
  /** `json` is the valid JSON that `params` were made from. */
  invoke(params: unknown[], call: Call, context: ToolContext, json: unknown): unknown;
  /** True for a tool of a hand-written box or an MCP server, whose name and arguments no type knows. */
  readonly isPassedOn?: boolean;
  /** For the method of a class: its name, and where each of its parameters comes from. */
  readonly method?: string;
  readonly bindings?: readonly Binding[];
  /** What its return type lets leave. */
  readonly shape?: Shape | undefined;
}

/** A tool that has another call made in its place. Nothing is parsed and no level runs, since that call does both. */
export interface ForwardingTool {
  readonly definition: ToolDefinition;
  readonly options: Pick<ToolOptions, "display" | "needsApproval">;
  forward(call: Call<ForwardingTool>): Promise<ToolResult>;
  /** Its input, with the arguments for the other call replaced by what `map` gives. Nothing runs. */
  mapInnerInput?(
    input: unknown,
    settings: ParseSettings,
    levels: readonly Level[],
    map: (inner: ResolvedTool | undefined, args: unknown) => Promise<object | undefined>,
  ): Promise<object | undefined>;
}

/** How a wrapper shows the tools of its source. */
export interface View {
  /** The tool as the wrapper lists it, or nothing if it is hidden. */
  show(definition: ToolDefinition): ToolDefinition | undefined;
  /** The source's name for one of the wrapper's names. */
  sourceName(name: string): string | undefined;
}

/** A policy, which may also stand around the whole call. */
export interface LevelPolicy extends Policy {
  readonly around?: Around | undefined;
}

/** A caller, a set or a wrapper on the way to a tool. */
export interface Level {
  readonly policy: LevelPolicy;
  /** The tool as it is listed at this level, which is how the policy sees it. */
  readonly definition: ToolDefinition;
  /** Holds for the calls that the tool makes in turn. */
  readonly view?: View | undefined;
  /** True if this level has seen the call already, in front of the hand-written box that passed it on. */
  readonly isRepeat?: boolean;
  /** With `isRepeat`: whether the box passed it on to the very tool that it lists, and not to another. */
  readonly isSameTool?: boolean;
}

/** What a name stands for in a toolbox. */
export interface ResolvedTool {
  /** The tool as the outermost box lists it. */
  readonly definition: ToolDefinition;
  readonly tool: ExecutableTool | ForwardingTool;
  /** The outermost first. */
  readonly levels: readonly Level[];
}

/** A person's answer to a pending call, with the tool and arguments that it was given for. */
export interface StoredAnswer extends PendingApproval {
  readonly approval: Approval;
}

/** For a framework that asks before a call whether it will pause, and keeps the person's answer itself. */
export interface Precheck {
  /** Go as far as the approvers, but run no instrument, no middleware and not the tool. */
  readonly isDryRun?: boolean;
  /** What the approvers said in the dry run. They are not asked again about the same tool and arguments. */
  decision?: StoredAnswer | undefined;
  /** A person has approved the call, which stands in for `"later"`. */
  readonly isApproved?: boolean;
}

/** A call as an agent, a server, an adapter or another call starts it. `box.call` gives only the first three. */
export interface CallStart {
  readonly name: string;
  /** The model's JSON text, or a value that is already parsed. */
  readonly input: unknown;
  readonly options?: CallOptions | undefined;
  /** Further policies between the options and the box, the outermost first. */
  readonly policies?: readonly Policy[] | undefined;
  /** The levels of the call that was passed on, which come before those of the box. */
  readonly outerLevels?: readonly Level[] | undefined;
  /** What holds if no level sets it. */
  readonly defaults?: Pick<Policy, "timeoutMs" | "approve"> | undefined;
  /** The tool's `context.callId`. The default is the `callId` option, or else a new one. */
  readonly id?: string | undefined;
  /** The name that the model used, for the text that it reads. */
  readonly calledAs?: string | undefined;
  /** Lets `null` stand for an absent optional property even with `repair: false`, as strict mode makes models do. */
  readonly nullAsAbsent?: boolean | undefined;
  /** Who a server's request has proved to be. */
  readonly credentials?: string | undefined;
  /** The agent's run that the call is part of, for a sub-agent to report to. */
  readonly agentRun?: object | undefined;
  /** Resumes a pending call: it stands in for an approver's `"later"`. */
  readonly answer?: StoredAnswer | undefined;
  readonly precheck?: Precheck | undefined;
  /** The arguments that were approved in front of the hand-written box that passed this call on. */
  readonly approvedArgs?: unknown;
  /** The `data` before any `around` replaced it. Inner calls start from this, since each `around` runs for them too. */
  readonly givenData?: unknown;
  /** How many running tools this call is inside of. */
  readonly depth?: number | undefined;
  /** Whether a running tool made this call for itself, so that the result goes to that tool. */
  readonly isInner?: boolean | undefined;
}

/** The options of a call, with the one value that its levels give each setting. The rest stay on the levels. */
export type CallSettings = Omit<CallOptions, "middleware" | "needsApproval" | "approve" | "instrument">;

/** One call on its way through `dispatch`. */
export interface Call<Tool = ExecutableTool> extends Omit<CallStart, "policies" | "outerLevels"> {
  /** The tool's name at the outermost level. */
  readonly name: string;
  readonly id: string;
  readonly calledAs: string;
  readonly depth: number;
  readonly tool: Tool;
  /** The tool as the outermost box lists it. */
  readonly definition: ToolDefinition;
  /** The outermost first. */
  readonly levels: readonly Level[];
  /** A level's `around` may replace this and `options`. */
  input: unknown;
  options: CallSettings;
  /** Whether a hand-written box has passed it on. */
  readonly isPassedOn: boolean;
  /** Whether middleware may still edit what the tool gives. */
  readonly hasMiddleware: boolean;
  /** Whether approval was needed and given. */
  isApproved: boolean;
  /** Whether the method was called. */
  hasStarted: boolean;
  /** Whether a dispatcher behind a hand-written box has applied `serialize` already. */
  isSerialized: boolean;
  /** How many calls it has made in turn. */
  innerCalls: number;
  /** Says what the tool has done so far, for a call that is stopped. */
  describeWork?: (() => string | undefined) | undefined;
}
