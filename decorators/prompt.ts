/* eslint-disable @typescript-eslint/no-explicit-any -- a method's types are not known where inference cannot reach */
import type { Content } from "../src/output/content.js";
import type { ToolOptions } from "../src/call/tool-settings.js";
import { checkToolOptions } from "../src/toolbox/tool-options.js";
import { completionOf, type CompletionOptions } from "./completion.js";
import { markMethod, type PreparedTool } from "./marks.js";
import type { ToolDecorator } from "./tool.js";

/** The settings of a prompt: those of a tool, and `complete`. */
export interface PromptOptions<Params extends unknown[] = unknown[], Out = unknown>
  extends ToolOptions<Params, Out>, CompletionOptions {}

/** One message that a prompt returns. */
export interface PromptMessage {
  readonly role: "user" | "assistant";
  /** Text, what `image`, `audio` or `document` gives, or several of those. */
  readonly content: string | Content | readonly (string | Content)[];
}

/**
 * Makes a method of a `@toolbox` class an MCP prompt. Its parameters are the arguments that a user fills in, and it
 * returns a text or `PromptMessage`s.
 *
 * @example
 * ```ts
 * @prompt letter(tone: "formal" | "friendly", name: string): string { … }
 * ```
 */
export function prompt(
  target: object,
  context: ClassMethodDecoratorContext<any, any> | string,
  descriptor?: PropertyDescriptor,
): void;
/** Makes a method of a `@toolbox` class an MCP prompt, with settings. */
export function prompt<Params extends unknown[] = any[], Out = any>(
  options?: NoInfer<PromptOptions<Params, Awaited<Out>>>,
): ToolDecorator<Params, Out>;
export function prompt(
  first: object = {},
  context?: unknown,
  descriptor?: PropertyDescriptor,
): ToolDecorator<any, any> | void {
  if (context !== undefined)
    return markMethod({ kind: "prompt", options: {}, adapt }, first, context, descriptor);
  checkToolOptions(first, "@prompt", ["complete"]);
  return (...given) => markMethod({ kind: "prompt", options: first, adapt }, ...given);
}

function adapt(tool: PreparedTool): PreparedTool[] {
  const annotations = { readOnly: true, ...tool.definition.annotations };
  const definition = { ...tool.definition, kind: "prompt" as const, annotations };
  const made: PreparedTool = { ...tool, side: "prompt", definition };
  return [made, ...completionOf(made)];
}
