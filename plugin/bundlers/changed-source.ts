import { readFileSync } from "node:fs";
import type { Diagnostic } from "../../schema-gen/diagnostic.js";

/** An error if `received` is not the file on disk. Our output is made from the disk, and would undo the change. */
export function changedSourceError(path: string, received: string): Diagnostic | undefined {
  const withoutMark = (text: string): string => text.replace(/^\uFEFF/, "");
  if (withoutMark(received) === withoutMark(readFileSync(path, "utf8"))) return undefined;
  const message = "another plugin or loader changed this file before toolcrib read its types.";
  return {
    severity: "error",
    file: path,
    message,
    remedy: "Let toolcrib run first, or exclude this file from the other.",
  };
}
