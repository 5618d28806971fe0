import { createRequire } from "node:module";
import { describe, expect, test } from "@jest/globals";
import { Ajv } from "ajv";
import { type } from "arktype";
import { defineTool, schemaOf } from "toolcrib";
import { z } from "zod";
import { checkTarget } from "../../src/dialects/check-target.js";
import { attempt, object, recorder } from "./attempt.js";

const integer = { type: "integer" };

async function attemptWithErrors(schema, args) {
  const errors = [];
  const outcome = await attempt(schema, args, { onError: (error) => errors.push(error) });
  return { ...outcome, errors };
}

describe.each([
  [{ ...integer, enum: ["1", "2"] }, 'lists ["1","2"]'],
  [{ type: "string", const: "abc", maxLength: 2 }, 'lists ["abc"]'],
  [{ ...integer, minimum: 5, maximum: 1 }, "no integer lies between"],
  [{ ...integer, exclusiveMinimum: 1, exclusiveMaximum: 2 }, "no integer lies between"],
  [{ type: "string", minLength: 3, maxLength: 2 }, "`minLength` is greater"],
  [{ allOf: [integer, { type: "string" }] }, "no `type` in common"],
  [{ type: "array", minItems: 1, items: { ...integer, enum: ["1"] } }, "`it[0]`"],
  [object({}, ["id"]), "`it.id`: it is required"],
  [
    {
      anyOf: [
        { ...integer, enum: ["1"] },
        { type: "boolean", const: "1" },
      ],
    },
    'lists ["1"]',
  ],
])("the schema %j, which nothing satisfies,", (it, words) => {
  test("makes the tool unavailable if it is required", async () => {
    const { result, errors } = await attemptWithErrors(object({ it }), { it: "1" });
    expect(result.error.kind).toBe("invalid-definition");
    expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining(words)]);
  });

  test("is reported when it is used, if it is optional", async () => {
    const schema = object({ it }, []);
    expect(await attemptWithErrors(schema, {})).toMatchObject({ received: [{}], errors: [] });
    const { result, errors } = await attemptWithErrors(schema, { it: "1" });
    expect(result.text).toContain("it: not allowed here; leave it out");
    expect(errors).toMatchObject([{ kind: "invalid-definition", message: expect.stringContaining(words) }]);
  });
});

test("feedback offers no listed value that the schema refuses", async () => {
  const it = { anyOf: [{ ...integer, enum: ["1", "2"] }, { type: "null" }] };
  const { result, errors } = await attemptWithErrors(object({ it }), { it: "1" });
  expect([result.error.issues[0].message, errors.length]).toEqual(['expected null; got "1"', 1]);
});

test.each([false, { not: {} }, { enum: [] }])("%j forbids a property on purpose", async (it) => {
  const { result, errors } = await attemptWithErrors(object({ it }, []), { it: 1 });
  expect([result.error.kind, errors]).toEqual(["invalid-arguments", []]);
});

test.each([{ required: [""] }, { dependentRequired: { a: [""] } }])(
  "%j demands the empty key",
  async (schema) => {
    expect((await attempt(schema, { a: 1 })).result.text).toContain('[""]: required property is missing');
    expect((await attempt(schema, { a: 1, "": "" })).result.ok).toBe(true);
  },
);

test("the empty key is demanded even if a generated validator overlooks it", async () => {
  const parameters = object({ "": integer });
  const schema = schemaOf({ format: 1, parameters, validate: new Ajv().compile(parameters) });
  expect((await attempt(schema, {})).result.text).toContain("required property is missing");
});

describe("patterns of other languages", () => {
  test.each([
    ["^(?P<year>\\d{4})-(?P=year)$", "2030-2030", "2030-2031"],
    ["\\Aab\\Z", "ab", "AabZ"],
    ["(?i)^ab$", "AB", "ac"],
    ["(?s)^a.b$", "a\nb", "ab"],
    ["^a{,2}(?#few)$", "aa", "aaa"],
    ["^(?P<c>[(?P<])\\\\A$", "P\\A", "P"],
  ])("%s is translated", async (pattern, good, bad) => {
    const schema = object({ it: { type: "string", pattern } });
    expect((await attempt(schema, { it: good })).result.ok).toBe(true);
    expect((await attempt(schema, { it: bad })).result.error.kind).toBe("invalid-arguments");
  });

  test("one without an equivalent is the developer's error", async () => {
    const { errors } = await attemptWithErrors(object({ it: { pattern: "(?>a+)b" } }), { it: "ab" });
    expect(errors[0].message).toContain("it/pattern must be a regular expression that JavaScript can run");
  });

  test.each(["(?P<a>x)", "(?>a+)b"])("%s reaches a provider in the description", (pattern) => {
    const { tool } = recorder(object({ it: { type: "string", pattern } }));
    expect(checkTarget("openai-strict", [tool.definition])).toMatchObject([
      { severity: "warning", message: expect.stringContaining(`pattern: ${pattern}`) },
    ]);
  });
});

describe.each([
  ["a spread", (schema) => ({ ...schema })],
  ["structuredClone", structuredClone],
  ["JSON", (schema) => JSON.parse(JSON.stringify(schema))],
])("a schema copied by %s", (_, copy) => {
  let count = 0;
  const next = () => ++count;

  test.each([
    [
      "zod",
      z.object({
        id: z.number().default(next),
        at: z.number().default(Date.now),
        day: z.string().default(() => new Date().toISOString().slice(0, 10)),
        local: z.string().default(() => new Date().toLocaleDateString("de-DE")),
        limit: z.number().default(10),
      }),
    ],
    ["ArkType", type({ id: ["number", "=", next], limit: "number = 10" })],
  ])("fills %s's constant defaults, and leaves the computed ones to it", async (_name, parameters) => {
    const inner = recorder(parameters);
    const forwarded = [];
    const outer = defineTool({
      name: "outer",
      description: "",
      parameters: copy(inner.tool.definition.parameters),
      execute: (args) => (forwarded.push(args), inner.tool.call(args)),
    });
    await outer.call({});
    await outer.call({});
    expect(forwarded).toEqual([{ limit: 10 }, { limit: 10 }]);
    expect(inner.received[1].id).toBeGreaterThan(inner.received[0].id);
  });
});

// The tests of validation and of generated files exercise these modules; they hold only for the version they ran on.
test.each(["ajv", "ajv-formats"])(
  "%s, whose private modules are used, is pinned to the tested version",
  (name) => {
    const require = createRequire(import.meta.url);
    expect(require("../../package.json").dependencies[name]).toBe(require(`${name}/package.json`).version);
  },
);
