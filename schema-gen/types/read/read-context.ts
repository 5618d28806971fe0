import type { ts } from "../../compiler.js";
import type { Origin } from "../origins/origin.js";
import type { Tracer } from "../origins/tracer.js";
import type { Model } from "../schema/model.js";

/** Where in a parameter a type is met. */
export interface Place {
  /** The parameter, as an error names it: "parameter `order` of tool `ship`". */
  readonly subject: string;
  /** The parameter's node, which an error points at. */
  readonly root: ts.Node;
  /** The way from the parameter, such as `.lines[].price`. */
  readonly path: string;
  /** The nearest property's declaration. */
  readonly declaration?: ts.Node | undefined;
  /** Nobody wrote a type here, so an `any` is not on purpose. */
  readonly inferred?: boolean;
  /** The types, as they are written, that this one may be computed from. */
  readonly written?: readonly ts.Node[];
}

/** The reading of one schema's types, as the reader of each kind of type sees it. */
export interface ReadContext {
  readonly tracer: Tracer;
  readonly checker: ts.TypeChecker;
  /** A result's JSON form is wanted, not the JSON that a model may send. */
  readonly output: boolean;
  /** The model of a type, less `undefined`. */
  read(type: ts.Type, origins: Origin[] | undefined, place: Place): Model;
  /** Reports that the value at `place` has no exact schema. `cause` goes on from its name: "is a function". */
  refuse(place: Place, cause: string, remedy: string): Model;
}

/** A place further in. */
export function within(place: Place, step: string): Place {
  return { ...place, path: place.path + step };
}
