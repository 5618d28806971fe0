import { relative } from "node:path";
import type { Diagnostic } from "./diagnostic.js";

/** The generator found errors, or with `check`, something stale. Nothing was written. */
export class GenerateError extends Error {
  override readonly name = "GenerateError";

  /** @param diagnostics The errors, and any warnings. The message holds all of them as text. */
  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map((diagnostic) => formatDiagnostic(diagnostic)).join("\n"));
  }
}

/** A diagnostic in the form that editors and terminals link to its place, with the remedy below. */
export function formatDiagnostic({ severity, file, line, column, message, remedy }: Diagnostic): string {
  const place = [file && displayPath(file), line, column].filter(Boolean).join(":");
  const lines = [`${place && `${place} - `}${severity}: ${message}`, ...remedy.split("\n")];
  return lines.map(printable).join("\n  ");
}

/** A path as the user would type it. */
export function displayPath(file: string): string {
  return printable(relative(process.cwd(), file) || ".");
}

// Names and literals from the source must not reach a terminal as commands.
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}
