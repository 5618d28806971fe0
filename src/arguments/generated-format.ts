// The shapes that `.tools.ts` files hold. Users commit those files, so every format must stay readable for good.
// A format only adds to those before it. Its number keeps an older toolcrib from ignoring what is new.
import type { HidePlan } from "./hide-plan.js";
import type { ResultPlan } from "./result-plan.js";
import type { StaleType } from "./stale-type.js";
import type { JsonSchema } from "../json/json.js";

/** The format that the generator writes. */
export const FORMAT = 3;

/** A validator that ajv compiled. It only says yes or no. */
export interface Validator {
  (data: unknown): boolean;
  /** The checks for the `format` keywords in its schema, by name. */
  formats?: Readonly<Record<string, unknown>>;
}

/**
 * What a JSON value becomes before the method gets it: `date` and `url` from a string, `bigint` from digits or
 * a safe integer, `set` from an array, `map` from an object, `bytes` (a `Uint8Array`) and `buffer` from base64.
 */
export type Conversion = "date" | "url" | "bigint" | "set" | "map" | "bytes" | "buffer";

/** Where one parameter of a method gets its value. */
export interface Binding {
  /**
   * The model sends `property` (one property of the arguments), `rest` (an array property to spread) and
   * `arguments` (the whole object). The caller supplies `context`, `signal` and `injected` (`data[name]`).
   */
  readonly from: "property" | "rest" | "arguments" | "context" | "signal" | "injected";
  /** The parameter's name in the source. A destructured one has none. */
  readonly name?: string;
  /** The property's name on the wire, or for `injected` the key in `data`, if it is not `name`. */
  readonly key?: string;
  /**
   * For `arguments`: empty arguments mean that the parameter was left out.
   * For `injected`: the method also runs when `data` has no such value.
   */
  readonly optional?: true;
  /** For `arguments`, `property` and `context`: the members of the object that the caller supplies, as `data[name]`. */
  readonly members?: readonly { readonly name: string; readonly optional?: true }[];
}

/** Whether the model sends a parameter's value. Otherwise the caller supplies it. */
export function isFromModel({ from }: Binding): boolean {
  return from === "property" || from === "rest" || from === "arguments";
}

/** The generated form of one input type. */
export interface GeneratedInput {
  readonly parameters: JsonSchema;
  /**
   * Conversions by the JSON Pointer of their node in `parameters`, such as `/properties/when` or
   * `/$defs/Node/properties/seen`. In a union, the first member that accepts the value decides.
   */
  readonly conversions?: Readonly<Record<string, Conversion>>;
  /** The keywords that the model is shown but that the user's own validator checks, by the JSON Pointer of their node. */
  readonly unchecked?: Readonly<Record<string, readonly string[]>>;
  /** Absent with `--no-precompile`. */
  readonly validate?: Validator;
}

/** The generated form of one method or function. */
export interface GeneratedTool extends GeneratedInput {
  readonly name: string;
  readonly description: string;
  /** The text of each `@exampleRequest`. */
  readonly exampleRequests?: readonly string[];
  readonly output?: JsonSchema;
  /** What the return type lets leave. */
  readonly result?: ResultPlan;
  /** The classes that `result` refers to. */
  readonly classes?: readonly (() => unknown)[];
  /** Format 2 only: the members to remove from each result. Absent if the return type hides none. */
  readonly hidden?: HidePlan;
  /** One entry for each parameter, in order. */
  readonly bindings: readonly Binding[];
  /**
   * Present if the function that runs has the parameter names in `bindings`. It is never called: if its own
   * parameter has lost its name, the code was minified, and names cannot be compared.
   */
  readonly minifyProbe?: (unminified: unknown) => unknown;
}

/**
 * The schemas of one `@toolbox` class. `Signatures` maps each method to the types of its parameters as a tuple,
 * or in format 1 to their number.
 */
export interface ToolboxSchemas<Signatures = unknown> {
  readonly format: 1 | 2 | 3;
  /** The class's doc comment. */
  readonly description?: string;
  /** Inherited tools included. `method` is the property that holds the method. */
  readonly tools: readonly (GeneratedTool & { readonly method: string })[];
  /** Never set: it carries `Signatures` to the compiler. */
  readonly counts?: Signatures;
}

/** The schema of one `functionTool`. `Signature` is the types of its parameters, or in format 1 their number. */
export interface FunctionSchema<Signature = unknown, Declared = unknown> extends GeneratedTool {
  readonly format: 1 | 2 | 3;
  /** Never set: it carries `Signature` to the compiler. */
  readonly count?: Signature;
  /** Never set: it carries the types for callers to the compiler. */
  readonly declared?: Declared;
}

/** The schema of one `schemaOf<T>()`. Its `parameters` may describe any JSON value, not only an object. */
export interface TypeSchema extends GeneratedInput {
  readonly format: 1 | 2 | 3;
}

/** A `TypeSchema` that the compiler can compare with a type. `Generated` is the type that it was made from. */
export interface TypeSchemaOf<Generated> extends TypeSchema {
  /** Never set. It is generic because `schemaOf<T>` names `T`, and so cannot infer `Generated`. */
  readonly status?: <Actual>(
    type: TypeHolder<Actual>,
  ) => StaleType<Actual, Generated> extends true
    ? "The type changed. Run `npx toolcrib generate`"
    : "up to date";
}

/** The schemas that `schemaOf<T>` takes: those of format 1, and those that were generated from `T`. */
export interface FreshTypeSchema<T> extends TypeSchema {
  readonly status?: (type: TypeHolder<T>) => "up to date";
}

/** Hands a type to inference exactly as it is. */
export interface TypeHolder<T> {
  readonly type: T;
}
