import { repaired } from "../outcome.js";
import type { ValueRule } from "../rule.js";

const FORMATS = ["date-time", "time", "iso-date-time", "iso-time"];
const UP_TO_MINUTES = /^(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d(?=(?:Z|[+-]\d\d(?::?\d\d)?)?$)/i;

/** A time without its seconds. A missing time zone is never added. */
export const missingSeconds: ValueRule = (value, schema, { graph }) => {
  if (typeof value !== "string" || !UP_TO_MINUTES.test(value)) return [];
  if (!graph.reachable(schema).some(({ format = "" }) => FORMATS.includes(format))) return [];
  return [repaired("missing-seconds", "added the seconds :00", value.replace(UP_TO_MINUTES, "$&:00"))];
};
