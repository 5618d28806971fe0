// DEBUG=toolcrib: one line for each call on standard error.
import { toPointer } from "../json/json-pointer.js";
import { shorten } from "../json/shorten.js";
import type { ToolResult } from "./tool-result.js";

/** Failures whose text says why the call was refused. That of any other is the tool's own, and may hold its data. */
const REFUSALS: readonly string[] = ["not-found", "invalid-arguments", "denied"];

let isOn: boolean | undefined;

/** Whether `DEBUG` names toolcrib, in the usual forms. It is read at the first call, by when a `.env` file is loaded. */
export function isDebugging(): boolean {
  if (isOn !== undefined) return isOn;
  const names = debugVariable();
  const has = (pattern: RegExp): boolean => names.split(/[\s,]+/).some((name) => pattern.test(name));
  return (isOn = has(/^(?:toolcrib(?::?\*)?|\*)$/) && !has(/^-toolcrib(?::?\*)?$/));
}

function debugVariable(): string {
  try {
    return process.env.DEBUG ?? "";
  } catch {
    // A browser has no `process`, and Deno may not be allowed to read it.
    return "";
  }
}

/** Prints the line for a call's result, if that is wanted. It has no arguments and nothing of the value. */
export function debugLog<Result extends ToolResult>(result: Result, started = Date.now()): Result {
  if (!isDebugging()) return result;
  const outcome = result.ok ? "ok" : result.error.kind;
  const repairs = result.ok
    ? result.repairs.map(({ kind, path }) => `${kind} ${toPointer(path)}`.trim())
    : [];
  const detail =
    repairs.length > 0 ? `repaired ${repairs.join(", ")}` : REFUSALS.includes(outcome) && result.text;
  const line = `${shorten(String(result.name), 128)} ${outcome} in ${Date.now() - started} ms${detail ? `: ${detail}` : ""}`;
  // The model's text must neither start a line of its own nor drive the terminal.
  console.error("toolcrib: %s", shorten(line, 1000).replace(/[\p{Cc}\p{Cf}\s]+/gu, " "));
  return result;
}
