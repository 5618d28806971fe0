import { LLMError } from "toolcrib";

/** A local date and time without a zone, stored as the timestamp of that same date and time in UTC. */
export type WallClock = number;

/** A calendar day in milliseconds. */
export const DAY = 86_400_000;

/** The start of a day given as `YYYY-MM-DD`. */
export function parseDate(text: string): WallClock {
  const date = text.trim();
  if (!/^\d{4}-\d\d-\d\d$/.test(date)) {
    throw new LLMError(`${JSON.stringify(text)} is not a date. Write it as YYYY-MM-DD, such as 2026-03-08.`);
  }
  const wall = Date.parse(`${date}T00:00:00Z`);
  // Date.parse turns 30 February into a day in March.
  if (tryFormatDate(wall) === date) return wall;

  const month = date.slice(0, 7);
  const days = [31, 30, 29, 28].find((day) =>
    tryFormatDate(Date.parse(`${month}-${day}`))?.startsWith(month),
  );
  const rule = days
    ? `${month} has days 01 to ${days}`
    : "months run from 01 to 12 (the order is YYYY-MM-DD)";
  throw new LLMError(`The date ${date} does not exist: ${rule}.`);
}

function tryFormatDate(wall: WallClock): string | undefined {
  return Number.isNaN(wall) ? undefined : formatDate(wall);
}

/** The milliseconds since midnight of `14:30`, `14:30:05` or `2:30 pm`. */
export function parseTime(text: string): number {
  const [, hours, minutes, seconds, half] =
    /^(\d\d?)(?::([0-5]\d)(?::([0-5]\d))?)? ?(?:([ap])\.?m\.?)?$/.exec(text.trim().toLowerCase()) ?? [];
  const hour = Number(hours);
  const valid = half ? hour >= 1 && hour <= 12 : hour <= 23 && minutes !== undefined;
  if (!valid) {
    throw new LLMError(
      `${JSON.stringify(text)} is not a time of day. Write it as HH:MM or HH:MM:SS, from 00:00 to 23:59:59.`,
    );
  }
  const hourOfDay = half ? (hour % 12) + (half === "p" ? 12 : 0) : hour;
  return (hourOfDay * 3600 + Number(minutes ?? 0) * 60 + Number(seconds ?? 0)) * 1000;
}

/** Midnight at the start of the same day. */
export function startOfDay(wall: WallClock): WallClock {
  return Math.floor(wall / DAY) * DAY;
}

/** `YYYY-MM-DD`. */
export function formatDate(wall: WallClock): string {
  return new Date(wall).toISOString().slice(0, -14);
}

/** `HH:MM:SS`. */
export function formatTime(wall: WallClock): string {
  return new Date(wall).toISOString().slice(-13, -5);
}

/** The English name of the day of the week. */
export function formatDayOfWeek(wall: WallClock): string {
  return new Date(wall).toLocaleDateString("en-US", { weekday: "long", timeZone: "UTC" });
}

/** `+05:30`, with seconds only for the local mean times of the past. */
export function formatOffset(offset: number): string {
  const size = formatTime(Math.abs(offset));
  return (offset < 0 ? "-" : "+") + (size.endsWith(":00") ? size.slice(0, 5) : size);
}
