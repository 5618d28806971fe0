// What the value of each validating keyword must look like.
import { isObject } from "../json/json.js";
import { shorten } from "../json/shorten.js";
import { regExpOf } from "./patterns.js";

/** What is expected, in words that follow "must be", and the test for it. */
export type Expectation = readonly [expected: string, test: (value: unknown) => boolean];

const TYPES: readonly unknown[] = ["null", "boolean", "integer", "number", "string", "array", "object"];
const isNames = (value: unknown): boolean =>
  Array.isArray(value) && value.every((name) => typeof name === "string");

const NUMBER: Expectation = ["a number", Number.isFinite];
const COUNT: Expectation = [
  "a whole number, 0 or more",
  (value: unknown): boolean => Number.isInteger(value) && Number(value) >= 0,
];
const ANYTHING: Expectation = ["a JSON value", (): boolean => true];

/** For `pattern`, and the keys of `patternProperties`. */
export const PATTERN: Expectation = [
  "a regular expression that JavaScript can run",
  (value: unknown): boolean => typeof value === "string" && regExpOf(value) !== undefined,
];

/** The keywords that bear on validation and hold no subschema. */
export const VALUE_KEYWORDS: Readonly<Record<string, Expectation>> = {
  type: [
    "one or more of null, boolean, integer, number, string, array, object",
    (value: unknown): boolean => [value].flat().every((type) => TYPES.includes(type)),
  ],
  enum: ["an array", Array.isArray],
  const: ANYTHING,
  default: ANYTHING,
  minimum: NUMBER,
  maximum: NUMBER,
  exclusiveMinimum: NUMBER,
  exclusiveMaximum: NUMBER,
  multipleOf: ["a number above 0", (value: unknown): boolean => Number.isFinite(value) && Number(value) > 0],
  minLength: COUNT,
  maxLength: COUNT,
  pattern: PATTERN,
  format: ["a string", (value: unknown): boolean => typeof value === "string"],
  minItems: COUNT,
  maxItems: COUNT,
  minContains: COUNT,
  maxContains: COUNT,
  uniqueItems: ["true or false", (value: unknown): boolean => typeof value === "boolean"],
  required: ["an array of strings", isNames],
  dependentRequired: [
    "an object whose values are arrays of strings",
    (value: unknown): boolean => isObject(value) && Object.values(value).every((names) => isNames(names)),
  ],
  minProperties: COUNT,
  maxProperties: COUNT,
};

/** Returns `value`, or throws if it is not as expected. `at` is its place in the schema. */
export function checked([expected, test]: Expectation, value: unknown, at: string): unknown {
  if (!test(value)) throw malformed(at, expected, value);
  return value;
}

/** The error for a part of a schema that is not valid JSON Schema. */
export function malformed(at: string, expected: string, value: unknown): Error {
  return new Error(`${at} must be ${expected}, but is ${shorten(String(JSON.stringify(value)), 100)}`);
}
