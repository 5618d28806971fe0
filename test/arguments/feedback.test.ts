import { expect, test } from "@jest/globals";
import { attempt, object } from "./attempt.js";

const string = { type: "string" };
const integer = { type: "integer" };
const shape = {
  anyOf: [
    object({ kind: { const: "circle" }, radius: { type: "number", exclusiveMinimum: 0 } }),
    object({ kind: { const: "square" }, side: integer }),
  ],
};

async function lines(schema, args) {
  const { result } = await attempt(schema, args);
  return result.text.split("\n").slice(1);
}

test("names each problem with its path, what was expected and what came", async () => {
  const schema = object({ priority: { enum: ["low", "normal", "high"] }, assignee: string }, []);
  const { result } = await attempt(schema, { priority: "urgent", asignee: "kim" });
  expect(result.text).toBe(
    [
      "Invalid arguments for probe:",
      '- priority: expected one of "low", "normal", "high"; got "urgent"',
      '- asignee: unknown property; did you mean "assignee"?',
    ].join("\n"),
  );
  expect(result.error.issues).toEqual([
    { path: ["priority"], message: 'expected one of "low", "normal", "high"; got "urgent"' },
    { path: ["asignee"], message: 'unknown property; did you mean "assignee"?' },
  ]);
});

test.each([
  [{ type: "integer", minimum: 1, maximum: 14 }, 20, "it: expected an integer (from 1 to 14); got 20"],
  [
    { enum: ["normal", "high"] },
    "hihg",
    'it: expected one of "normal", "high"; got "hihg"; did you mean "high"?',
  ],
  [
    { anyOf: [{ const: "a" }, { const: "b" }, integer] },
    true,
    'it: expected an integer or one of "a", "b"; got true',
  ],
  [
    { type: "string", format: "date" },
    "2030-02-30",
    'it: expected a string (format date such as "2030-01-31"); got "2030-02-30"',
  ],
  [
    { type: "array", uniqueItems: true },
    [1, 1],
    "it: expected an array (unique items, no duplicates); got an array of 2 items",
  ],
  [
    { type: "array", prefixItems: [integer], items: false, maxItems: 1 },
    [1, 2, 3],
    "it: expected an array (at most 1 item); got an array of 3 items",
  ],
  [
    { type: "array", items: object({ "a b": integer }) },
    [{ "a b": [] }],
    'it[0]["a b"]: expected an integer; got an array of 0 items',
  ],
  [object({ destination: string }), {}, "it.destination: required property is missing; expected a string"],
  [
    object({ destination: string }),
    { destinaton: "x" },
    'it.destinaton: unknown property; did you mean "destination"?',
  ],
  [{ allOf: [{ required: ["a"] }, { required: ["a"] }] }, {}, "it.a: required property is missing"],
  [{ type: "array", contains: { const: 1 } }, [2], 'it: expected at least 1 item fitting {"const":1}'],
  [
    { type: "array", items: object({ qty: integer }) },
    { qty: "x" },
    'it[0].qty: expected an integer; got "x"',
  ],
  [
    { type: "array", items: { enum: ["green"] } },
    "gren",
    'it[0]: expected "green"; got "gren"; did you mean "green"?',
  ],
  [
    { propertyNames: { enum: ["green"] } },
    { gren: 1 },
    'it.gren: not an allowed property name; expected "green"; did you mean "green"?',
  ],
  [
    { type: "array", items: { type: "array", items: { ...integer, minimum: 9 } } },
    7,
    "it: expected an array; got 7",
  ],
  [{ not: { const: 1 } }, 1, 'it: must not fit {"const":1}; got 1'],
  [shape, { kind: "circle", radius: 0 }, "it.radius: expected a number (greater than 0); got 0"],
  [shape, { kind: "SQUARE", side: 1.5 }, "it.side: expected an integer; got 1.5"],
  [
    shape,
    { kind: "sqare", side: 1 },
    'it.kind: expected one of "circle", "square"; got "sqare"; did you mean "square"?',
  ],
  [shape, { side: 1 }, 'it.kind: required property is missing; expected one of "circle", "square"'],
  [
    { anyOf: [object({ id: integer }), object({ name: string, age: integer })] },
    { name: "x", age: "old" },
    'it.age: expected an integer; got "old"',
  ],
  [
    { anyOf: [object({ id: integer }), object({ name: string })] },
    {},
    'it: expected an object with one of these sets of required properties: {"id"}, {"name"}; got an object with 0 properties',
  ],
])("explains %j given %j in one line", async (schema, it, line) => {
  expect(await lines(object({ it: schema }), { it })).toEqual([`- ${line}`]);
});

test("leaves out what repair could have mended", async () => {
  expect(await lines(object({ a: integer, b: integer }), { a: "1", b: "x" })).toEqual([
    '- b: expected an integer; got "x"',
  ]);
});

test("many bad items do not hide another problem", async () => {
  const schema = object({ xs: { type: "array", items: integer }, name: string });
  const found = await lines(schema, { xs: Array(10_000).fill("x") });
  expect(found.slice(-2)).toEqual([
    "- xs: 9988 more of its items are invalid",
    "- name: required property is missing; expected a string",
  ]);
});

const long = "secret".repeat(100_000);
test.each([
  ["a long value", object({ a: integer }), { a: long }],
  ["a long key", object({}), { [long]: 1 }],
  ["long prose", object({}), long],
  [
    "many keys",
    object({ a: integer }),
    Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`key${n}`, n])),
  ],
  ["a long enum", object({ a: { enum: Array.from({ length: 5000 }, (_, n) => `value-${n}`) } }), { a: "no" }],
  ["many missing", object(Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`p${n}`, string]))), {}],
  [
    "control characters",
    object({}),
    Object.fromEntries(Array.from({ length: 20 }, (_, n) => ["\0\n".repeat(99) + n, 1])),
  ],
])("stays within 2,000 characters for %s", async (_, schema, args) => {
  const { result } = await attempt(schema, args);
  expect(result.text.length).toBeLessThanOrEqual(2000);
  expect(result.error.issues.length).toBeGreaterThan(0);
  for (const issue of result.error.issues) expect(result.text).toContain(issue.message);
});
