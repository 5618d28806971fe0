import { describe, expect, test } from "@jest/globals";
import { toOpenAITools } from "toolcrib/openai";
import { inStrictForm } from "../../scripts/provider-rules.js";
import { object, recorder } from "../providers/fakes/apis.js";
import { accepts, sent, TARGET_NAMES } from "./sent-schemas.js";

const string = { type: "string" };
const number = { type: "number" };
const one = (value, more = {}) => ({ ...object({ value }), ...more });
const kind = (name, properties) => object({ kind: { const: name }, ...properties });
const DRAFT_7 = { $schema: "http://json-schema.org/draft-07/schema#" };
const tree = object({ name: string, children: { type: "array", items: { $ref: "#/$defs/Tree" } } });

// A name, a schema, a value that it takes, and a value that every provider's schema must still refuse.
const SHAPES = [
  [
    "a draft-07 tuple",
    one({ type: "array", items: [string, number], additionalItems: false }, DRAFT_7),
    { value: ["a", 1] },
    { value: [true, 1] },
  ],
  [
    "a tuple with a rest",
    one({ type: "array", prefixItems: [string], items: number }),
    { value: ["a", 1, 2] },
    { value: ["a", true] },
  ],
  ["an open tuple", one({ type: "array", prefixItems: [string] }), { value: ["a", {}] }, { value: [1] }],
  ["an array without items", one({ type: "array" }), { value: [1, "a"] }, { value: 1 }],
  [
    "definitions",
    one({ $ref: "#/definitions/a~1b%20c" }, { ...DRAFT_7, definitions: { "a/b c": string } }),
    { value: "a" },
    { value: 1 },
  ],
  [
    "a reference to a property",
    object({ a: string, b: { $ref: "#/properties/a" } }),
    { a: "", b: "" },
    { a: "", b: 1 },
  ],
  [
    "an anchor",
    one({ $ref: "#text" }, { $defs: { a: { $anchor: "text", ...string } } }),
    { value: "a" },
    { value: 1 },
  ],
  [
    "a nested $id",
    one(
      { $ref: "part" },
      {
        $id: "https://example.com/all",
        $defs: {
          a: { $id: "part", ...object({ x: { $ref: "#/$defs/b" } }), $defs: { b: number } },
          b: string,
        },
      },
    ),
    { value: { x: 1 } },
    { value: { x: "a" } },
  ],
  [
    "a root reference",
    { type: "object", $ref: "#/$defs/Args", $defs: { Args: one(string) } },
    { value: "a" },
    { value: 1 },
  ],
  [
    "recursion",
    one({ $ref: "#/$defs/Tree", description: "Top." }, { $defs: { Tree: tree } }),
    { value: { name: "a", children: [{ name: "b", children: [] }] } },
    { value: { name: "a", children: [{ name: 1, children: [] }] } },
  ],
  [
    "recursion through the root",
    object({ name: string, next: { $ref: "#" } }, ["name"]),
    { name: "a", next: { name: "b" } },
    { name: "a", next: { name: 1 } },
  ],
  [
    "recursion through no property",
    one(
      { $ref: "#/$defs/L" },
      { $defs: { L: { anyOf: [number, { type: "array", items: { $ref: "#/$defs/L" } }] } } },
    ),
    { value: [1, [2]] },
    { value: "a" },
  ],
  [
    "a root union",
    { type: "object", oneOf: [kind("a", { x: string }), kind("b", { y: number })] },
    { kind: "b", y: 1 },
    { kind: "c", y: 1 },
  ],
  [
    "a root intersection",
    {
      type: "object",
      allOf: [{ properties: { a: string }, required: ["a"] }, { properties: { b: number } }],
    },
    { a: "", b: 1 },
    { b: 1 },
  ],
  [
    "one of two properties",
    { ...object({ a: string, b: string }, []), oneOf: [{ required: ["a"] }, { required: ["b"] }] },
    { a: "" },
    { a: 1 },
  ],
  [
    "a union beside properties",
    one({
      type: "object",
      properties: { id: string },
      required: ["id"],
      anyOf: [
        { properties: { x: number }, required: ["x"] },
        { properties: { y: number }, required: ["y"] },
      ],
    }),
    { value: { id: "", y: 1 } },
    { value: { y: 1 } },
  ],
  ["boolean schemas", object({ any: true, none: false }, ["any"]), { any: [] }, {}],
  [
    "a list of types",
    one({ type: ["string", "integer", "null"], minLength: 1 }),
    { value: null },
    { value: 1.5 },
  ],
  ["an enum of mixed values", one({ enum: ["a", 1, true, null] }), { value: true }, { value: "b" }],
  [
    "a record",
    one({ type: "object", additionalProperties: number }),
    { value: { a: 1 } },
    { value: { a: "" } },
  ],
  [
    "pattern properties",
    one({ type: "object", patternProperties: { "^x": number }, additionalProperties: false }),
    { value: { x1: 1 } },
    { value: { x1: "" } },
  ],
  [
    "properties named as keywords",
    object({ type: string, properties: number, constructor: string }, ["type", "properties", "constructor"]),
    { type: "", properties: 1, constructor: "" },
    { type: 1, properties: 1, constructor: "" },
  ],
  [
    "a required key of a record",
    one({ type: "object", additionalProperties: number, required: ["a"] }),
    { value: { a: 1 } },
    { value: { a: "" } },
  ],
  [
    "a draft-04 bound",
    one(
      { ...number, minimum: 0, exclusiveMinimum: true },
      { $schema: "http://json-schema.org/draft-04/schema#" },
    ),
    { value: 1 },
    { value: "1" },
  ],
  [
    "a listed object",
    one({ ...object({ a: number, b: number }, ["a"]), enum: [{ a: 1 }] }),
    { value: { a: 1 } },
    { value: { a: "" } },
  ],
  ["no parameters", { type: "object", properties: {} }, {}, []],
];

describe.each(TARGET_NAMES)("for %s", (target) => {
  test.each(SHAPES)(
    "%s converts to a schema that the provider takes, and keeps its meaning",
    (_, source, good, bad) => {
      const before = JSON.stringify(source);
      const { schema, strict } = sent(target, source);
      const form = (value) => (strict && target === "openai-strict" ? inStrictForm(value, schema) : value);
      expect([accepts(schema, form(good)), accepts(schema, form(bad))]).toEqual([true, false]);
      expect(JSON.stringify(source)).toBe(before);
    },
  );

  test("references that double at each level stay small", () => {
    const $defs = { L0: string };
    for (let i = 1; i <= 40; i++)
      $defs[`L${i}`] = object({ a: { $ref: `#/$defs/L${i - 1}` }, b: { $ref: `#/$defs/L${i - 1}` } }, []);
    const { schema } = sent(target, one({ $ref: "#/$defs/L40" }, { $defs }));
    expect(JSON.stringify(schema).length).toBeLessThan(300_000);
  });

  test.each([
    ["a reference to nothing", { $ref: "#/$defs/Gone" }],
    ["a reference to another document", { $ref: "https://example.com/schema" }],
    ["an unknown type", { type: "dict" }],
    ["a bound that is no number", { type: "integer", exclusiveMinimum: true }],
  ])("a tool with %s is left out with an error", (_, value) => {
    const { schema, warnings } = sent(target, one(value));
    expect(schema).toBeUndefined();
    expect(warnings).toMatchObject([{ tool: "t", severity: "error", pointer: "/properties/value" }]);
  });
});

test("a plain schema goes to OpenAI and Anthropic as it is", () => {
  const source = object({ n: { type: ["integer", "null"], minimum: 1, default: 3, description: "N." } }, []);
  expect(sent("openai", source).schema).toEqual(source);
  expect(sent("anthropic", source).schema).toEqual(source);
});

test.each([
  [
    "openai-strict",
    { type: "string", format: "uri", pattern: "^(?!x)\\w", minLength: 2 },
    "Hi. (format: uri; pattern: ^(?!x)\\w)",
  ],
  [
    "openai-strict",
    { type: "array", items: string, uniqueItems: true, default: [] },
    "Hi. (uniqueItems: true; default: [])",
  ],
  [
    "openai-strict",
    { oneOf: [{ type: "integer" }, number] },
    "Hi. (oneOf: exactly one alternative must match)",
  ],
  ["anthropic-strict", { type: "integer", minimum: 1, maximum: 14 }, "Hi. (minimum: 1; maximum: 14)"],
  [
    "gemini",
    { type: "number", exclusiveMinimum: 0, maximum: 9, multipleOf: 3 },
    "Hi. (exclusiveMinimum: 0; multipleOf: 3)",
  ],
  ["gemini", { const: true }, "Hi. (enum: [true])"],
])("%s gets what it cannot take of %j in the description", (target, value, description) => {
  const { schema } = sent(target, one({ ...value, description: "Hi." }));
  expect(schema.properties.value.description).toBe(description);
});

test("a root union's description says which properties go together", () => {
  const { schema } = sent("anthropic", {
    type: "object",
    anyOf: [kind("a", { x: string }), kind("b", { y: number })],
  });
  expect(schema.required).toEqual(["kind"]);
  expect(schema.description).toMatch(
    /"const":"a".*"required":\["kind","x"\].*"const":"b".*"required":\["kind","y"\]/,
  );
});

test("Gemini hears that a recursive property is required, though its schema may not say so", () => {
  const { Tree } = sent("gemini", one({ $ref: "#/$defs/Tree" }, { $defs: { Tree: tree } })).schema.$defs;
  expect(Tree).toMatchObject({ required: ["name"], description: '(required: ["children"])' });
});

test("changing the tools that were returned does not change the next ones", () => {
  const { tool } = recorder("t", one({ enum: ["a"] }));
  toOpenAITools(tool)[0].function.parameters.properties.value.enum.push("b");
  expect(toOpenAITools(tool)[0].function.parameters).toEqual(one({ enum: ["a"] }));
});
