import { describe, expect, test } from "@jest/globals";
import { TimeToolBox } from "toolcrib/time";
import { fails, succeeds } from "../loopback.js";

const box = new TimeToolBox({ timezone: "Asia/Kolkata", now: () => new Date("2026-12-31T20:15:30.900Z") });
const value = async (name, args = {}) => (await succeeds(box, name, args)).value;
const convert = (source_timezone, time, target_timezone, date?) =>
  value("convert_time", { source_timezone, time, target_timezone, date });

describe("the present", () => {
  test("is told in the configured zone", async () => {
    const timezone = "Asia/Kolkata";
    expect(await value("get_today_date")).toEqual({ date: "2027-01-01", dayOfWeek: "Friday", timezone });
    expect(await value("get_current_time")).toEqual({ time: "01:45:30", timezone });
    expect(await value("get_current_datetime")).toEqual({
      datetime: "2027-01-01T01:45:30+05:30",
      dayOfWeek: "Friday",
      timezone,
    });
  });

  test("follows the clock, and midnight is 00", () => {
    let now = 0;
    const moving = new TimeToolBox({ timezone: "UTC", now: () => now });
    expect(moving.get_current_datetime().datetime).toBe("1970-01-01T00:00:00+00:00");
    now += 61_000;
    expect(moving.get_current_time().time).toBe("00:01:01");
  });

  test("defaults to the system's clock and zone", () => {
    const before = Date.now() - 1000;
    const { datetime, timezone } = new TimeToolBox().get_current_datetime();
    expect(Date.parse(datetime)).toBeGreaterThan(before);
    expect(Date.parse(datetime)).toBeLessThanOrEqual(Date.now());
    expect(timezone).toBe(Intl.DateTimeFormat().resolvedOptions().timeZone);
  });

  test.each([
    ["america/st_johns", "America/St_Johns", "2026-12-31T16:45:30-03:30"],
    ["Asia/Kathmandu", "Asia/Kathmandu", "2027-01-01T02:00:30+05:45"],
    ["Etc/GMT+5", "Etc/GMT+5", "2026-12-31T15:15:30-05:00"],
    [" utc ", "UTC", "2026-12-31T20:15:30+00:00"],
  ])("is told in %j", async (given, timezone, datetime) => {
    expect(await value("get_time_in_timezone", { timezone: given })).toMatchObject({ timezone, datetime });
  });
});

describe("dates", () => {
  test.each([
    ["2024-02-29", "Thursday"],
    ["1969-07-20", "Sunday"],
    ["0001-01-01", "Monday"],
  ])("%s is a %s", async (date, day) => {
    expect(await value("get_day_of_week", { date })).toBe(day);
  });

  test.each([
    ["2026-02-30", "2026-02 has days 01 to 28"],
    ["2100-02-29", "2100-02 has days 01 to 28"],
    ["2026-04-31", "2026-04 has days 01 to 30"],
    ["2026-01-00", "2026-01 has days 01 to 31"],
    ["2026-13-01", "months run from 01 to 12"],
    ["03/04/2026", "YYYY-MM-DD"],
    ["", "YYYY-MM-DD"],
  ])("%j is refused", async (date, reason) => {
    expect(await fails(box, "get_day_of_week", { date })).toContain(reason);
    const conversion = { source_timezone: "UTC", time: "12:00", target_timezone: "UTC", date };
    expect(await fails(box, "convert_time", conversion)).toContain(reason);
  });
});

describe("a conversion", () => {
  test("within a day has no note", async () => {
    expect(await convert("America/New_York", "09:00", "Europe/London", "2026-03-20")).toEqual({
      source: { timezone: "America/New_York", datetime: "2026-03-20T09:00:00-04:00", dayOfWeek: "Friday" },
      target: { timezone: "Europe/London", datetime: "2026-03-20T13:00:00+00:00", dayOfWeek: "Friday" },
      dayChange: 0,
    });
  });

  test.each([
    ["America/Los_Angeles", "18:00", "Asia/Tokyo", "2027-01-01T11:00:00+09:00", 1, "the next day"],
    ["Asia/Tokyo", "08:00", "America/Los_Angeles", "2026-12-30T15:00:00-08:00", -1, "the previous day"],
    ["Pacific/Pago_Pago", "23:30", "Pacific/Kiritimati", "2027-01-02T00:30:00+14:00", 2, "2 days later"],
  ])("from %s at %s to %s says that the day changes", async (from, time, to, datetime, dayChange, words) => {
    expect(await convert(from, time, to, "2026-12-31")).toMatchObject({
      target: { datetime },
      dayChange,
      note: expect.stringContaining(words),
    });
  });

  test("without a date is for today in the source zone", async () => {
    expect((await convert("America/Denver", "12:00", "UTC")).source.datetime).toMatch(/^2026-12-31/);
    expect((await convert("Asia/Tokyo", "12:00", "UTC")).source.datetime).toMatch(/^2027-01-01/);
  });

  test.each([
    ["America/New_York", "2026-03-08", "02:30", "2026-03-08T03:30:00-04:00"],
    ["Australia/Lord_Howe", "2026-10-04", "02:15", "2026-10-04T02:45:00+11:00"],
    ["America/Santiago", "2024-09-08", "00:00", "2024-09-08T01:00:00-03:00"],
    ["Pacific/Apia", "2011-12-30", "12:00", "2011-12-31T12:00:00+14:00"],
  ])("says that %s skips %s %s", async (zone, date, time, datetime) => {
    expect(await convert(zone, time, "UTC", date)).toMatchObject({
      source: { datetime },
      clockChange: "skipped",
      note: expect.stringContaining("does not exist"),
    });
  });

  test.each([
    ["America/New_York", "2026-11-01", "01:30", "2026-11-01T05:30", "2026-11-01T06:30"],
    ["Australia/Lord_Howe", "2026-04-05", "01:45", "2026-04-04T14:45", "2026-04-04T15:15"],
  ])("gives both readings when %s repeats %s %s", async (zone, date, time, first, second) => {
    expect(await convert(zone, time, "UTC", date)).toMatchObject({
      target: { datetime: `${first}:00+00:00` },
      clockChange: "repeated",
      note: expect.stringContaining(second),
    });
  });

  test.each([
    ["2026-03-08", "01:59:59"],
    ["2026-03-08", "03:00"],
    ["2026-11-01", "00:59:59"],
    ["2026-11-01", "02:00"],
  ])("at the edge of a clock change, %s %s, is ordinary", async (date, time) => {
    expect(await convert("America/New_York", time, "UTC", date)).not.toHaveProperty("clockChange");
  });

  test.each([
    ["9:05", "09:05:00"],
    ["12 am", "00:00:00"],
    ["12:30PM", "12:30:00"],
    ["3:04:05 p.m.", "15:04:05"],
  ])("reads the time %j", async (time, read) => {
    expect((await convert("UTC", time, "UTC")).target.datetime).toContain(`T${read}`);
  });

  test.each(["24:00", "12:60", "13 pm", "0 am", "9", "noon", "12:00Z", ""])(
    "refuses the time %j",
    async (time) => {
      const args = { source_timezone: "UTC", time, target_timezone: "UTC" };
      expect(await fails(box, "convert_time", args)).toContain("HH:MM");
    },
  );
});

test.each([
  ["Europe/Londn", "Did you mean Europe/London?"],
  ["Tokio", "Did you mean Asia/Tokyo?"],
  ["Europe/Berlni", "Did you mean Europe/Berlin?"],
  ["America/New_York_City", "Did you mean America/New_York?"],
  ["new york", "Did you mean America/New_York?"],
  ["Europe/Kolkata", "Did you mean Asia/Kolkata?"],
  ["IST", "Asia/Kolkata or Europe/Dublin or Asia/Jerusalem"],
  ["bst", "Europe/London"],
  ["EST", "America/New_York"],
  ["ART", "Unknown time zone"],
  ["+05:30", "Use an IANA name"],
  ["Mars/Olympus_Mons", "Use an IANA name"],
  ["", "Use an IANA name"],
])("the zone %j is refused with a suggestion", async (timezone, remedy) => {
  expect(await fails(box, "get_time_in_timezone", { timezone })).toContain(remedy);
});

test("bad settings are refused", () => {
  expect(() => new TimeToolBox({ timezone: "Oslo" })).toThrow(/`timezone`.*Europe\/Oslo/);
  expect(() => new TimeToolBox({ now: new Date() })).toThrow("`now` must be a function");
  expect(() => new TimeToolBox({ timeZone: "UTC" })).toThrow("The settings are timezone, now");
  expect(() => new TimeToolBox({ now: () => new Date("x") }).get_today_date()).toThrow("`now` must return");
});
