import { describe, expect, test } from "@jest/globals";
import { testRefusals, testTypes, toolboxOf } from "./generated-tools.js";

// typia's tags are recognised by their shape.
const TYPIA = `type Tag<Kind, Value, Schema = {}> = { "typia.tag"?: { kind: Kind; value: Value; validate: "code"; schema: Schema } };
  type Min<N> = Tag<"minimum", N, { minimum: N }>;`;

describe("typia's tag types", () => {
  testTypes(
    TYPIA,
    {
      'number & Tag<"type", "uint32"> & Tag<"maximum", 5>': {
        schema: { type: "integer", minimum: 0, maximum: 5 },
        pass: [0, 5],
        fail: [-1, 1.5, 6],
      },
      '(string & Tag<"format", "email">)[] & Tag<"minItems", 1>': {
        pass: [["a@example.com"]],
        fail: [[], ["a"]],
      },
      'string & (Tag<"format", "ipv4"> | Tag<"pattern", "^a$">)': { pass: ["10.0.0.1", "a"], fail: ["b"] },
      '{ on?: boolean & Tag<"default", true> }': { gets: [[{}, { on: true }]], fail: [{ on: 1 }] },
      'string & import("typia").MinLength': { schema: { type: "string", minLength: 1 }, fail: [""] },
      "(number & Min<1>) | null": { pass: [1, null], fail: [0] },
      'number & Tag<"even", undefined, { multipleOf: 2 }>': { pass: [2], fail: [1] },
    },
    {
      "node_modules/typia/package.json": '{ "name": "typia", "types": "index.d.ts" }',
      "node_modules/typia/index.d.ts": `/** About typia. */
      export type MinLength = { "typia.tag"?: { kind: "minLength"; value: 1 } };`,
    },
  );
});

describe("tsoa's tags", () => {
  testTypes("", {
    "{ /** @isInt must be whole */ n: number }": { pass: [{ n: 1 }], fail: [{ n: 1.5 }] },
    "{ /** @isFloat @minimum 1 must be positive */ n: number }": { pass: [{ n: 1.5 }], fail: [{ n: 0 }] },
    "{ /** @isDate */ day: string }": { pass: [{ day: "2026-01-02" }], fail: [{ day: "soon" }] },
  });
});

describe("another library's constraint", () => {
  const tools = toolboxOf(TYPIA, () => [
    `/**
      * A tool.
      * @param age The age.
      * @param email Where to write.
      * @format email
      * @isInt age
      * @minimum age 18
      * @maxLength email 20 is too long
      */
     @tool named(age: number, email: string) {}`,
  ]);

  test("may name its parameter, as in tsoa", () => {
    expect(tools.definition("named").parameters.properties).toEqual({
      age: { type: "integer", description: "The age.", minimum: 18 },
      email: { type: "string", description: "Where to write.", format: "email", maxLength: 20 },
    });
  });

  describe("that nothing would check stops the build", () => {
    testRefusals(TYPIA, {
      '(a: string & Tag<"postfix", "x">)': /typia's `postfix` tag has no JSON Schema keyword/,
      '(a: string & Tag<"format", "iri">)': /typia's `format` tag names an unknown format/,
      "(a: bigint & Min<1n>)": /typia's `minimum` tag has no JSON Schema keyword/,
      "(/** @minDate 2026-01-01 */ a: Date)": /`@minDate` .* cannot compare dates/s,
      "(/** @isInt */ a: string)": /`@isInt` cannot apply/,
    });
  });
});
