/* eslint-disable @typescript-eslint/no-explicit-any -- a method's types are not known where inference cannot reach */
import { checkToolOptions } from "../src/toolbox/tool-options.js";
import type { ToolOptions } from "../src/call/tool-settings.js";
import { markInstance, markPrototype } from "./marks.js";

/** A method decorator for standard and experimental decorators. It is one signature so that the method's types flow into the options. */
export type ToolDecorator<Params extends unknown[], Out> = (
  target: object,
  context: ClassMethodDecoratorContext<any, (...params: Params) => Out> | string,
  descriptor?: TypedPropertyDescriptor<(...params: Params) => Out>,
) => void;

/** Makes a method of a `@toolbox` class a tool. Its signature and doc comment describe it to the model. */
export function tool(
  target: object,
  context: ClassMethodDecoratorContext<any, any> | string,
  descriptor?: PropertyDescriptor,
): void;
/** Makes a method of a `@toolbox` class a tool, with settings. */
export function tool<Params extends unknown[] = any[], Out = any>(
  options?: NoInfer<ToolOptions<Params, Awaited<Out>>>,
): ToolDecorator<Params, Out>;
export function tool(
  first: object = {},
  context?: unknown,
  descriptor?: PropertyDescriptor,
): ToolDecorator<any, any> | void {
  if (context !== undefined) return apply({}, first, context, descriptor);
  checkToolOptions(first, "@tool");
  return (target, laterContext, laterDescriptor) =>
    apply(first, target, laterContext, laterDescriptor as PropertyDescriptor);
}

function apply(
  options: ToolOptions,
  target: object,
  context: unknown,
  descriptor: PropertyDescriptor | undefined,
): void {
  if (typeof context !== "object") {
    const method = checkedName(context, typeof target !== "function" && descriptor !== undefined);
    return markPrototype(target, { method, options, original: descriptor?.value });
  }
  const standard = context as ClassMethodDecoratorContext<object>;
  const method = checkedName(
    standard.name,
    standard.kind === "method" && !standard.static && !standard.private,
  );
  const mark = { method, options, original: target };
  standard.addInitializer(function () {
    markInstance(this, mark);
  });
}

function checkedName(name: unknown, isInstanceMethod: boolean): string {
  if (typeof name === "string" && isInstanceMethod) return name;
  throw new TypeError(
    `@tool cannot mark \`${String(name)}\`. Put it on an instance method that is not static or #private.`,
  );
}
