import { isError, type Diagnostic } from "../schema-gen/diagnostic.js";
import { displayPath, formatDiagnostic } from "../schema-gen/generate-error.js";
import { NOT_LINKED } from "../schema-gen/link/manual-link.js";
import type { Outcome } from "../schema-gen/run.js";
import type { OnProgress } from "../schema-gen/workspace.js";

const CLEAR_LINE = "\r\x1b[K";

const isTerminal = (): boolean => process.stderr.isTTY && process.env.TERM !== "dumb";

/** Keeps one line of a terminal up to date, and writes nothing to a pipe. */
export const showProgress: OnProgress = (stage, file, done, total) => {
  if (!isTerminal()) return;
  const line = `${stage} ${done + 1}/${total} ${displayPath(file)}`;
  process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
};

/** Removes the line of progress. */
export function clearProgress(): void {
  if (isTerminal()) process.stderr.write(CLEAR_LINE);
}

/** Prints an outcome as one line of JSON. */
export function printJson(outcome: Outcome): void {
  const ok = !(outcome instanceof Error);
  const { tools = 0, written = [], linked = [], removed = [] } = ok ? outcome : {};
  console.log(JSON.stringify({ ok, tools, written, linked, removed, diagnostics: diagnosticsOf(outcome) }));
}

/** Prints an outcome for people: what was done on standard output, and what is wrong on standard error. */
export function printText(outcome: Outcome): void {
  const diagnostics = diagnosticsOf(outcome);
  for (const diagnostic of diagnostics) {
    // The lines to add are what --no-link was asked for.
    const isAnswer = diagnostic.severity === "warning" && diagnostic.message === NOT_LINKED;
    console[isAnswer ? "log" : "error"](formatDiagnostic(diagnostic));
  }
  if (outcome instanceof Error) {
    const errors = diagnostics.filter(isError);
    console.error(`${counted(errors.length, "error")}. No file was changed.`);
    return;
  }
  const { tools, written, linked, removed } = outcome;
  for (const [verb, files] of Object.entries({ Wrote: written, Linked: linked, Removed: removed })) {
    for (const file of files) console.log(`${verb} ${displayPath(file)}`);
  }
  console.log(
    tools > 0
      ? `${counted(tools, "tool")}, up to date.`
      : "Up to date. No @toolbox or functionTool was found.",
  );
}

/** The errors and warnings of an outcome. */
export function diagnosticsOf(outcome: Outcome): readonly Diagnostic[] {
  return outcome instanceof Error ? outcome.diagnostics : outcome.warnings;
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
