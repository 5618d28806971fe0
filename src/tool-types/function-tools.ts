import type { StaleParameters } from "../arguments/stale-type.js";
import type { DeclaredTool, UntypedTools } from "./tool-types.js";

declare global {
  /** The functions that `toolcrib types` found. A declaration cannot add a member to a variable, as it can to a class. */
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- that file fills it
  interface ToolcribFunctions {}
}

/**
 * The one tool of `functionTool`. A link to a generated file gives `Declared`. Without one, the function is looked up
 * by its `name` option and its parameter types, and gets the tools of all that fit.
 */
export type FunctionTools<Fn, Name, Declared> = Completed<
  unknown extends Declared ? Matching<ToolcribFunctions[keyof ToolcribFunctions], Fn, Name> : Declared,
  Fn
>;

type Matching<Found, Fn, Name> = Found extends { parameters: infer Generated; tools: infer Declared }
  ? keyof Declared extends Name
    ? Fn extends (...params: infer Params) => unknown
      ? true extends StaleParameters<Params, Generated>
        ? never
        : Declared
      : never
    : never
  : never;

type Completed<Declared, Fn> = [Declared] extends [never]
  ? UntypedTools
  : Declared extends unknown
    ? { [Name in keyof Declared]: DeclaredTool<Declared[Name], Fn> }
    : never;
