import { existsSync, readFileSync } from "node:fs";
import { TYPES_FILE_MARK } from "../schema-gen/callers/types-file.js";
import { isError, type Diagnostic } from "../schema-gen/diagnostic.js";
import { GenerateError } from "../schema-gen/generate-error.js";
import type { GenerateResult } from "../schema-gen/generate-options.js";
import { decodeSource } from "../schema-gen/project/source-text.js";
import { writeFiles, type FileChange } from "../schema-gen/write-files.js";
import type { Freshness } from "./cache/freshness.js";
import { ProjectCache, type Answer } from "./cache/project-cache.js";
import type { DeclaredTypes, TypesFile } from "./compile/declare-types.js";

/** What the types files of the tsconfig at the canonical path `tsconfig` should hold. */
export function declaredTypes(tsconfig: string, freshness: Freshness): Answer<DeclaredTypes> {
  return ProjectCache.of(tsconfig).ask("types", tsconfig, readFileSync(tsconfig), freshness);
}

/** Brings the files up to date, or with `check` only compares them. After an error, no file has changed. */
export function writeTypes(
  { files, tools, diagnostics: found }: DeclaredTypes,
  check = false,
): GenerateResult | GenerateError {
  if (found.some(isError)) return new GenerateError(found);
  const diagnostics = [...found];
  const changes = files.flatMap((file) => plan(file, check, diagnostics) ?? []);
  if (diagnostics.some(isError)) return new GenerateError(diagnostics);
  try {
    writeFiles(changes);
  } catch (error) {
    return error as GenerateError;
  }
  return { tools, written: changes.map(({ path }) => path), linked: [], removed: [], warnings: diagnostics };
}

function plan(
  { path, text, listing }: TypesFile,
  check: boolean,
  diagnostics: Diagnostic[],
): FileChange | void {
  const report = (severity: Diagnostic["severity"], message: string, remedy: string): void =>
    void diagnostics.push({ severity, file: path, message, remedy });
  const before = existsSync(path) ? readFileSync(path) : undefined;
  // git may check the file out with other line ends.
  const current = before && decodeSource(before).text.replaceAll("\r\n", "\n");
  if (listing === "never" || (before && listing === "once written")) {
    const remedy = "Add it to `include` or `files` there, or move it to a folder that is included.";
    report("warning", "the tsconfig does not list this file, so the tools stay untyped.", remedy);
  }
  if (current === text) return;
  if (current?.trim() && !current.includes(TYPES_FILE_MARK)) {
    return report(
      "error",
      "the types belong in this file, but toolcrib did not write it.",
      "Rename this file.",
    );
  }
  if (!check) return { path, before, after: Buffer.from(text) };
  const message = before ? "this file is stale: it does not match the tools." : "this file is missing.";
  report("error", message, "Run `toolcrib types`, and commit the result.");
}
