import type { ts } from "./compiler.js";

/** A problem that the generator found: where it is, its cause, and what to do about it. */
export interface Diagnostic {
  /** An error stops generation, and a warning does not. */
  severity: "error" | "warning";
  /** An absolute path. */
  file?: string;
  /** Counted from 1. */
  line?: number;
  /** Counted from 1. */
  column?: number;
  message: string;
  remedy: string;
}

/** Whether a diagnostic stops generation. */
export function isError({ severity }: Diagnostic): boolean {
  return severity === "error";
}

/** A diagnostic that points at the start of `node`, past its comments. */
export function diagnosticAt(
  node: ts.Node,
  severity: Diagnostic["severity"],
  message: string,
  remedy: string,
): Diagnostic {
  const source = node.getSourceFile();
  const { line, character } = source.getLineAndCharacterOfPosition(node.getStart(source));
  return { severity, file: source.fileName, line: line + 1, column: character + 1, message, remedy };
}
