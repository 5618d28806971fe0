import type { Binding } from "../../../src/arguments/generated-format.js";
import type { ts } from "../../compiler.js";
import type { TypeSyntax } from "../origins/origin.js";
import type { Tracer } from "../origins/tracer.js";
import type { SchemaNode } from "../schema/model.js";

/** Where a type occurs within a parameter. Diagnostics are built from it. */
export interface Place {
  /** The parameter, as an error names it: "parameter `order` of tool `ship`". */
  readonly subject: string;
  /** The parameter's node, which an error points at. */
  readonly root: ts.Node;
  /** Absent for a result, and for the type argument of `schemaOf`. */
  readonly parameter?: {
    readonly binding: Binding;
    readonly required: boolean;
    readonly isDeclaredFromModel?: boolean;
  };
  /** The path from the parameter, such as `.lines[].price`. */
  readonly path: string;
  /** The declaration of the nearest property. */
  readonly declaration?: ts.Node | undefined;
  /** True if there is no type annotation here, so that an `any` is implicit. */
  readonly inferred?: boolean;
  /** The type annotations that this type may be computed from. */
  readonly written?: readonly ts.Node[];
  /** True inside an object type that a library declares or computes. */
  readonly inLibrary?: boolean;
  /** Inside Prisma's types, how many relations lead here. */
  readonly relationDepth?: number;
  /** True if optional properties are skipped, because the only question is whether the value can be sent. */
  readonly requiredOnly?: boolean;
  /** True inside the input type of a schema of the user's, such as one from zod. */
  readonly inSchema?: boolean;
  /** True if this is only one member of the union at `path`. */
  readonly isUnionMember?: boolean;
}

/**
 * Why a value has no exact schema, and what to do. `cause` continues a sentence that starts with the value's name:
 * "is a function". A value that is `unsendable` is left out instead of refused, where it is optional.
 */
export type Refusal = readonly [cause: string, remedy: string, kind?: "unsendable" | undefined];

/** What the readers for each kind of type need from the `TypeReader` that calls them. */
export interface ReadContext {
  readonly tracer: Tracer;
  readonly checker: ts.TypeChecker;
  /** True for the schema of a result, and false for that of an input. */
  readonly output: boolean;
  /** For a result, the classes that a value of `type` may be an instance of, other than its own. */
  readonly instanceClasses: (type: ts.Type) => ts.Type[];
  /** The model of a type, without `undefined`. */
  read(type: ts.Type, origins: TypeSyntax[] | undefined, place: Place): SchemaNode;
  /** Runs `read`. If the value at `place` cannot be sent, warns that it is left out and returns `undefined`. */
  readIfSendable(place: Place, read: () => SchemaNode): SchemaNode | undefined;
  /** Reports an error about the value at `place`, and returns a placeholder. */
  refuse(place: Place, ...refusal: Refusal): SchemaNode;
  /** Gives advice about the value at `place`. */
  warn(place: Place, refusal: Refusal): void;
  /** Adds the value at `place` to the warning about what is left out. */
  leaveOut(place: Place, reason: string): void;
}

/** `place`, with one more step in its path. */
export function within(place: Place, step: string): Place {
  return { ...place, path: place.path + step };
}
