// What the model reads about a run of code.
import { counted, listed, shorten } from "../json/shorten.js";
import type { CallRecord } from "./inner-calls.js";
import type { CodeLimits } from "./limits.js";
import type { Ending } from "./sandbox.js";

const OUTCOMES = {
  running: "was under way",
  succeeded: "succeeded",
  failed: "failed",
  refused: "did not run",
};
/** A longer list of calls leaves out what the successful ones returned. */
const MAX_CALLS_WITH_RESULTS = 20;
const MAX_FAILURES_SHOWN = 10;
/** The dispatcher never cuts a failure of this length. */
const MIN_FAILURE_CHARS = 2000;

/** The text of a failed run. However small `maxChars` is, the reason leaves room for the totals of the calls. */
export function failureText(reason: string, rest: string, maxChars: number): string {
  const room = Math.max(maxChars, MIN_FAILURE_CHARS);
  return shorten(`${shorten(reason, room / 2)}\n\n${rest}`, room);
}

/** Why the code stopped, with the line where that is known. */
export function describeEnding(
  ending: Exclude<Ending, { type: "return" }>,
  code: string,
  limits: CodeLimits,
): string {
  switch (ending.type) {
    case "throw": {
      const lines = code.split("\n");
      // A missing bracket is noticed on the line after the code.
      const line = ending.line && Math.min(ending.line, lines.length);
      const place = line ? ` at line ${line}: ${shorten(lines[line - 1]?.trim() ?? "", 160)}` : ".";
      return `The code failed${place}\n${ending.message}`;
    }
    case "limit":
      return `The code was stopped: ${describeLimit(ending.limit, limits[ending.limit])}`;
    case "stuck":
      return "The code was stopped: it waits for a promise that nothing will settle.";
    case "aborted":
      return "The code was stopped.";
    case "crash":
      return "The code was stopped: the sandbox failed.";
  }
}

function describeLimit(limit: keyof CodeLimits, amount: number): string {
  if (limit === "maxComputeMs") return `it timed out, at the limit of ${amount} ms of computing.`;
  if (limit === "maxCalls") return `it went over the limit of ${counted(amount, "tool call")}.`;
  if (limit === "maxOutputChars")
    return `its return value is over the limit of ${amount} characters. Return less.`;
  return `it ran out of memory, at the limit of ${Math.round(amount / 2 ** 20)} MiB.`;
}

/** The calls that were made before a failure. The totals come first, since the list may be cut. */
export function describeCalls(records: readonly CallRecord[]): string {
  const lines = records.map((record) => lineFor(record, records.length <= MAX_CALLS_WITH_RESULTS));
  return [describeTotals(records), ...lines].join("\n");
}

/** For code that returned nothing or returned early. It may have skipped calls, and the model may send it again. */
export function describeUnawaited(records: readonly CallRecord[]): string {
  return `Await every call and async function, and return what you need. ${describeTotals(records)}`;
}

function describeTotals(records: readonly CallRecord[]): string {
  if (records.length === 0) return "No tool was called.";
  const totals = new Map<string, number>();
  for (const { name, outcome } of records) {
    const key = `${name} ${OUTCOMES[outcome]}`;
    totals.set(key, (totals.get(key) ?? 0) + 1);
  }
  const summary = listed([...totals], ([key, count]) => `${key} (${count})`);
  return `Calls made: ${summary}. Nothing was undone, so do not repeat those that changed something.`;
}

/** The calls that threw in code that returned all the same. It may have forgotten to await them. */
export function describeFailures(records: readonly CallRecord[]): string | undefined {
  const thrown = records.filter(({ isThrown }) => isThrown);
  if (thrown.length === 0) return undefined;
  const lines = thrown.slice(0, MAX_FAILURES_SHOWN).map((record) => lineFor(record, true));
  return [`${thrown.length} of ${counted(records.length, "call")} threw:`, ...lines].join("\n");
}

function lineFor({ name, args, outcome, text, isThrown }: CallRecord, withResult: boolean): string {
  const detail = text && (isThrown || withResult) ? `: ${text.replace(/\s*\n\s*/g, " ")}` : "";
  return `- ${name}(${args}) ${OUTCOMES[outcome]}${detail}`;
}
