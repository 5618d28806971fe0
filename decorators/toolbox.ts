import { cached } from "../src/arguments/cached.js";
import type { ToolboxSchemas } from "../src/arguments/generated-format.js";
import { FixedBox } from "../src/core/fixed-box.js";
import { ownerName, TOOLBOX } from "../src/core/own-box.js";
import type { Runnable } from "../src/core/runnable.js";
import { checkParameterOrder, generatedOrThrow, notReady, runnableOf } from "./generated-tool.js";
import { marksOf } from "./marks.js";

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

type Prepared = readonly (readonly [method: string, tool: Omit<Runnable, "invoke">])[];

/** Makes a class a source of tools, linked to the schemas that `toolcrib generate` wrote for it. */
export function toolbox<Counts>(schemas?: ToolboxSchemas<Counts>): ToolboxDecorator<Counts>;
/** Makes a class a source of tools. `toolcrib generate` rewrites this to `@toolbox(schemas.Name)`. */
export function toolbox(target: { prototype: object }, context?: unknown): void;
export function toolbox(first?: ToolboxSchemas | { prototype: object }): ToolboxDecorator<unknown> | void {
  if (typeof first === "function") return install(first, undefined);
  return (target) => install(target, first as ToolboxSchemas | undefined);
}

function install({ prototype }: { prototype: object }, schemas: ToolboxSchemas | undefined): void {
  const byClass = new WeakMap<object, Prepared>();
  const byInstance = new WeakMap<object, FixedBox>();

  function boxOfInstance(this: Record<string, (...params: unknown[]) => unknown>): FixedBox {
    return cached(byInstance, this, () => {
      const owner = ownerName(this, "the toolbox");
      const ownPrototype = Object.getPrototypeOf(this) as object;
      const prepared = cached(byClass, ownPrototype, () =>
        prepare(ownPrototype, generatedOrThrow(schemas, owner), owner),
      );
      // The method is looked up on each call, so that an override, a wrapper or a test's spy is the one that runs.
      const tools = prepared.map(([method, { definition, input, options, bind }]): Runnable => {
        const invoke = (params: unknown[]): unknown =>
          Reflect.apply(this[method] as () => unknown, this, params);
        return { definition, input, options, bind, invoke };
      });
      return new FixedBox(owner, tools);
    });
  }

  Object.defineProperty(prototype, TOOLBOX, { value: boxOfInstance, configurable: true });
}

/** Pairs a class's marks with its schemas. Throws if they no longer describe the same tools. */
function prepare(prototype: object, schemas: ToolboxSchemas, owner: string): Prepared {
  const stale = (what: string): Error => notReady(`The schemas of ${owner} are stale: ${what}`);
  const marks = marksOf(prototype);
  const prepared = schemas.tools.map((generated) => {
    const { method, name } = generated;
    const mark = marks.get(method);
    if (!mark) throw stale(`\`${method}\` is no longer a tool`);
    marks.delete(method);
    const markedName = mark.options.name ?? method;
    if (markedName !== name) throw stale(`tool \`${name}\` is now named \`${markedName}\``);
    for (const fn of new Set([mark.original, methodOf(prototype, method)]))
      checkParameterOrder(generated, fn, owner);
    return [method, runnableOf(generated, mark.options)] as const;
  });
  for (const method of marks.keys()) throw stale(`they lack the tool \`${method}\``);
  return prepared;
}

/** Finds a method without running a getter, which a binding decorator may have put in its place. */
function methodOf(prototype: object | null, name: string): unknown {
  if (prototype === null) return undefined;
  const own = Object.getOwnPropertyDescriptor(prototype, name);
  return own ? own.value : methodOf(Object.getPrototypeOf(prototype) as object | null, name);
}
