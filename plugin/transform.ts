import { readFileSync } from "node:fs";
import { isError, type Diagnostic } from "../schema-gen/diagnostic.js";
import { canonicalPath, isInstalled } from "../schema-gen/project/paths.js";
import { decodeSource } from "../schema-gen/project/source-text.js";
import { cluesIn } from "../schema-gen/project/text-clues.js";
import type { Input } from "./cache/input.js";
import { ProjectCache, type Answer } from "./cache/project-cache.js";
import { freshSince, type Freshness } from "./cache/freshness.js";
import { UNLINKED, type Aliases, type LinkedFile } from "./linked-file.js";
import type { Output, OutputFormat } from "./output.js";
import { builtFile } from "./own-package.js";

/** The file names that the plugin looks at. */
export const SCRIPT_FILE = /\.(?:[cm]?[jt]s|[jt]sx)$/;
/** TypeScript file names. */
export const TYPESCRIPT_FILE = /\.(?:[cm]?ts|tsx)$/;

/** One file after the plugin. */
export interface Transformed {
  /** Absent if the file has errors, or can be used as it is. */
  readonly output?: Output | undefined;
  readonly errors: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
  /** Whether an edit of another file can change the result. */
  readonly usesTypes: boolean;
  readonly typedProject: string | undefined;
  readonly aliases: Aliases;
  /** Everything that the compiler had read. This is empty unless the file uses types. */
  inputs(): Input[];
}

/**
 * Puts the schemas into the file at `path`. The file is read from the disk, because a copy that another plugin
 * has processed may have lost its types and comments.
 */
export function transformFile(path: string, format: OutputFormat, freshness = freshSince()): Transformed {
  const file = canonicalPath(path);
  const bytes = readFileSync(file);
  const { text } = decodeSource(bytes);
  const { value: linked, inputs } = link(file, bytes, text, freshness);
  const { edits, metadataEdits, usesTypes, typedProject, options, aliases } = linked;

  const isLinked = edits.length > 0;
  const isChanged = isLinked || (linked.needsLowering && format !== "source");
  const mustCompile = TYPESCRIPT_FILE.test(file) && format !== "source" && format !== "preserve";
  const allEdits = format === "source" ? edits : [...edits, ...metadataEdits];
  const output =
    (isChanged || mustCompile) && !linked.diagnostics.some(isError)
      ? ProjectCache.of(file).emit({ path: file, text, edits: allEdits, options, format })
      : undefined;

  const diagnostics = [...linked.diagnostics, ...(output?.diagnostics ?? [])];
  const errors = diagnostics.filter(isError);
  return {
    output: errors.length === 0 ? output : undefined,
    errors,
    warnings: diagnostics.filter((each) => !isError(each)),
    usesTypes,
    typedProject,
    aliases,
    inputs: usesTypes ? inputs : () => [],
  };
}

/** Whether `path` is a source file of the user's, and not one of an installed package or of toolcrib itself. */
export function isProjectScript(path: string): boolean {
  const isOwn = path.startsWith(builtFile(""));
  return SCRIPT_FILE.test(path) && !isOwn && !isInstalled(path.replaceAll("\\", "/"));
}

function link(file: string, bytes: Buffer, text: string, freshness: Freshness): Answer<LinkedFile> {
  const { mentionsToolcrib } = cluesIn(text);
  if (!isProjectScript(file) || !(mentionsToolcrib || TYPESCRIPT_FILE.test(file))) {
    return { value: UNLINKED, inputs: () => [] };
  }
  const ask = (project: number): Answer<LinkedFile> =>
    ProjectCache.of(file).ask("link", file, bytes, { ...freshness, project });
  if (mentionsToolcrib) return ask(freshness.project);
  // Most files depend on little but the tsconfig, and can do with as old a check as installed packages.
  const answer = ask(freshness.installed);
  return answer.value.usesTypes ? ask(freshness.project) : answer;
}
