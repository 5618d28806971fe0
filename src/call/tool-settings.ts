import type { Display, Icon, ToolAnnotations } from "./tool-definition.js";

/** What a tool knows about the call that it serves. The model never sees a parameter of this type. */
export interface ToolContext<Data = unknown> {
  /** Fires when the caller aborts or the time is up. */
  readonly signal: AbortSignal;
  /** An id that no other call has. It stays the same when a paused call is resumed, so it can be an idempotency key. */
  readonly callId: string;
  /** Whatever the caller passed as `data`. */
  readonly data: Data;
  /** Tells the caller how far the work has come. */
  readonly progress: (progress: number, total?: number, message?: string) => void;
}

/** The settings of one tool. `Params` are those of its method, and `Out` is what that returns. */
export interface ToolOptions<Params extends unknown[] = unknown[], Out = unknown> {
  /** The name that the model calls. The default is the method's or the function's own. */
  readonly name?: string;
  /** The default is the doc comment. */
  readonly description?: string;
  readonly annotations?: ToolAnnotations;
  /** What MCP clients get as the tool's `_meta`. No model sees it. */
  readonly meta?: Readonly<Record<string, unknown>>;
  /** Pictures that MCP clients may show beside its name. */
  readonly icons?: readonly Icon[];
  /** Things that a user might ask this tool for, which only `searchable` reads. The default is its `@exampleRequest` tags. */
  readonly exampleRequests?: readonly string[];
  /** How long it may run. This wins over any policy's timeout. */
  readonly timeoutMs?: number;
  /** Whether it runs only after `approve` has agreed. A predicate takes the tool's own parameters. */
  readonly needsApproval?: boolean | { test(...params: Params): boolean | Promise<boolean> }["test"];
  /** Renders a returned value for the model. The text replaces the value's JSON on every way out. */
  toText?(value: Out): string;
  /** With `toText`, keeps the value's JSON beside the text: as `json`, and as MCP's structured content. */
  readonly keepJson?: boolean;
  /** Renders calls and results for people. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- the wire form of the arguments has no type of its own
  readonly display?: Display<Record<string, any>, Out>;
}
