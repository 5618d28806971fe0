import type { Diagnostic } from "./diagnostic.js";
import { GenerateError } from "./generate-error.js";

/** What was thrown while `file` was read, as diagnostics. */
export function diagnosticsOfError(error: unknown, file: string | undefined): readonly Diagnostic[] {
  if (error instanceof GenerateError) return error.diagnostics;
  const { syscall, path, message, stack } = error as NodeJS.ErrnoException;
  if (syscall) {
    const remedy = "See that the file can be read, or exclude it in the tsconfig.";
    return [{ severity: "error", file: path, message: `cannot read this file: ${message}`, remedy }];
  }
  const remedy = `This is a fault in toolcrib. Please report it, with this:\n${stack}`;
  return [{ severity: "error", file, message: `the generator failed: ${message}`, remedy }];
}

/** Sorts by position and drops repeats: an error in a base class is found again in every subclass. */
export function sortedUnique(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const unique = new Map(
    diagnostics.map((each) => [[each.file, each.line, each.column, each.message].join(), each]),
  );
  return [...unique.values()].sort(
    (a, b) =>
      (a.file ?? "").localeCompare(b.file ?? "", "en") ||
      (a.line ?? 0) - (b.line ?? 0) ||
      (a.column ?? 0) - (b.column ?? 0),
  );
}
