import type { GeneratedInput, GeneratedTool } from "../src/arguments/generated-format.js";
import type { Diagnostic } from "./diagnostic.js";

/** A position in a source file. */
export type Place = Pick<Diagnostic, "file" | "line" | "column">;

/** The source code of an input's `check`, which refers to the user's classes. */
export interface CheckSource {
  readonly code: string;
  /** The import statements that `code` needs. Their paths are relative to the source file. */
  readonly imports: readonly string[];
  /** The classes of the source file itself, which `code` gets from `own$()`. */
  readonly ownClasses: readonly string[];
}

/** A generated input before it is written, when its functions are still source code. */
export type Unwritten<Input extends GeneratedInput> = Omit<Input, "validate" | "check"> & {
  readonly check?: CheckSource;
};

/** A tool as it will be generated, with what reports need to point at it. */
export interface FoundTool {
  readonly schema: Unwritten<GeneratedTool> & { readonly method?: string };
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
  readonly schemas: readonly Unwritten<GeneratedInput>[];
  readonly tools: readonly FoundTool[];
}

/** The classes that the link must hand to an entry. The generated file could not import them. */
export function ownClassesOf({ schemas }: Entry): string[] {
  return [...new Set(schemas.flatMap(({ check }) => check?.ownClasses ?? []))].sort();
}
