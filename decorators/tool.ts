/* eslint-disable @typescript-eslint/no-explicit-any -- a method's types are not known where inference cannot reach */
import { checkToolOptions } from "../src/toolbox/tool-options.js";
import type { ToolOptions } from "../src/call/tool-settings.js";
import { markMethod } from "./marks.js";

/** A method decorator for standard and experimental decorators. It is one signature so that the method's types flow into the options. */
export type ToolDecorator<Params extends unknown[], Out> = (
  target: object,
  context: ClassMethodDecoratorContext<any, (...params: Params) => Out> | string,
  descriptor?: TypedPropertyDescriptor<(...params: Params) => Out>,
) => void;

/**
 * Makes a method of a `@toolbox` class a tool. Its signature and doc comment describe it to the model.
 *
 * @example
 * `@tool forecast(city: string, days: Int = 3) { … }`
 */
export function tool(
  target: object,
  context: ClassMethodDecoratorContext<any, any> | string,
  descriptor?: PropertyDescriptor,
): void;
/**
 * Makes a method of a `@toolbox` class a tool, with settings.
 *
 * @example
 * `@tool({ needsApproval: true }) refund(cents: Int) { … }`
 */
export function tool<Params extends unknown[] = any[], Out = any>(
  options?: NoInfer<ToolOptions<Params, Awaited<Out>>>,
): ToolDecorator<Params, Out>;
export function tool(
  first: object = {},
  context?: unknown,
  descriptor?: PropertyDescriptor,
): ToolDecorator<any, any> | void {
  if (context !== undefined) return markMethod({ kind: "tool", options: {} }, first, context, descriptor);
  checkToolOptions(first, "@tool");
  return (...given) => markMethod({ kind: "tool", options: first }, ...given);
}
