import { posix } from "node:path";
import { FORMAT } from "../src/arguments/generated-format.js";
import type { Analysis } from "./analyze-file.js";
import type { Diagnostic } from "./diagnostic.js";
import { formatOf } from "./emit/header.js";
import { manualLink } from "./link/manual-link.js";
import { applyEdits } from "./link/text-edit.js";
import type { FileCache } from "./project/file-cache.js";
import { generatedPathOf, sourcePathsOf } from "./project/paths.js";
import type { FileChange } from "./write-files.js";

/** A change that a run would make, and what `--check` says of it. */
export interface Change extends FileChange {
  readonly kind: "written" | "linked" | "removed";
  readonly stale: Diagnostic;
}

/** What a run would do. */
export interface Plan {
  readonly changes: Change[];
  readonly diagnostics: Diagnostic[];
}

const RUN = "Run `toolcrib generate`, and commit the result.";

function error(file: string, message: string, remedy: string): Diagnostic {
  return { severity: "error", file, message, remedy };
}

/** Plans to write `text` as the generated file of `source`, unless it is there already. */
export function planGenerated(plan: Plan, cache: FileCache, source: string, text: string): void {
  const path = generatedPathOf(source);
  const name = posix.basename(source);
  const current = cache.read(path);
  const format = current && formatOf(path, current.text);
  if (current && format === undefined) {
    const message = `the schemas of ${name} belong in this file, but toolcrib did not write it.`;
    plan.diagnostics.push(
      error(path, message, `Rename this file or ${name}, or remove this file if it is not needed.`),
    );
  } else if (format !== undefined && format > FORMAT) {
    const message = `this file has format ${format}, from a newer toolcrib than this one, which writes format ${FORMAT}.`;
    plan.diagnostics.push(
      error(path, message, "Upgrade toolcrib, or remove the file to go back to the older format."),
    );
    // git may check the file out with other line ends.
  } else if (current?.text.replaceAll("\r\n", "\n") !== text) {
    const stale = error(
      path,
      current ? `this file is stale: it does not match ${name}.` : `this file is missing: ${name} needs it.`,
      RUN,
    );
    plan.changes.push({ kind: "written", path, before: current?.bytes, after: Buffer.from(text), stale });
  }
}

/** Plans the edits that link `path`. If `edit` is false, a warning describes them instead. */
export function planLinks(
  plan: Plan,
  cache: FileCache,
  path: string,
  { edits }: Analysis,
  edit: boolean,
): void {
  const file = cache.read(path);
  if (!file || edits.length === 0) return;
  const manual = manualLink(path, file.text, edits);
  if (!edit) {
    plan.diagnostics.push(manual);
  } else if (!file.encode) {
    const message = "this file is not UTF-8, so linking would damage it.";
    plan.diagnostics.push(error(path, message, `Save it as UTF-8. Or link it by hand. ${manual.remedy}`));
  } else {
    const stale: Diagnostic = { ...manual, severity: "error", remedy: RUN };
    plan.changes.push({
      kind: "linked",
      path,
      before: file.bytes,
      after: file.encode(applyEdits(file.text, edits)),
      stale,
    });
  }
}

/** Plans to remove the generated files whose source is gone, or was read and needs none. */
export function planRemovals(plan: Plan, cache: FileCache, analyses: ReadonlyMap<string, Analysis>): void {
  const candidates = [...analyses].flatMap(([path, { imported }]) => [
    path,
    generatedPathOf(path),
    ...imported,
  ]);
  for (const path of new Set(candidates)) {
    const sources = sourcePathsOf(path);
    const file =
      sources.length > 0 && posix.isAbsolute(path.replace(/^\w:/, "")) ? cache.read(path) : undefined;
    if (!file || (formatOf(path, file.text) ?? Infinity) > FORMAT) continue;
    // A source that this run did not cover may be another tsconfig's.
    if (sources.some((source) => cache.read(source) && analyses.get(source)?.exports.size !== 0)) continue;
    const stale = error(path, "this file is stale: what it was generated for is gone.", RUN);
    plan.changes.push({ kind: "removed", path, before: file.bytes, after: undefined, stale });
  }
}

/** Reports `x.ts` and `x.tsx` that both need `x.tools.ts`. */
export function checkSharedPaths(plan: Plan, sources: readonly string[]): void {
  for (const path of sources.filter((each) => each.endsWith("sx") && sources.includes(each.slice(0, -1)))) {
    const message = `this file and ${posix.basename(path.slice(0, -1))} both need ${posix.basename(generatedPathOf(path))}.`;
    plan.diagnostics.push(error(path, message, "Rename one of the two."));
  }
}
