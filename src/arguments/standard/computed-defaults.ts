import { findValue } from "../../json/find-value.js";
import { equalJson } from "../../json/json.js";
import { allSubschemas } from "../../schema/subschemas.js";

type Node = Record<string, unknown>;

/** Wide enough for "the first of this month" and "in 30 days". */
const NEAR_MS = 32 * 24 * 60 * 60 * 1000;

/**
 * Removes, in place, each `default` that a library computes anew for every call. Its JSON Schema holds one sample,
 * which a tool made from a copy of that schema would fill in for ever. The libraries do not say which defaults are
 * functions, so one counts as computed if a second sample differs, or if it looks like a reading of the clock.
 */
export function removeComputedDefaults(schema: Node, generateAgain: () => Node): void {
  const withDefault = (root: Node): Node[] =>
    allSubschemas(root).filter((node) => node.default !== undefined);
  const nodes = withDefault(schema);
  const again = nodes.length > 0 ? withDefault(generateAgain()) : [];
  for (const [at, node] of nodes.entries()) {
    if (!equalJson(node.default, again[at]?.default) || findValue(node.default, isNearNow))
      delete node.default;
  }
}

/** Whether a value is this year's number, or a date or a timestamp near now. */
function isNearNow(value: unknown): boolean {
  if (typeof value !== "string" && typeof value !== "number") return false;
  const [text, now] = [String(value), new Date()];
  const stamps = text.match(/\d{10,}/g)?.map(Number) ?? [];
  const dates = /\d{4}/.test(text) ? [text, ...(text.match(/\d{4}-\d\d-\d\d/g) ?? [])] : [];
  const times = [...dates.map(Date.parse), ...stamps, ...stamps.map((seconds) => seconds * 1000)];
  return (
    text === String(now.getFullYear()) ||
    isLocalNow(text, now) ||
    times.some((time) => Math.abs(time - now.getTime()) < NEAR_MS)
  );
}

/** Whether a text is today's date with its numbers in any order, or the time of day to the minute. */
function isLocalNow(text: string, now: Date): boolean {
  const today = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
  const clocks = [now.toTimeString().slice(0, 5), now.toISOString().slice(11, 16)];
  const numbers = text.match(/\d+/g)?.map(Number) ?? [];
  return equalJson(numbers.sort(), today.sort()) || clocks.some((clock) => text.startsWith(clock));
}
