import type { Usage } from "../agent/model.js";
import { addUsage, NO_USAGE } from "../agent/usage.js";
import { oneLine } from "../display/control-codes.js";
import { head } from "../json/shorten.js";
import type { Attempt } from "./attempt.js";

const NAME_WIDTH = 48;
const COLUMNS = [
  "Case",
  "Passed",
  "Right calls",
  "Wrong",
  "Repairs",
  "Refusals",
  "Steps",
  "Tokens in",
  "Tokens out",
];

/** Sums over attempts. */
export interface EvaluationTotals {
  readonly attempts: number;
  readonly passed: number;
  /** `passed / attempts`. */
  readonly passRate: number;
  readonly expectedCalls: number;
  readonly rightCalls: number;
  readonly wrongCalls: number;
  readonly repairs: number;
  readonly refusals: number;
  readonly steps: number;
  readonly usage: Usage;
}

/** What `evaluate` gives. It is plain JSON. */
export interface Evaluation extends EvaluationTotals {
  /** In the order of the given cases. */
  readonly cases: readonly (EvaluationTotals & {
    readonly name: string;
    readonly runs: readonly Attempt[];
  })[];
  /** One line for each distinct problem of each case. It is empty if every attempt passed. */
  readonly failures: readonly string[];
  /** The figures as text, followed by the failures. */
  readonly table: string;
}

/** The report on the attempts of each case. */
export function toEvaluation(attempts: readonly (readonly Attempt[])[]): Evaluation {
  const cases = attempts.map((runs) => ({ name: runs[0]?.name ?? "", ...totalsOf(runs), runs }));
  const totals = totalsOf(attempts.flat());
  const failures = cases.flatMap(({ name, runs }) => failuresOf(name, runs));
  const rows = [COLUMNS, ...cases.map((each) => rowOf(each.name, each)), rowOf("Total", totals)];
  const table = [...aligned(rows), ...(failures.length > 0 ? ["", ...failures] : [])].join("\n");
  return { ...totals, cases, failures, table };
}

/** An attempt's outcome, in one line. */
export function progressLine({ name, problems: [problem] }: Attempt): string {
  return problem ? `FAIL ${shortName(name)}: ${oneLine(problem)}` : `pass ${shortName(name)}`;
}

function totalsOf(runs: readonly Attempt[]): EvaluationTotals {
  const sum = (count: (run: Attempt) => number): number => runs.reduce((total, run) => total + count(run), 0);
  const passed = sum((run) => Number(run.passed));
  return {
    attempts: runs.length,
    passed,
    passRate: passed / runs.length,
    expectedCalls: sum((run) => run.expectedCalls),
    rightCalls: sum((run) => run.rightCalls),
    wrongCalls: sum((run) => run.wrongCalls),
    repairs: sum((run) => run.repairs.length),
    refusals: sum((run) => run.refusals.length),
    steps: sum((run) => run.steps),
    usage: runs.reduce((total, run) => addUsage(total, run.usage), NO_USAGE),
  };
}

function failuresOf(name: string, runs: readonly Attempt[]): string[] {
  return [...new Set(runs.flatMap((run) => run.problems))].map((problem) => {
    const count = runs.filter((run) => run.problems.includes(problem)).length;
    return `${shortName(name)} (${count} of ${runs.length}): ${oneLine(problem)}`;
  });
}

function rowOf(name: string, totals: EvaluationTotals): string[] {
  const { passed, attempts, rightCalls, expectedCalls, wrongCalls, repairs, refusals, steps, usage } = totals;
  const counts = [wrongCalls, repairs, refusals, steps, usage.inputTokens, usage.outputTokens];
  return [shortName(name), `${passed}/${attempts}`, `${rightCalls}/${expectedCalls}`, ...counts.map(String)];
}

function aligned(rows: readonly string[][]): string[] {
  const widths = COLUMNS.map((_, at) => rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  return rows.map((row) =>
    row
      .map((cell, at) => (at === 0 ? cell.padEnd(widths[at] ?? 0) : cell.padStart(widths[at] ?? 0)))
      .join("  "),
  );
}

function shortName(name: string): string {
  const line = oneLine(name);
  return line.length > NAME_WIDTH ? `${head(line, NAME_WIDTH - 1)}…` : line;
}
