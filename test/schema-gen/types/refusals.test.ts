import { describe, expect, test } from "@jest/globals";
import { IMPORTS, projectOf, testRefusals } from "./generated-tools.js";

const DECLARATIONS = `
import { type Missing, missing } from "./missing.js";
interface Derived extends Missing { a: string }
type Keys = keyof Missing;
class Account { id = 1; close() {} }
class Secret { #key = 1; id = 1 }
class Sized { get size() { return 1; } }
interface Nest<T> { value: T; left?: Nest<T[]>; right?: Nest<[T]> }
enum Computed { A = "a".length }
`;

const UNRESOLVED = /failed to resolve.*import/;
const AMBIGUOUS = /cannot be told apart in JSON/;

describe("a type without an exact schema is an error at its parameter, with a remedy", () => {
  testRefusals(DECLARATIONS, {
    "(onDone: () => void)":
      /parameter `onDone` of tool `t0` is a function, which a model cannot send\. Remove it/,
    "(a: { list: { run: () => void }[] })":
      /`list\[\]\.run` \(main\.ts:\d+\) in parameter `a` .* is a function/,
    "(a: Function)": /is a function/,
    "(a: symbol)": /is a symbol/,
    "(a: Promise<string>)": /is a promise/,
    "(a: Account)": /class with methods \(`close`\).*plain object/,
    "(a: Secret)": /private members/,
    "(a: Sized)": /accessors/,
    "(a: Error)": /built-in class/,
    "(a: RegExp)": /with methods/,
    "(a: Iterable<string>)": /with methods/,
    "(a: Float32Array)": /no JSON form.*Uint8Array/,
    "(a: ArrayBuffer)": /no JSON form/,
    "(a: Map<number, string>)": /keys are not strings/,
    "(a: [...string[], number])": /after its rest element/,
    "(a: string & number)": /no value fits/,
    "(a: { b: never })": /no value fits/,
    "(a: string[] & { first: string })": /intersection/,
    "(a: Computed)": /only known at run time/,
    "<T>(a: T[])": /unresolved type parameter/,
    "<T extends { b: 1 }>(a: Partial<T>)": /unresolved type parameter/,
    "<K extends string>(a: Record<K, 1>)": /unresolved type parameter/,
    "(a: Missing)": UNRESOLVED,
    "(a: Undeclared | string)": UNRESOLVED,
    "(a: { b: { c: Missing[] } })": UNRESOLVED,
    "(a: Partial<Missing>)": UNRESOLVED,
    "(a: Derived)": UNRESOLVED,
    '(a: Omit<Derived, "a">)': UNRESOLVED,
    "(a: Keys)": UNRESOLVED,
    '(a: Pick<Secret, "gone">)': /has no such property/,
    "(a: typeof missing)": UNRESOLVED,
    "(a)": /implicitly `any`/,
    "({ a })": /implicitly `any`/,
    "(a: { b })": /implicitly `any`/,
    "(a = null)": /no type but that of its default/,
    "(a = undefined)": /no type but that of its default/,
    "({ a = null } = {})": /no type but that of its default/,
    "(a = [])": /no type for its elements/,
    "(a: Nest<string>)": /expands without end/,
    "(a: Date | string)": AMBIGUOUS,
    '(a: Date | "2026-01-01")': AMBIGUOUS,
    "(a: URL | string)": AMBIGUOUS,
    "(a: bigint | number)": AMBIGUOUS,
    "(a: Uint8Array | bigint)": AMBIGUOUS,
    "(a: Set<string> | string[])": AMBIGUOUS,
    "(a: Map<string, 1> | { b: 1 })": AMBIGUOUS,
    "(a: { b: [Date] } | { b: string[] })": /`b\[\]` in parameter `a` .* told apart/,
    "(a: { b?: Date } | Record<string, unknown>)": AMBIGUOUS,
  });
});

test("overloads are refused", async () => {
  const main = `${IMPORTS}\n@toolbox export class Box {
    find(id: number): void;
    find(name: string): void;
    /** Finds. */ @tool find(key: number | string) {}
  }`;
  expect(await projectOf({ "main.ts": main }).errors()).toEqual([
    expect.stringMatching(/`find` has overloads/),
  ]);
});
