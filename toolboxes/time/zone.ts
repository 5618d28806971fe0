import { DAY, type WallClock } from "./wall-clock.js";

/** An IANA time zone, with the rules that the platform's `Intl` has for it. */
export class Zone {
  readonly name: string;
  readonly #format: Intl.DateTimeFormat;

  /** @throws RangeError if the platform has no such zone. */
  constructor(name: string) {
    this.#format = new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
    // Intl corrects the case of a name, but also swaps some for outdated ones (Asia/Kolkata for Asia/Calcutta).
    const resolved = this.#format.resolvedOptions().timeZone;
    this.name = resolved.toLowerCase() === name.toLowerCase() ? resolved : name;
  }

  /** How many milliseconds the zone's clocks are ahead of UTC at an instant. */
  offsetAt(instant: number): number {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([+\-−])(\d\d):(\d\d)(?::(\d\d))?/.exec(this.#format.format(instant)) ?? [];
    const size = (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * 1000;
    return sign === "+" ? size : 0 - size;
  }

  /** What the zone's clocks show at an instant. */
  wallClockAt(instant: number): WallClock {
    return instant + this.offsetAt(instant);
  }

  /** The instants, in order, at which the clocks show `wall`: none if it is skipped, two if it is repeated. */
  instantsAt(wall: WallClock): number[] {
    const offsets = new Set([this.offsetAt(wall - DAY), this.offsetAt(wall + DAY)]);
    return [...offsets]
      .map((offset) => wall - offset)
      .filter((instant) => this.wallClockAt(instant) === wall);
  }
}
