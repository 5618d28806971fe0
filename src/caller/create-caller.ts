/* eslint-disable @typescript-eslint/no-explicit-any -- code must compile without declarations, and only `any` lets it */
import type { CallOptions } from "../call/policy.js";
import type { ToolFailure, ToolSuccess } from "../call/tool-result.js";
import type { DataOf, KnownTools, ToolTypes } from "../tool-types/tool-types.js";
import { toToolBox, type ToolSource } from "../toolbox/to-tool-box.js";

/** A `ToolResult` whose `json` has the tool's output type. */
export type CallerResult<Output, Value = unknown> =
  | (Omit<ToolSuccess<Value>, "json"> & {
      /** The result as JSON carries it. Absent with `toText`, and past `maxResultChars`. */
      readonly json?: Output;
    })
  | ToolFailure;

/** What can differ between the calls of one caller. */
type EachCall = Pick<CallOptions, "signal" | "callId" | "onProgress" | "traceContext">;

type Methods<Tools> = {
  readonly [Name in keyof Tools]: Tools[Name] extends {
    input: infer Input;
    output: infer Output;
    value: infer Value;
  }
    ? Record<never, never> extends Input
      ? (args?: Input, options?: EachCall) => Promise<CallerResult<Output, Value>>
      : (args: Input, options?: EachCall) => Promise<CallerResult<Output, Value>>
    : never;
};

/** One function for each tool of `Source`. Tools without types can be called under any name, with any arguments. */
export type Caller<Source> = string extends keyof ToolTypes<Source>
  ? [keyof KnownTools<ToolTypes<Source>>] extends [never]
    ? any
    : Methods<KnownTools<ToolTypes<Source>>> & Record<string, any>
  : Methods<ToolTypes<Source>>;

type NeedsNoData<Data> =
  Record<never, never> extends Data ? unknown : { "Pass { data } to createCaller, with": Data };

type OptionsWith<Data> = Omit<CallOptions, "data"> &
  (Record<never, never> extends Data ? { readonly data?: Data } : { readonly data: Data });

/**
 * Calls the tools of `source` by name, with typed arguments and results. Each call takes the path of a model's.
 *
 * @example
 * const result = await createCaller(new Desk(), { data: { user } }).refund({ orderId: "A" });
 */
export function createCaller<const Source extends ToolSource>(
  source: Source & NoInfer<NeedsNoData<DataOf<Source>>>,
): Caller<Source>;
/** Calls the tools of `source` by name, with typed arguments and results. `options` hold for every call. */
export function createCaller<const Source extends ToolSource>(
  source: Source,
  options: NoInfer<OptionsWith<DataOf<Source>>>,
): Caller<Source>;
export function createCaller(source: ToolSource, options?: CallOptions): unknown {
  const box = toToolBox(source);
  // A proxy, because a source's tools can change. With a `then`, `await` would take it for a promise.
  const get = (_target: object, name: string | symbol): unknown =>
    typeof name === "symbol" || name === "then"
      ? undefined
      : (args: unknown = {}, each?: EachCall) => box.call(name, args, { ...options, ...each });
  return new Proxy({}, { get });
}
