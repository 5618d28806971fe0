import type { FunctionSchema } from "../src/arguments/generated-format.js";
import type { StaleParameters } from "../src/arguments/stale-type.js";
import type { FunctionTools } from "../src/tool-types/function-tools.js";
import type { ValueOf } from "../src/tool-types/value-of.js";
import type { ToolHandle } from "../src/toolbox/define-tool.js";
import { unavailable } from "../src/call/failures.js";
import { FixedBox } from "../src/toolbox/fixed-box.js";
import { TOOLBOX } from "../src/toolbox/own-box.js";
import type { CallOptions } from "../src/call/policy.js";
import type { ToolDefinition } from "../src/call/tool-definition.js";
import { checkToolOptions } from "../src/toolbox/tool-options.js";
import type { ToolOptions } from "../src/call/tool-settings.js";
import { checkParameters } from "./check-parameters.js";
import { toExecutable } from "./generated-tool.js";
import { generatedOrThrow } from "./not-ready.js";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets a parameter's default value give its type
type AnyFunction = (...params: any[]) => unknown;
type OptionsOf<F extends AnyFunction> = NoInfer<ToolOptions<Parameters<F>, Awaited<ReturnType<F>>>>;
/** The compiler checks a call once before it has inferred an inline function. `F` is then `AnyFunction`, which passes. */
type Fresh<Params extends unknown[], Generated> = [0, unknown[]] extends [1 & Params[number], Params]
  ? unknown
  : true extends StaleParameters<Params, Generated>
    ? "The parameters changed. Run `npx toolcrib generate`"
    : unknown;

/** What `functionTool` gives. */
export interface FunctionTool<F extends AnyFunction, Name = string, Declared = unknown> extends ToolHandle<
  ValueOf<Awaited<ReturnType<F>>>
> {
  /** Never set: it carries the types of the tool to the compiler. */
  readonly "~tools"?: { readonly tools: FunctionTools<F, Name, Declared> };
}

/**
 * Makes a plain function a tool. Its signature and doc comment describe it to the model.
 *
 * @example
 * const sum = functionTool(function add(left: number, right: number) { return left + right; });
 */
export function functionTool<F extends AnyFunction, Name extends string = string>(
  fn: F,
  options?: OptionsOf<F> & { readonly name?: Name },
): FunctionTool<F, Name>;
/** Makes a plain function a tool, with the schema from its generated file. */
export function functionTool<Generated, F extends AnyFunction, Declared = unknown>(
  schema: FunctionSchema<Generated, Declared> & NoInfer<Fresh<Parameters<F>, Generated>>,
  fn: F,
  options?: OptionsOf<F>,
): FunctionTool<F, string, Declared>;
export function functionTool(...given: unknown[]): ToolHandle {
  const [schema, fn, options = {}] = (typeof given[0] === "function" ? [undefined, ...given] : given) as [
    FunctionSchema?,
    AnyFunction?,
    ToolOptions?,
  ];
  if (typeof fn !== "function") throw new TypeError("functionTool needs a function.");
  checkToolOptions(options, "functionTool");
  const name = options.name ?? schema?.name ?? fn.name;
  const owner = `the function \`${name}\``;
  let made: FixedBox | undefined;

  // Missing schemas fail on registration and not here, so that the module can still be imported.
  function box(): FixedBox {
    if (made) return made;
    const generated = generatedOrThrow(schema, owner);
    checkParameters(generated, fn, true, owner);
    return (made = new FixedBox(owner, [
      { ...toExecutable(generated, options), invoke: (params) => fn?.(...params) },
    ]));
  }

  const handle = {
    name,
    get definition(): ToolDefinition {
      return box().definitions()[0] as ToolDefinition;
    },
    call(args?: unknown, callOptions?: CallOptions): ReturnType<ToolHandle["call"]> {
      try {
        return box().call(name, args, callOptions);
      } catch (cause) {
        return Promise.resolve(unavailable(name, cause, callOptions ?? {}));
      }
    },
  };
  // Not enumerable: `{ ...handle, needsApproval: true }` must be refused, not run without its new option.
  return Object.defineProperty(handle, TOOLBOX, { value: box });
}
