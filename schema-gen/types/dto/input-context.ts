import type { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import type { ReadContext } from "../read/read-context.js";

/** The context for reading a tool's input. */
export interface InputContext extends ReadContext {
  /** The class, function or `schemaOf` argument whose file gets the generated code. */
  readonly site: ts.Node;
  /** Diagnostics about declared constraints that cannot be enforced. */
  readonly unenforced: Diagnostic[];
}
