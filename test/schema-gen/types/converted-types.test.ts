import { describe } from "@jest/globals";
import { testTypes } from "./generated-tools.js";

const DECLARATIONS = `
interface Thread { at: Date; replies: Thread[] }
type Stamp = { kind: "date"; value: Date } | { kind: "text"; value: string };
/** @format date */ type Day = Date;
`;

const DAY = "2026-03-01";
const day = new Date("2026-03-01T00:00:00Z");

describe("the method gets what its signature says", () => {
  testTypes(DECLARATIONS, {
    Date: {
      gets: [
        [DAY, day],
        ["2026-03-01T02:00:00+02:00", day],
        ["2026-03-01 01:00:00+01", day],
      ],
      fail: ["2026-03-01T00:00:00", "2026-02-30", "March 1", 0],
    },
    Day: { gets: [[DAY, day]], fail: ["2026-03-01T00:00:00Z"], schema: { type: "string", format: "date" } },
    "Date & { __brand: 1 }": { gets: [[DAY, day]], fail: [{}] },
    URL: { gets: [["https://example.com/a", new URL("https://example.com/a")]], fail: ["/a", "a b"] },
    bigint: {
      gets: [
        ["-9007199254740993", -9007199254740993n],
        [5, 5n],
      ],
      fail: ["1.5", 1.5, "", "0x1", 2 ** 53],
    },
    "1n | 2n": {
      gets: [
        ["1", 1n],
        [2, 2n],
      ],
      fail: [3, "3"],
    },
    "Set<string>": { gets: [[["a", "b"], new Set(["a", "b"])]], fail: [["a", "a"], [1]] },
    "ReadonlyMap<string, Set<Date>>": {
      gets: [[{ a: [DAY] }, new Map([["a", new Set([day])]])]],
      fail: [[], { a: ["a"] }],
    },
    'Map<"a" | "b", 1>': { gets: [[{ a: 1 }, new Map([["a", 1]])]], fail: [{ c: 1 }] },
    Uint8Array: { gets: [["AQL/", Uint8Array.of(1, 2, 255)]], fail: ["a b", "AQL/A", [1]] },
    "[string, Date, ...bigint[]]": {
      gets: [
        [
          [DAY, DAY, "1"],
          [DAY, day, 1n],
        ],
      ],
      fail: [[DAY, "a"]],
    },
    "Record<number, Date>": { gets: [[{ 1: DAY }, { 1: day }]], fail: [{ a: DAY }] },
    "{ 'a/b~': Date; [key: string]: unknown }": {
      gets: [
        [
          { "a/b~": DAY, c: DAY },
          { "a/b~": day, c: DAY },
        ],
      ],
      fail: [{}],
    },
    Thread: {
      gets: [
        [
          { at: DAY, replies: [{ at: DAY, replies: [] }] },
          { at: day, replies: [{ at: day, replies: [] }] },
        ],
      ],
      fail: [{ at: DAY, replies: [{ at: "a", replies: [] }] }],
    },
    Stamp: {
      pass: [{ kind: "text", value: DAY }],
      gets: [
        [
          { kind: "date", value: DAY },
          { kind: "date", value: day },
        ],
      ],
      fail: [{ kind: "date", value: "a" }],
    },
    'Date | "now" | number | null': { pass: ["now", 1, null], gets: [[DAY, day]], fail: ["then"] },
    "Date | URL": {
      gets: [
        [DAY, day],
        ["a:b", new URL("a:b")],
      ],
      fail: ["a"],
    },
    "Date[] | number[]": { pass: [[], [1]], gets: [[[DAY], [day]]], fail: [[DAY, 1]] },
    "{ from: Date } | { from: string; zone: string }": {
      pass: [{ from: DAY, zone: "a" }],
      gets: [[{ from: DAY }, { from: day }]],
      fail: [{ from: "a" }],
    },
  });
});
