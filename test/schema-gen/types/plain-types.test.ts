import { describe } from "@jest/globals";
import { testTypes } from "./generated-tools.js";

const DECLARATIONS = `
enum Color { Red = "red", Blue = "blue" }
enum Level { High = 2, Low = 1 }
type Shape = { kind: "circle"; radius: number } | { kind: "square"; side: number };
type UserId = string & { readonly __brand: "UserId" };
interface Named { name: string }
interface Person extends Named { age?: number }
interface Empty {}
interface Words extends Array<string> {}
class Address { street!: string; floor?: number = 1; constructor(public city: string) {} }
interface Tree { value: number; children?: Tree[] }
interface Team { members: Member[] }
interface Member { name: string; team?: Team }
type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
namespace A { export interface Node { a: Node[] } }
namespace B { export interface Node { b: Node[] } }
namespace Own { export interface Date { day: number } }
`;

describe("a schema accepts exactly the JSON that fits", () => {
  testTypes(DECLARATIONS, {
    string: { pass: ["", "a"], fail: [1, null, undefined], schema: { type: "string" } },
    number: { pass: [0, -1.5], fail: ["1", null] },
    boolean: { pass: [true, false], fail: [0, "true"], schema: { type: "boolean" } },
    null: { pass: [null], fail: [0, undefined] },
    unknown: { pass: [null, 1, { a: [] }], fail: [undefined], schema: {} },
    any: { pass: [null, "a"], fail: [undefined] },
    "{}": { pass: [0, "", false, [], { a: 1 }], fail: [null] },
    object: { pass: [{ a: 1 }, [1]], fail: ["a", null] },
    Empty: { pass: [{}], fail: [{ a: 1 }] },
    '"b" | "a"': { pass: ["a"], fail: ["c"], schema: { type: "string", enum: ["b", "a"] } },
    '1 | "1" | true | null': { pass: [1, "1", true, null], fail: [2, false] },
    '"a" | (string & {})': { pass: ["a", "b"], fail: [1] },
    Color: { pass: ["red"], fail: ["Red"], schema: { type: "string", enum: ["red", "blue"] } },
    Level: { pass: [1, 2], fail: [0, "Low"] },
    "Color.Blue": { pass: ["blue"], fail: ["red"] },
    "string | undefined": { pass: ["a", undefined], fail: [null] },
    "string | number[] | null": { pass: ["a", [1], null], fail: [1, ["a"]] },
    Shape: {
      pass: [
        { kind: "circle", radius: 1 },
        { kind: "square", side: 1 },
      ],
      fail: [{ kind: "circle", side: 1 }, { kind: "circle", radius: 1, side: 1 }, { radius: 1 }],
    },
    "Named & { id: number }": {
      pass: [{ name: "a", id: 1 }],
      fail: [{ name: "a" }, { name: "a", id: 1, b: 1 }],
    },
    "Shape & Named": { pass: [{ kind: "square", side: 1, name: "a" }], fail: [{ kind: "square", side: 1 }] },
    Person: { pass: [{ name: "a" }, { name: "a", age: 1 }], fail: [{ age: 1 }, { name: "a", age: null }] },
    "{ a: string | undefined }": { pass: [{}, { a: "a" }], fail: [{ a: null }] },
    "{ a: 1; b?: never }": {
      pass: [{ a: 1 }],
      fail: [
        { a: 1, b: 1 },
        { a: 1, b: null },
      ],
    },
    "{ b?: never; [key: string]: number }": { pass: [{ a: 1 }], fail: [{ b: 1 }] },

    "{ constructor?: string; toString?: number }": { pass: [{}, { toString: 1 }], fail: [{ toString: "a" }] },
    [`{ "'a'": 1; "a/b~": 2; $ref: 3 }`]: {
      pass: [{ "'a'": 1, "a/b~": 2, $ref: 3 }],
      fail: [{ a: 1, "a/b~": 2, $ref: 3 }],
    },
    "readonly string[]": { pass: [[], ["a"]], fail: ["a", [1]] },
    "(string | undefined)[]": { pass: [["a"]], fail: [[null]] },
    "never[]": { pass: [[]], fail: [[1]] },
    Words: { pass: [["a"]], fail: [[1], {}] },
    "[]": { pass: [[]], fail: [[1]] },
    "[string, number?]": {
      pass: [["a"], ["a", 1]],
      fail: [[], [1], ["a", 1, 1], ["a", null]],
      schema: {
        type: "array",
        prefixItems: [{ type: "string" }, { type: "number" }],
        minItems: 1,
        maxItems: 2,
      },
    },
    "[name: string, ...flags: boolean[]]": { pass: [["a"], ["a", true, false]], fail: [[], ["a", "b"]] },
    "Record<string, number>": { pass: [{}, { a: 1 }], fail: [{ a: "1" }, []] },
    "Record<string | number, 1>": {
      pass: [{ a: 1, 0: 1 }],
      fail: [{ 0: 2 }],
      schema: { type: "object", additionalProperties: { type: "number", const: 1 } },
    },
    "Record<string, never>": { pass: [{}], fail: [{ a: 1 }] },
    "Record<Color, number>": { pass: [{ red: 1, blue: 2 }], fail: [{ red: 1 }, { red: 1, blue: 2, a: 3 }] },
    "Record<number, string>": {
      pass: [{ 1: "a", "-2.5": "b" }],
      fail: [{ a: "a" }, { "01": "a" }, { 1: 1 }],
    },
    "Record<`x-${string}`, 1>": { pass: [{ "x-a": 1 }], fail: [{ a: 1 }, { "x-a": 2 }] },
    "{ id: 1; [key: `x-${string}`]: 2 }": { pass: [{ id: 1, "x-a": 2 }], fail: [{ id: 1, a: 2 }, { id: 2 }] },
    "{ [key: string]: 1 | 2; [key: number]: 1 }": { pass: [{ a: 2, 0: 1 }], fail: [{ 0: 2 }, { a: 3 }] },
    "`${number}px`": { pass: ["1px", "-1.5px", "1e3px"], fail: ["px", "apx", "1px ", "1.2.3px"] },
    "`(${string}).*`": { pass: ["().*", "(a\nb).*"], fail: ["(a)b", "a.*"] },
    "`${Color}-${bigint}`": { pass: ["red--1", "blue-20"], fail: ["red-1.5", "green-1"] },
    "Uppercase<string>": { pass: ["AÉ1"], fail: ["Aé"] },
    "Capitalize<string>": { pass: ["", "Ab"], fail: ["ab"] },
    UserId: { pass: ["a"], fail: [1, { __brand: "UserId" }], schema: { type: "string" } },
    Address: {
      gets: [
        [
          { street: "a", city: "b" },
          { street: "a", city: "b", floor: 1 },
        ],
      ],
      fail: [{ street: "a" }],
    },
    "Tree[]": {
      pass: [[{ value: 1, children: [{ value: 2, children: [] }] }]],
      fail: [[{ value: 1, children: [{ value: "2" }] }]],
      schema: { type: "array", items: { $ref: "#/$defs/Tree" } },
    },
    Team: {
      pass: [{ members: [{ name: "a", team: { members: [] } }] }],
      fail: [{ members: [{ name: "a", team: { members: [{}] } }] }],
    },
    Json: { pass: [null, { a: [1, { b: "c" }] }], fail: [undefined] },
    "[A.Node, B.Node]": {
      pass: [[{ a: [{ a: [] }] }, { b: [{ b: [] }] }]],
      fail: [[{ a: [] }, { b: [{ a: [] }] }]],
    },
    "Own.Date": { pass: [{ day: 1 }], fail: ["2026-01-01"] },
  });
});
