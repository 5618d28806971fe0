import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { toAnthropicTools } from "toolcrib/anthropic";
import { checkAnthropicTools } from "../../scripts/provider-rules.js";
import { object, recorder } from "../providers/fakes/apis.js";
import { accepts, callStrictly, sent, TARGET_NAMES } from "./sent-schemas.js";

const string = { type: "string" };
const integer = { type: "integer" };
const nullable = { type: ["string", "null"] };
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const nested = (depth) => (depth === 0 ? string : object({ inner: nested(depth - 1) }));

describe("OpenAI's strict mode", () => {
  test("makes an optional property a required one that takes null", () => {
    const source = object({ days: { ...integer, minimum: 1, default: 3, description: "Days." } }, []);
    expect(sent("openai-strict", source)).toEqual({
      strict: true,
      warnings: [],
      schema: object({
        days: { description: "Days. (default: 3)", anyOf: [{ ...integer, minimum: 1 }, { type: "null" }] },
      }),
    });
  });

  test.each([
    ["a record", { type: "object", additionalProperties: string }, /does not list/],
    [
      "an object that is expressly open",
      { ...object({ a: string }), additionalProperties: true },
      /does not list/,
    ],
    ["an object without properties", { type: "object" }, /does not list/],
    [
      "a required property that is not declared",
      { type: "object", properties: { a: string }, required: ["b"] },
      /does not list/,
    ],
    [
      "a property that only a condition declares",
      {
        type: "object",
        properties: { a: string },
        if: { required: ["a"] },
        then: { properties: { b: string } },
      },
      /does not list/,
    ],
    ["a value of any type", {}, /any type/],
    ["an optional property that takes null", object({ a: nullable }, []), /optional and nullable/],
    [
      "a union in which a filler null is a value",
      { anyOf: [object({ a: string }, []), object({ a: nullable })] },
      /another member/,
    ],
    [
      "a union in which an open member takes a filler null",
      { anyOf: [object({ a: string, n: integer }, ["a"]), { type: "object", properties: { b: string } }] },
      /another member/,
    ],
    ["too many enum values", { enum: many(1001, String) }, /1001 enum values/],
    ["too many levels", nested(10), /11 levels/],
  ])("is not used for %s, with a warning", (_, value, reason) => {
    const source = object({ value });
    const { schema, strict, warnings } = sent("openai-strict", source);
    expect({ schema, strict }).toEqual({ schema: source, strict: false });
    expect(warnings).toMatchObject([{ severity: "warning", message: expect.stringMatching(reason) }]);
  });

  test("is used for a nullable property whose default is null, since absent means the same", async () => {
    const source = object({ a: { ...nullable, default: null } }, []);
    expect(sent("openai-strict", source).strict).toBe(true);
    expect((await callStrictly(source, '{"a":null}')).received).toEqual([{ a: null }]);
  });

  const step = (kind, more) => object({ kind: { const: kind }, ...more }, ["kind"]);
  const plan = object(
    {
      keep: nullable,
      days: { ...integer, default: 3 },
      steps: {
        type: "array",
        items: { anyOf: [step("walk", { km: integer }), step("rest", { at: object({ inn: string }, []) })] },
      },
    },
    ["keep", "steps"],
  );

  test("nulls reach the tool as absent at any depth and in unions, even with repair off", async () => {
    const args = {
      keep: null,
      days: null,
      steps: [
        { kind: "walk", km: null },
        { kind: "rest", at: { inn: null } },
      ],
    };
    expect(accepts(sent("openai-strict", plan).schema, args)).toBe(true);
    expect((await callStrictly(plan, JSON.stringify(args))).received).toEqual([
      { keep: null, days: 3, steps: [{ kind: "walk" }, { kind: "rest", at: {} }] },
    ]);
  });

  test.each([
    ["text that was cut off", '{"keep":null,"days":null,"steps":['],
    ["a repeated key", '{"keep":null,"days":1,"days":null,"steps":[]}'],
    ["an integer that a double cannot hold", '{"keep":null,"days":9007199254740993,"steps":[]}'],
    ["a value that needs another repair", '{"keep":null,"days":"2","steps":[]}'],
    ["null for a required property", '{"keep":null,"days":null,"steps":null}'],
  ])("still refuses %s", async (_, text) => {
    expect((await callStrictly(plan, text)).received).toEqual([]);
  });

  test("a tool that is sent non-strict gets no pardon for nulls", async () => {
    const source = object({ a: string, any: {} }, []);
    expect((await callStrictly(source, '{"a":null}')).received).toEqual([]);
  });

  test("a constraint that moved into the description is still enforced", async () => {
    const source = object({ tags: { type: "array", items: string, uniqueItems: true } });
    expect((await callStrictly(source, '{"tags":["a","a"]}')).received).toEqual([]);
  });
});

describe("Anthropic's strict mode", () => {
  test("keeps optional properties optional, also nullable ones", () => {
    const { schema, strict } = sent("anthropic-strict", object({ a: string, b: nullable }, []));
    expect([strict, schema.required, schema.properties.a]).toEqual([true, [], string]);
  });

  test.each([
    ["strict tools", object({}), 20],
    ["optional parameters", object(Object.fromEntries(many(5, (i) => [`p${i}`, string])), []), 4],
    ["union parameters", object({ a: nullable, b: nullable }), 8],
  ])("is used until the request has as many %s as it may", (what, parameters, fit) => {
    const warnings = [];
    const source = many(22, (i) => recorder(`t${i}`, parameters).tool);
    const tools = toAnthropicTools(source, {
      strict: true,
      onWarning: ({ message }) => warnings.push(message),
    });
    checkAnthropicTools(tools);
    expect(tools.map(({ strict }) => strict === true)).toEqual(many(22, (i) => i < fit));
    expect(warnings).toEqual(many(22 - fit, () => expect.stringContaining(what)));
  });
});

// Each shape is a schema with samples that fit it: a value, and that value as strict mode has a model send it.
// Names repeat, so that union members overlap often.
const leaf = (schema, ...values) => ({
  schema,
  samples: fc.constantFrom(...values.map((value) => ({ value, padded: value }))),
});
const pick = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([name, each]) => [name, change(each)]));

function objectShape(members, closed) {
  const required = Object.keys(members).filter((name) => members[name].isRequired);
  const properties = pick(members, ({ shape }) => shape.schema);
  return {
    schema: { type: "object", properties, required, ...(closed && { additionalProperties: false }) },
    samples: fc
      .record(
        pick(members, ({ shape }) => shape.samples),
        { requiredKeys: required },
      )
      .map((present) => ({
        value: pick(present, ({ value }) => value),
        padded: { ...pick(members, () => null), ...pick(present, ({ padded }) => padded) },
      })),
  };
}

const { record } = fc.letrec((tie) => ({
  shape: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      leaf(string, "s"),
      leaf({ ...integer, minimum: 1 }, 2),
      leaf(nullable, "s", null),
      leaf({ const: "x" }, "x"),
      leaf({ enum: ["y", 1] }, "y", 1),
    ),
    tie("record"),
    tie("shape").map(({ schema, samples }) => ({
      schema: { type: "array", items: schema },
      samples: samples.map(({ value, padded }) => ({ value: [value], padded: [padded] })),
    })),
    fc.array(fc.oneof(tie("record"), tie("shape")), { minLength: 2, maxLength: 3 }).map((members) => ({
      schema: { anyOf: members.map(({ schema }) => schema) },
      samples: fc.oneof(...members.map(({ samples }) => samples)),
    })),
  ),
  record: fc
    .tuple(
      fc.dictionary(
        fc.constantFrom("a", "b", "c"),
        fc.record({ shape: tie("shape"), isRequired: fc.boolean() }),
        { minKeys: 1, maxKeys: 2 },
      ),
      fc.boolean(),
    )
    .map(([members, closed]) => objectShape(members, closed)),
}));

test("whatever fits a random schema can be sent to every provider, and reaches the tool unchanged", async () => {
  let strictCalls = 0;
  const cases = record.chain(({ schema, samples }) => fc.tuple(fc.constant(schema), samples));
  const property = fc.asyncProperty(cases, async ([source, { value, padded }]) => {
    for (const target of TARGET_NAMES) {
      const { schema, strict } = sent(target, source);
      const isPadded = strict && target === "openai-strict";
      expect(accepts(schema, isPadded ? padded : value)).toBe(true);
      if (!isPadded) continue;
      strictCalls++;
      expect((await callStrictly(source, JSON.stringify(padded))).received).toEqual([value]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
  expect(strictCalls).toBeGreaterThan(40);
});
