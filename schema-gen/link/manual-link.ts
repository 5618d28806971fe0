import type { Diagnostic } from "../diagnostic.js";
import { applyEdits, lineAt, type TextEdit } from "./text-edit.js";

/** The message of the diagnostic that `manualLink` gives. */
export const NOT_LINKED = "this file is not linked to its generated schemas.";

/** The edits that link a file, as a warning that shows each line to add, change or remove. */
export function manualLink(file: string, text: string, edits: readonly TextEdit[]): Diagnostic {
  const byLine = new Map<number, TextEdit[]>();
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    const line = lineAt(text, edit.start);
    byLine.set(line, [...(byLine.get(line) ?? []), edit]);
  }
  const steps = [...byLine].flatMap(([line, group]) => {
    const first = group[0]?.start ?? 0;
    const start = first === 0 ? 0 : text.lastIndexOf("\n", first - 1) + 1;
    const last = Math.max(...group.map(({ start: from, end }) => Math.max(from, end - 1)));
    const end = text.indexOf("\n", last) + 1 || text.length;
    const shifted = group.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
    const before = linesOf(text.slice(start, end));
    const after = linesOf(applyEdits(text.slice(start, end), shifted));
    const added = after.filter((each) => !before.includes(each));
    if (added.length === 0) return [`remove line ${line}: ${before[0]}`];
    if (!before.every((each) => after.includes(each))) return [`change line ${line} to: ${after.join(" ")}`];
    return added.map((each) => `add ${after[0] === each ? "above" : "below"} line ${line}: ${each}`);
  });
  return {
    severity: "warning",
    file,
    line: [...byLine.keys()].at(Math.min(1, byLine.size - 1)),
    message: NOT_LINKED,
    remedy: ["Make these edits:", ...steps.map((step) => `  ${step}`)].join("\n"),
  };
}

function linesOf(text: string): string[] {
  return text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
}
