import type { GeneratedInput, GeneratedTool } from "../src/arguments/generated-format.js";
import type { JsonSchema } from "../src/json/json.js";
import type { Diagnostic } from "./diagnostic.js";
import type { CheckCode } from "./types/dto/check-code.js";
import type { ClassReference } from "./types/dto/class-reference.js";

/** A position in a source file. */
export type Place = Pick<Diagnostic, "file" | "line" | "column">;

/** A generated input before it is written, when its functions are still source code. */
export type Unwritten<Input extends GeneratedInput> = Omit<Input, "validate" | "check" | "classes"> & {
  readonly check?: CheckCode;
  readonly classes?: readonly ClassReference[];
};

/** A tool as it will be generated, with what reports need to point at it. */
export interface FoundTool {
  readonly schema: Unwritten<GeneratedTool> & { readonly method?: string };
  readonly place: Place;
  /** The place of each parameter, in the order of the bindings. */
  readonly parameterPlaces: readonly Place[];
  /** The schema of the result where it is not `undefined`, for a tool that has no `output` because it may be. */
  readonly optionalOutput?: JsonSchema;
  /** False for a method that is only a resource or a prompt. */
  readonly isTool?: boolean;
}

/** What a generated file records of a tool or a type, so that a later change to it can be detected. */
export interface Signature {
  /** The source text of a copy of the type, or of a tuple of the parameters' types. */
  readonly type: string;
  /** The types that it refers to, the first as `ALIAS_PREFIX` followed by 1. */
  readonly aliases: readonly string[];
  /** Whether the function that runs will have the parameter names of the bindings. */
  readonly keepsNames?: boolean;
}

/** In a `Signature`, the placeholder for the start of an alias's name. No type's own text holds it. */
export const ALIAS_PREFIX = "\0";

/** One export of a generated file. It holds no syntax nodes, so it can be cached after its program is gone. */
export interface Entry {
  readonly kind: "toolbox" | "function" | "type";
  /** The name of the class, function or type. */
  readonly name: string;
  /** One for each tool, or the type's. */
  readonly schemas: readonly Unwritten<GeneratedInput>[];
  readonly tools: readonly FoundTool[];
  /** A class's doc comment. */
  readonly description?: string | undefined;
  /** A class's `prefix` option, if it is known at build time. It is applied at run time. */
  readonly prefix?: string | undefined;
  /** One for each of `schemas`. Inlined schemas cannot go stale, and have none. */
  readonly signatures?: readonly Signature[];
}

/** The classes that the link must hand to an entry. The generated file could not import them. */
export function ownClassesOf({ schemas }: Entry): string[] {
  const names = schemas.flatMap(({ check, classes = [] }) => [
    ...(check?.ownClasses ?? []),
    ...classes.filter(({ specifier }) => specifier === undefined).map(({ name }) => name),
  ]);
  return [...new Set(names)].sort();
}
