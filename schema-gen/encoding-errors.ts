import type { Diagnostic } from "./diagnostic.js";
import type { Entry } from "./entry.js";
import { lineAt } from "./link/text-edit.js";
import type { FileCache } from "./project/file-cache.js";

/** What a decoder puts in the place of bytes that are not UTF-8. */
const REPLACEMENT = "\uFFFD";

/** An error at the first character that could not be decoded, if the file has one. */
export function encodingError(path: string, cache: FileCache): Diagnostic | undefined {
  const file = cache.read(path);
  const isWide = file?.text.slice(0, 2).includes("\0");
  if (!file || (file.encode && !isWide)) return undefined;
  const line = isWide ? 1 : lineAt(file.text, file.text.indexOf(REPLACEMENT));
  const guess = isWide ? "UTF-16 without a byte order mark" : "Latin-1 or Windows-1252";
  const message = `this file is not UTF-8, so its text is garbled. It may be ${guess}.`;
  return { severity: "error", file: path, line, message, remedy: "Save it as UTF-8." };
}

/**
 * Reports the `files` that are not UTF-8, if garbled text has reached a schema. In a description that is a warning.
 * Elsewhere, as in an enum value, the schema would refuse the real value.
 */
export function garbledText(
  entries: readonly Entry[],
  files: readonly string[],
  cache: FileCache,
): Diagnostic[] {
  const schemas = entries.map((entry) => entry.schemas);
  if (!JSON.stringify(schemas).includes(REPLACEMENT)) return [];
  const withoutDescriptions = JSON.stringify(schemas, (key, value: unknown) =>
    key === "description" && typeof value === "string" ? undefined : value,
  );
  const severity = withoutDescriptions.includes(REPLACEMENT) ? "error" : "warning";
  return files.flatMap((path) => encodingError(path, cache) ?? []).map((error) => ({ ...error, severity }));
}
