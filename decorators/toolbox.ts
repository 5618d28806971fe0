/* eslint-disable @typescript-eslint/no-explicit-any -- only `any` lets an index reach a private method */
import type { ToolboxSchemas } from "../src/arguments/generated-format.js";
import type { StaleParameters } from "../src/arguments/stale-type.js";
import type { ExecutableTool } from "../src/call/call.js";
import type { SideKind } from "../src/call/tool-definition.js";
import { cached } from "../src/json/cached.js";
import { checkOptionKeys } from "../src/json/option-keys.js";
import { FixedBox } from "../src/toolbox/fixed-box.js";
import { ownerName, TOOLBOX } from "../src/toolbox/own-box.js";
import { methodTool, preparedTools, type Prepared } from "./method-tools.js";
import { generatedOrThrow } from "./not-ready.js";

/** The settings of a `@toolbox` class. */
export interface ToolboxOptions {
  /** Goes before the name of each tool, inherited ones too: `"orders_"` makes `list` into `orders_list`. */
  readonly prefix?: string | undefined;
}

/** The methods whose parameters are not the generated ones. A method that is gone is reported at registration. */
type StaleMethods<
  Instance extends Record<string, any>,
  Signatures,
  Method = keyof Signatures,
> = Method extends string & keyof Signatures
  ? Instance[Method] extends (...params: infer Params) => unknown
    ? true extends StaleParameters<Params, Signatures[Method]>
      ? Method
      : never
    : never
  : never;

/** A class decorator, standard or experimental, that fails to compile when the parameters of a tool have changed. */
export type ToolboxDecorator<Signatures> = <Class extends { prototype: object }>(
  target: Class &
    ([StaleMethods<Class["prototype"], Signatures>] extends [never]
      ? unknown
      : {
          "The parameters changed. Run `npx toolcrib generate`": StaleMethods<Class["prototype"], Signatures>;
        }),
  context?: unknown,
) => void;

/** Makes a class a source of tools, with the schemas from its generated file. */
export function toolbox<Signatures>(
  schemas?: ToolboxSchemas<Signatures>,
  options?: ToolboxOptions,
): ToolboxDecorator<Signatures>;
/**
 * Makes a class a source of tools: each instance offers the methods that have `@tool`.
 *
 * @example
 * `@toolbox class Weather { @tool forecast(city: string) { … } }`
 */
export function toolbox(target: { prototype: object }, context?: unknown): void;
/**
 * Makes a class a source of tools, with settings.
 *
 * @example
 * `@toolbox({ prefix: "orders_" }) class Orders { @tool list() { … } }`
 */
export function toolbox(options: ToolboxOptions): ToolboxDecorator<unknown>;
export function toolbox(first?: object, second?: unknown): ToolboxDecorator<unknown> | void {
  if (typeof first === "function") return install(first, undefined, "");
  const isLinked =
    second !== undefined || (first as Partial<ToolboxSchemas> | undefined)?.format !== undefined;
  const options = (isLinked ? second : first) ?? {};
  const { prefix = "" } = options as ToolboxOptions;
  if (typeof options !== "object" || typeof prefix !== "string") {
    throw new TypeError('@toolbox: `prefix` must be a string, as in @toolbox({ prefix: "orders_" }).');
  }
  checkOptionKeys(options, ["prefix"], "@toolbox");
  return (target) => install(target, isLinked ? (first as ToolboxSchemas) : undefined, prefix);
}

function install(
  { prototype }: { prototype: object },
  schemas: ToolboxSchemas | undefined,
  prefix: string,
): void {
  const byClass = new WeakMap<object, () => Prepared>();
  const byInstance = new WeakMap<object, FixedBox>();

  function boxOfInstance(this: object): FixedBox {
    return cached(byInstance, this, () => {
      const owner = ownerName(this, "the toolbox");
      const generated = generatedOrThrow(schemas, owner);
      const own = Object.getPrototypeOf(this) as object;
      const prepared = cached(byClass, own, () => preparedTools(own, generated, prefix, owner));
      const toolsOf = (side?: SideKind): ExecutableTool[] =>
        prepared().flatMap((tool) => (tool.side === side ? methodTool(this, prepared, tool) : []));
      const sides: Partial<Record<SideKind, FixedBox>> = {};
      for (const { side } of prepared()) if (side) sides[side] ??= new FixedBox(owner, toolsOf(side));
      return new FixedBox(owner, toolsOf(), generated.description, sides);
    });
  }

  Object.defineProperty(prototype, TOOLBOX, { value: boxOfInstance, configurable: true });
}
