import type { LazyParser } from "../arguments/lazy-parser.js";
import type { CallOptions } from "./policy.js";
import type { ToolDefinition } from "./tool-definition.js";
import type { ToolContext, ToolOptions } from "./tool-settings.js";

/** A tool of any origin, as the dispatcher sees it. */
export interface Runnable {
  readonly definition: ToolDefinition;
  readonly input: LazyParser;
  readonly options: ToolOptions;
  /** Set if `bind` never looks at its context, so that none need be made. */
  readonly ignoresContext?: boolean;
  /** The tool's own parameters, from the converted arguments. */
  bind(value: unknown, context: ToolContext | undefined): unknown[];
  /** `isApproved` says whether the approvers were asked, and agreed. */
  invoke(params: unknown[], options: CallOptions, isApproved: boolean): unknown;
}
