import { cached } from "../src/json/cached.js";
import type { ToolboxSchemas } from "../src/arguments/generated-format.js";
import { FixedBox } from "../src/toolbox/fixed-box.js";
import { ownerName, TOOLBOX } from "../src/toolbox/own-box.js";
import { generatedOrThrow } from "./generated-tool.js";
import { keptCurrent, MethodTool, type Prepared } from "./method-tools.js";

/** The number of a function's parameters, optional ones included; `number` if it has a rest parameter. */
export type ParameterCount<Fn> = Fn extends (...params: infer Params) => unknown
  ? Required<Params>["length"]
  : never;

/** The public methods whose number of parameters is not the generated one. */
type StaleMethods<Instance, Counts> = {
  [Method in keyof Counts & keyof Instance]: ParameterCount<Instance[Method]> extends Counts[Method]
    ? never
    : Method;
}[keyof Counts & keyof Instance];

/** A class decorator of both dialects that fails to compile when a method has gained or lost a parameter. */
export type ToolboxDecorator<Counts> = <Class extends { prototype: object }>(
  target: Class &
    ([StaleMethods<Class["prototype"], Counts>] extends [never]
      ? unknown
      : { "The parameters changed. Run `npx toolcrib generate`": StaleMethods<Class["prototype"], Counts> }),
  context?: unknown,
) => void;

/** Makes a class a source of tools, linked to the schemas that `toolcrib generate` wrote for it. */
export function toolbox<Counts>(schemas?: ToolboxSchemas<Counts>): ToolboxDecorator<Counts>;
/** Makes a class a source of tools. `toolcrib generate` rewrites this to `@toolbox(schemas.Name)`. */
export function toolbox(target: { prototype: object }, context?: unknown): void;
export function toolbox(first?: ToolboxSchemas | { prototype: object }): ToolboxDecorator<unknown> | void {
  if (typeof first === "function") return install(first, undefined);
  return (target) => install(target, first as ToolboxSchemas | undefined);
}

function install({ prototype }: { prototype: object }, schemas: ToolboxSchemas | undefined): void {
  const byClass = new WeakMap<object, () => Prepared>();
  const byInstance = new WeakMap<object, FixedBox>();

  function boxOfInstance(this: object): FixedBox {
    return cached(byInstance, this, () => {
      const owner = ownerName(this, "the toolbox");
      const own = Object.getPrototypeOf(this) as object;
      const prepared = cached(byClass, own, () => keptCurrent(own, generatedOrThrow(schemas, owner), owner));
      return new FixedBox(
        owner,
        prepared().map((_, index) => new MethodTool(this, prepared, index)),
      );
    });
  }

  Object.defineProperty(prototype, TOOLBOX, { value: boxOfInstance, configurable: true });
}
