import { describe } from "@jest/globals";
import { testRefusals, testTypes } from "./generated-tools.js";

const DAY = "2026-03-01";
const day = new Date(DAY);

const TYPES = `
type DeepPartial<T> = T extends object ? { [K in keyof T]?: DeepPartial<T[K]> } : T;
type DeepReadonly<T> = { readonly [K in keyof T]: DeepReadonly<T[K]> };
type Flags<T> = { [K in keyof T]: boolean };
interface Trip { at: Date; seats: Set<Int>; next: Trip }
interface List<T> extends Array<T> {}
interface NonEmpty<T> extends Array<T> { 0: T }
interface Paged<T> extends Array<T> { total: number }
type Nested = (Int | Nested)[];
type Chain = [string, Chain | null];
type Json = string | Json[];
type Frozen<T> = T extends (infer U)[] ? readonly Frozen<U>[] : T;
class Failure extends Error { code = 1 }
function make(count: Int) { return { count }; }
`;

describe("a type that is derived from another", () => {
  testTypes(TYPES, {
    "Readonly<Date>": { gets: [[DAY, day]], fail: [{}] },
    "Readonly<URL>": { gets: [["https://example.com/", new URL("https://example.com/")]], fail: [{}] },
    "Readonly<Map<string, Int>>": { gets: [[{ a: 1 }, new Map([["a", 1]])]], fail: [{ a: 1.5 }] },
    "DeepReadonly<{ at: Date[] }>": { gets: [[{ at: [DAY] }, { at: [day] }]], fail: [{ at: [{}] }] },
    "DeepPartial<Trip>": {
      gets: [[{ next: { at: DAY, seats: [1] } }, { next: { at: day, seats: new Set([1]) } }]],
      fail: [{ at: {} }, { next: { seats: [1.5] } }],
    },
    'Pick<URL, "host">': { pass: [{ host: "a" }], fail: ["https://example.com/"] },
    Nested: { pass: [[], [1, [2, [[]]]]], fail: [1, [[1.5]]] },
    Chain: { pass: [["a", ["b", null]]], fail: [["a", ["b"]], null] },
    "Frozen<Json> | null": { pass: [null, "a", [["a"], "b"]], fail: [[null], [[1]]] },
    "List<Int>": { pass: [[], [1]], fail: [[1.5], {}] },
    "NonEmpty<string>": { pass: [["a"]], fail: [[], [1]] },
    "string[] & { 0: string }": { pass: [["a", "b"]], fail: [[], { 0: "a" }] },
    "ReturnType<typeof make>": { pass: [{ count: 1 }], fail: [{ count: 1.5 }] },
    "{ a: string | Int } & Record<string, number>": {
      pass: [{ a: 1, b: 1.5 }],
      fail: [{ a: "a" }, { a: 1.5 }, { b: 1 }],
    },
    '{ a?: string } & Record<string, "x" | 1>': {
      pass: [{}, { a: "x", b: 1 }],
      fail: [{ a: "y" }, { a: 1 }],
    },
    "{ a: string } & Record<`x-${string}`, 1>": { pass: [{ a: "a", "x-a": 1 }], fail: [{ a: "a", b: 1 }] },
    "{ a: Date } & Record<string, unknown>": { gets: [[{ a: DAY }, { a: day }]], fail: [{ a: 1 }] },
    "`${string}-${number}`": { pass: ["a-1", "-1", "a--1"], fail: ["a-b-1", "a"] },
    "`${string}]${string}.png`": { pass: ["a]b]c.png.png"], fail: ["a.png"] },
  });
});

describe("a derived type that JSON cannot hold", () => {
  testRefusals(TYPES, {
    "(a: { id: string } & Record<string, number>)": /`id` .* does not fit the index signature/,
    "(a: { b: { x: 1 } } & Record<string, { y: 1 }>)": /`b` .* does not fit the index signature/,
    "(a: Failure)": /built-in class or a subclass/,
    "(a: Flags<Date>)": /with methods/,
    "(a: Paged<string>)": /with methods/,
    "(a: Readonly<Date> | string)": /cannot be told apart/,
  });
});
