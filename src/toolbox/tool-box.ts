import type { CallOptions } from "../call/policy.js";
import type { Display, SideKind, ToolDefinition } from "../call/tool-definition.js";
import type { ToolResult } from "../call/tool-result.js";
import type { PrefixedTools, ToolTypes } from "../tool-types/tool-types.js";

/** A group of tools. Implement it by hand for full control. */
export interface ToolBox {
  /** What the tools are for as a whole. For a `@toolbox` class it is the class comment. */
  readonly description?: string | undefined;
  /** The tools that can be called now. */
  definitions(): readonly ToolDefinition[];
  /** Runs a tool on the model's JSON text, or on a value already parsed. It never rejects. */
  call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult>;
  /** Calls `listener` whenever the list of tools changes. Returns the function that stops it. */
  onChange?(listener: () => void): () => void;
  /** A tool's own rendering for people. */
  display?(name: string): Display | undefined;
  /** Its resources, its prompts or their completions, as a box of their own. It is the same object each time. */
  sideBox?(kind: SideKind): ToolBox | undefined;
}

/** A `ToolBox` with the tools of `Source`, and their types. */
export interface ToolBoxOf<Source, Prefix extends string = ""> extends ToolBox {
  /** Never set: it carries the types of the tools to the compiler. */
  readonly "~tools"?: { readonly tools: PrefixedTools<ToolTypes<Source>, Prefix> };
}
