import {
  DAY,
  formatDate,
  formatDayOfWeek,
  formatOffset,
  formatTime,
  startOfDay,
  type WallClock,
} from "./wall-clock.js";
import type { Zone } from "./zone.js";

/** A moment as the clocks of one zone show it. */
export interface ZonedTime {
  /** The IANA name of the zone. */
  timezone: string;
  /** ISO 8601 with the offset from UTC, such as 2026-03-08T14:30:00+05:30. */
  datetime: string;
  /** In English, such as Sunday. */
  dayOfWeek: string;
}

/** One moment in two zones. */
export interface Conversion {
  source: ZonedTime;
  target: ZonedTime;
  /** The target's date minus the date that was asked for, in days. */
  dayChange: number;
  /** Present if a clock change skips the source time, or makes it happen twice. */
  clockChange?: "skipped" | "repeated";
  /** The change of day or of clocks, in words. */
  note?: string;
}

/** An instant as the clocks of `zone` show it. */
export function zonedTime(instant: number, zone: Zone): ZonedTime {
  const wall = zone.wallClockAt(instant);
  return {
    timezone: zone.name,
    datetime: `${formatDate(wall)}T${formatTime(wall)}${formatOffset(wall - instant)}`,
    dayOfWeek: formatDayOfWeek(wall),
  };
}

/**
 * What the clocks of `target` show when those of `source` show `wall`. As in calendars (RFC 5545), a repeated
 * time means the first one, and a skipped time moves forward by the length of the gap.
 */
export function convert(wall: WallClock, source: Zone, target: Zone): Conversion {
  const [first, second] = source.instantsAt(wall);
  const instant = first ?? wall - source.offsetAt(wall - DAY);
  const conversion: Conversion = {
    source: zonedTime(instant, source),
    target: zonedTime(instant, target),
    dayChange: (startOfDay(target.wallClockAt(instant)) - startOfDay(wall)) / DAY,
  };

  const notes: string[] = [];
  const asked = `${formatTime(wall)} on ${formatDate(wall)}`;
  if (first === undefined) {
    conversion.clockChange = "skipped";
    notes.push(
      `${asked} does not exist in ${source.name}: it is skipped when the clocks go forward, as for daylight saving.`,
      `${conversion.source.datetime} was converted instead.`,
    );
  } else if (second !== undefined) {
    conversion.clockChange = "repeated";
    notes.push(
      `${asked} happens twice in ${source.name}: it is repeated when the clocks go back, as after daylight saving.`,
      `The first was converted. The second, ${zonedTime(second, source).datetime},`,
      `is ${zonedTime(second, target).datetime} in ${target.name}.`,
    );
  }
  if (conversion.dayChange !== 0) notes.push(`In ${target.name} it is ${inWords(conversion.dayChange)}.`);
  if (notes.length > 0) conversion.note = notes.join(" ");
  return conversion;
}

function inWords(days: number): string {
  if (Math.abs(days) === 1) return days > 0 ? "the next day" : "the previous day";
  return `${Math.abs(days)} days ${days > 0 ? "later" : "earlier"}`;
}
