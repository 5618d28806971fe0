// The shapes that `.tools.ts` files hold. Users commit those files, so format 1 must stay readable for good.
import type { HidePlan } from "./hide-plan.js";
import type { JsonSchema } from "../json/json.js";

/** The format that the generator writes. */
export const FORMAT = 1;

/** A validator that ajv compiled. It only says yes or no. */
export interface Validator {
  (data: unknown): boolean;
  /** The checks for the `format` keywords in its schema, by name. */
  formats?: Readonly<Record<string, unknown>>;
}

/**
 * What a JSON value becomes before the method gets it: `date` and `url` from a string, `bigint` from digits or
 * a safe integer, `set` from an array, `map` from an object, `bytes` (a `Uint8Array`) from base64.
 */
export type Conversion = "date" | "url" | "bigint" | "set" | "map" | "bytes";

/** Where one parameter of a method gets its value. */
export interface Binding {
  /**
   * The model sends `property` (one property of the arguments), `rest` (an array property to spread) and
   * `arguments` (the whole object). The caller supplies `context`, `signal` and `injected` (`data[name]`).
   */
  readonly from: "property" | "rest" | "arguments" | "context" | "signal" | "injected";
  /** The parameter's name in the source. A destructured one has none. */
  readonly name?: string;
  /** The property's name on the wire, if it is not `name`. */
  readonly key?: string;
  /**
   * For `arguments`: empty arguments mean that the parameter was left out.
   * For `injected`: the method also runs when `data` has no such value.
   */
  readonly optional?: true;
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
  /** Absent with `--no-precompile`. */
  readonly validate?: Validator;
}

/** The generated form of one method or function. */
export interface GeneratedTool extends GeneratedInput {
  readonly name: string;
  readonly description: string;
  readonly output?: JsonSchema;
  /** The members to remove from each result. Absent if the return type hides none. */
  readonly hidden?: HidePlan;
  /** One entry for each parameter, in order. */
  readonly bindings: readonly Binding[];
}

/** The schemas of one `@toolbox` class. `Counts` maps each method to its number of parameters. */
export interface ToolboxSchemas<Counts = unknown> {
  readonly format: 1;
  /** Inherited tools included. `method` is the property that holds the method. */
  readonly tools: readonly (GeneratedTool & { readonly method: string })[];
  /** Never set: it carries `Counts` to the compiler. A method with a rest parameter counts as `number`. */
  readonly counts?: Counts;
}

/** The schema of one `functionTool`. `Count` is its number of parameters, or `number` with a rest parameter. */
export interface FunctionSchema<Count extends number = number> extends GeneratedTool {
  readonly format: 1;
  /** Never set: it carries `Count` to the compiler. */
  readonly count?: Count;
}

/** The schema of one `schemaOf<T>()`. Its `parameters` may describe any JSON value, not only an object. */
export interface TypeSchema extends GeneratedInput {
  readonly format: 1;
}
