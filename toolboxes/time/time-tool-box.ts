import { LLMError, tool, toolbox } from "toolcrib";
import { Settings } from "../shared/settings.js";
import { convert, zonedTime, type Conversion, type ZonedTime } from "./convert.js";
import { explainUnknownZone, findZone } from "./find-zone.js";
import { formatDate, formatDayOfWeek, formatTime, parseDate, parseTime, startOfDay } from "./wall-clock.js";
import type { Zone } from "./zone.js";
import * as schemas from "./time-tool-box.tools.js";

/** The settings of a {@link TimeToolBox}. */
export interface TimeOptions {
  /** The user's IANA zone, which decides what "today" and "the current time" are. The default is the system's. */
  timezone?: string | undefined;
  /** The clock: a `Date`, or milliseconds since 1970. The default is the system's. */
  now?: (() => Date | number) | undefined;
}

const annotations = { readOnly: true, openWorld: false };

/** Tells a model the date and time, and converts times between zones. */
@toolbox(schemas.TimeToolBox)
export class TimeToolBox {
  readonly #zone: Zone;
  readonly #clock: () => Date | number;

  constructor(options: TimeOptions = {}) {
    const settings: Settings<TimeOptions> = new Settings("TimeToolBox", options, ["timezone", "now"]);
    this.#clock = settings.callback("now") ?? (() => Date.now());
    const name = options.timezone === undefined ? systemZone() : settings.text("timezone", "an IANA name");
    this.#zone = findZone(name) ?? settings.refuse("timezone", `is not valid. ${explainUnknownZone(name)}`);
  }

  /** Get today's date (YYYY-MM-DD) in the user's time zone. */
  @tool({ annotations })
  get_today_date(): { date: string; dayOfWeek: string; timezone: string } {
    const wall = this.#zone.wallClockAt(this.#now());
    return { date: formatDate(wall), dayOfWeek: formatDayOfWeek(wall), timezone: this.#zone.name };
  }

  /** Get the current time of day (HH:MM:SS, 24-hour) in the user's time zone. */
  @tool({ annotations })
  get_current_time(): { time: string; timezone: string } {
    return { time: formatTime(this.#zone.wallClockAt(this.#now())), timezone: this.#zone.name };
  }

  /** Get the current date and time, with the offset from UTC, in the user's time zone. */
  @tool({ annotations })
  get_current_datetime(): ZonedTime {
    return zonedTime(this.#now(), this.#zone);
  }

  /**
   * Get the day of the week on which a date falls.
   * @param date The date as YYYY-MM-DD.
   */
  @tool({ annotations })
  get_day_of_week(date: string): string {
    return formatDayOfWeek(parseDate(date));
  }

  /**
   * Get the current date and time in a time zone.
   * @param timezone An IANA name, such as "Asia/Tokyo". Not an abbreviation.
   */
  @tool({ annotations })
  get_time_in_timezone(timezone: string): ZonedTime {
    return zonedTime(this.#now(), zoneNamed(timezone));
  }

  /**
   * Convert a time from one time zone to another. Says if the day changes, and if daylight saving skips or
   * repeats the time.
   * @param source_timezone The IANA name of the zone that the time is in, such as "America/New_York".
   * @param time The time as HH:MM or HH:MM:SS, 24-hour.
   * @param target_timezone The IANA name of the zone to convert to.
   * @param date The date in the source zone as YYYY-MM-DD. Leave it out for today.
   */
  @tool({ annotations })
  convert_time(source_timezone: string, time: string, target_timezone: string, date?: string): Conversion {
    const source = zoneNamed(source_timezone);
    const target = zoneNamed(target_timezone);
    const day = date === undefined ? startOfDay(source.wallClockAt(this.#now())) : parseDate(date);
    return convert(day + parseTime(time), source, target);
  }

  #now(): number {
    const instant = Number(this.#clock());
    if (Number.isFinite(instant)) return instant;
    throw new TypeError("TimeToolBox: `now` must return a valid Date or milliseconds since 1970.");
  }
}

function zoneNamed(name: string): Zone {
  const zone = findZone(name);
  if (!zone) throw new LLMError(explainUnknownZone(name));
  return zone;
}

/** A system whose TZ names no zone runs on UTC. */
function systemZone(): string {
  return findZone(Intl.DateTimeFormat().resolvedOptions().timeZone ?? "")?.name ?? "UTC";
}
