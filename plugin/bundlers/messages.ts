import type { Diagnostic } from "../../schema-gen/diagnostic.js";
import { formatDiagnostic } from "../../schema-gen/generate-error.js";

/** An error or a warning in the shape that Rollup, Vite and unplugin take. */
export interface BundlerMessage {
  message: string;
  id?: string;
  loc?: { file: string; line: number; column: number };
}

/** One message for `diagnostics`, at the position of the first. Bundlers count columns from 0. */
export function toMessage(diagnostics: readonly Diagnostic[]): BundlerMessage {
  const message = diagnostics.map((each) => formatDiagnostic(each)).join("\n");
  const { file, line, column = 1 } = diagnostics[0] ?? {};
  return file && line ? { message, loc: { file, line, column: column - 1 } } : { message };
}
