import { createReader, Reader, type ReaderSource } from "../arguments/reader.js";
import type { CallOptions } from "./policy.js";
import type { ToolDefinition } from "./tool-box.js";
import { messageOf, ToolError } from "./tool-error.js";
import type { ToolContext, ToolOptions } from "./tool.js";

/** A tool of any origin, as the dispatcher sees it. */
export interface Runnable {
  readonly definition: ToolDefinition;
  readonly input: Input;
  readonly options: ToolOptions;
  /** The tool's own parameters, from the converted arguments. */
  bind(value: unknown, context: ToolContext): unknown[];
  /** `approved` is the arguments that the approvers agreed to, if they were asked. */
  invoke(params: unknown[], options: CallOptions, approved: unknown): unknown;
}

/** A tool's reader, made on its first call, so that registering many tools costs little. */
export class Input {
  reader: Reader | undefined;
  private loading: Promise<Reader> | undefined;

  constructor(
    private readonly toolName: string,
    readonly source: ReaderSource,
  ) {}

  /** The reader, if it needs no compiler. */
  loadNow(): Reader | undefined {
    const { source } = this;
    return (this.reader = source.validate && new Reader(source, source.parameters, source.validate));
  }

  /** Rejects, every time, if the schema is broken. */
  load(): Promise<Reader> {
    return (this.loading ??= this.create());
  }

  private async create(): Promise<Reader> {
    try {
      return (this.reader = await createReader(this.source));
    } catch (cause) {
      const remedy =
        (cause as Error | undefined)?.name === "EvalError"
          ? "This runtime forbids generating code, so use a precompiled schema: @tool, functionTool or schemaOf."
          : "Correct its `parameters`.";
      const message = `The schema of tool \`${this.toolName}\` cannot be used: ${messageOf(cause)}. ${remedy}`;
      throw new ToolError("invalid-definition", message, { cause });
    }
  }
}
