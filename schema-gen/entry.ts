import type { GeneratedInput, GeneratedTool } from "../src/arguments/generated-format.js";
import type { Diagnostic } from "./diagnostic.js";

/** A position in a source file. */
export type Place = Pick<Diagnostic, "file" | "line" | "column">;

/** A tool as it will be generated, with what reports need to point at it. */
export interface FoundTool {
  readonly schema: GeneratedTool & { readonly method?: string };
  /** The number of parameters that the compiler should hold the method to, if there is such a number. */
  readonly count: number | undefined;
  readonly place: Place;
  /** The place of each parameter, in the order of the bindings. */
  readonly parameterPlaces: readonly Place[];
}

/** One export of a generated file. It holds no syntax, so that it can outlive its program. */
export interface Entry {
  readonly kind: "toolbox" | "function" | "type";
  /** The name of the class, function or type. */
  readonly name: string;
  /** One for each tool, or the type's. */
  readonly schemas: readonly GeneratedInput[];
  readonly tools: readonly FoundTool[];
}
