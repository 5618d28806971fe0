import { readRows } from "../data-rows.js";

/** The file that has one `Row` on each line. */
export const RESULTS = "results.jsonl";

const MEASURES = {
  isRight: "Tasks that end in the right call, %",
  wrongCalls: "Wrong calls that ran, per 100 tasks",
  steps: "Steps per task",
  inputTokens: "Input tokens per task",
  outputTokens: "Output tokens per task",
};

/** How one agent did on one task. */
export interface Outcome {
  isRight: boolean;
  wrongCalls: number;
  steps: number;
  inputTokens: number;
  outputTokens: number;
  details: object;
}

/** The outcomes of one task. */
export interface Row {
  id: string;
  toolcrib: Outcome;
  aiSdk: Outcome;
}

/** Prints the results in `folder` as a Markdown table. */
export function printFigures(folder: string): void {
  const rows = readRows<Row>(folder, RESULTS);
  console.log(`| ${rows.length} tasks | toolcrib | AI SDK | Difference |\n| --- | --: | --: | --: |`);
  for (const [key, label] of Object.entries(MEASURES) as [keyof typeof MEASURES, string][]) {
    const scale = key === "isRight" || key === "wrongCalls" ? 100 : 1;
    const ours = rows.map((row) => scale * Number(row.toolcrib[key]));
    const theirs = rows.map((row) => scale * Number(row.aiSdk[key]));
    const columns = [ours, theirs, ours.map((value, at) => value - (theirs[at] ?? NaN))];
    console.log(
      `| ${label} | ${columns.map((values) => meanOf(values, key === "steps" ? 2 : 0)).join(" | ")} |`,
    );
  }
}

/** The mean, and half the width of its 95% confidence interval. */
function meanOf(values: number[], digits: number): string {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1);
  return `${mean.toFixed(digits)} ± ${(1.96 * Math.sqrt(variance / values.length)).toFixed(digits)}`;
}
