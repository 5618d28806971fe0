import type { ts } from "../compiler.js";
import { diagnosticAt, type Diagnostic } from "../diagnostic.js";
import type { Place } from "../entry.js";
import type { Describer } from "../types/index.js";

/** What the stages that read one file share. */
export interface Context {
  readonly checker: ts.TypeChecker;
  readonly describer: Describer;
  /** Reads a file that is not in the program. */
  readonly readFile: (path: string) => string | undefined;
  /** Whether `functionTool` or `schemaOf` may go by another name in this file. Otherwise other calls are not resolved. */
  readonly mayRename?: boolean;
  readonly diagnostics: Diagnostic[];
}

/** Records an error at `node`. Returns nothing, so that a caller can give up in one statement. */
export function fail(context: Context, node: ts.Node, message: string, remedy: string): undefined {
  context.diagnostics.push(diagnosticAt(node, "error", message, remedy));
  return undefined;
}

/** Where `node` starts. */
export function placeOf(node: ts.Node): Place {
  const { file, line, column } = diagnosticAt(node, "error", "", "");
  return { file, line, column };
}
