import { describe, expect, test } from "@jest/globals";
import { type } from "arktype";
import { defineTool, ToolBoxSet } from "toolcrib";
import { z } from "zod";
import { attempt, object, recorder } from "./attempt.js";

const DRAFT7 = "http://json-schema.org/draft-07/schema#";
const DRAFT2019 = "https://json-schema.org/draft/2019-09/schema";
const DRAFT2020 = "https://json-schema.org/draft/2020-12/schema";
const integer = { type: "integer" };
const it = (schema, more = {}) => ({ ...object({ it: schema }), ...more });
const wide = Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`p${n}`, integer]));

test.each([
  ["draft-07 tuples", it({ items: [integer], additionalItems: false }, { $schema: DRAFT7 }), [1], [1, 2]],
  ["draft-07 tuples without $schema", it({ items: [integer] }), [1, "x"], ["x"]],
  [
    "draft-07 dependencies",
    it({ dependencies: { a: ["b"], c: { required: ["d"] } } }),
    { a: 1, b: 1 },
    { c: 1 },
  ],
  ["draft-07 anchors", it({ $ref: "#n" }, { definitions: { x: { $id: "#n", ...integer } } }), 1, []],
  [
    "draft-04 bounds",
    it(
      { minimum: 0, exclusiveMinimum: true },
      { $schema: "http://json-schema.org/draft-04/schema#", id: "x" },
    ),
    1,
    0,
  ],
  [
    "2019-09 recursion",
    { $schema: DRAFT2019, $recursiveAnchor: true, ...object({ it: { $recursiveRef: "#" } }, []) },
    { it: {} },
    { it: { x: 1 } },
  ],
  ["2020-12 tuples", it({ prefixItems: [integer], items: false }, { $schema: DRAFT2020 }), [1], [1, 2]],
  [
    "unevaluated properties",
    it({ allOf: [{ properties: { a: integer } }], unevaluatedProperties: false }),
    { a: 1 },
    { b: 1 },
  ],
  [
    "dynamic references",
    it(
      { $ref: "list" },
      {
        $id: "https://example.com/root",
        $defs: {
          mine: { $dynamicAnchor: "item", ...integer },
          list: { $id: "list", items: { $dynamicRef: "#item" }, $defs: { any: { $dynamicAnchor: "item" } } },
        },
      },
    ),
    [1],
    [[]],
  ],
  [
    "a reference to a sibling",
    object({ "a/b c": integer, it: { $ref: "#/properties/a~1b%20c" } }, []),
    1,
    [],
  ],
  ...[DRAFT7, DRAFT2019, DRAFT2020].map(($ref) => [
    `a reference to ${$ref}`,
    it({ $ref }),
    { not: { type: "string" } },
    { not: { type: 5 } },
  ]),
  [
    "unevaluated properties beside patterns and a union",
    it({
      anyOf: [{ properties: { a: integer }, required: ["a"] }, true],
      patternProperties: { "^u": true },
      unevaluatedProperties: false,
    }),
    { user: 1 },
    { other: 1 },
  ],
  [
    "unknown keywords and formats",
    it({ ...integer, format: "snowflake", "x-hint": { type: 5 }, quietly: 1 }, { $async: true }),
    1,
    [],
  ],
  ["OpenAPI's nullable", it({ ...integer, nullable: true }), null, []],
  ["a pattern in the older syntax", it({ type: "string", pattern: "^a\\-\\_$" }), "a-_", "a"],
  ["contains, for an empty array after a good one", it({ items: { contains: integer } }), [[1]], [[1], []]],
  ["a decimal multipleOf", it({ multipleOf: 0.01 }), 0.07, 0.075],
  ["lengths in code points", it({ type: "string", maxLength: 1 }), "😀", "ab"],
  ["base64", it({ type: "string", format: "byte" }), "aGk=", "!\naGk="],
  ["3,000 properties", it(object(wide, [])), { p2999: 1 }, { p2999: [] }],
  ["a root without a type", { properties: { it: integer } }, 1, []],
])("takes %s", async (_, schema, good, bad) => {
  const { tool, received } = recorder(schema);
  const refusal = await tool.call({ it: bad });
  expect(refusal.error.kind).toBe("invalid-arguments");
  expect(refusal.text).toMatch(/\n- it/);
  await tool.call({ it: good });
  expect(received).toEqual([{ it: good }]);
});

test("a root without a type still takes only objects", async () => {
  expect((await attempt({}, "5")).result.text).toContain("expected an object");
});

test("two tools may share an $id", async () => {
  expect((await attempt(it(integer, { $id: "same" }), { it: 1 })).result.ok).toBe(true);
  expect((await attempt(it({ type: "boolean" }, { $id: "same" }), { it: 1 })).result.ok).toBe(false);
});

test("a frozen schema is used as it is, and shown as it was written", async () => {
  const schema = Object.freeze({
    $schema: DRAFT7,
    ...it(Object.freeze({ items: Object.freeze([integer]) })),
  });
  const { tool } = recorder(schema);
  expect((await tool.call({ it: [1] })).ok).toBe(true);
  expect(tool.definition.parameters).toEqual(schema);
});

test.each([
  [it({ type: "text" }), "#/properties/it/type must be"],
  [it({ exclusiveMinimum: true }), "exclusiveMinimum must be a number"],
  [it({ required: true }), "required must be an array of strings"],
  [it({ pattern: "(" }), "pattern must be a regular expression"],
  [it("string"), "#/properties/it must be a schema"],
  [it({ $ref: "#/$defs/Gone" }), "$ref must be a reference into this schema"],
  [it({ $ref: "https://schemas.invalid/a.json" }), "none is ever fetched"],
  [it({ $ref: "#/$defs/A" }, { $defs: { A: { anyOf: [{ $ref: "#/$defs/A" }] } } }), "leads back to itself"],
])("the broken schema %j is the developer's error, and spares the other tools", async (parameters, words) => {
  const errors = [];
  const tools = [recorder(parameters, { name: "broken" }).tool, recorder({ type: "object" }).tool];
  const set = new ToolBoxSet(tools, { onError: (error) => errors.push(error.message) });
  const result = await set.call("broken", { it: 1 });
  expect([result.error.kind, result.text]).toEqual(["invalid-definition", "Tool 'broken' is unavailable."]);
  expect(errors).toEqual([expect.stringMatching(/tool `broken`/)]);
  expect(errors[0]).toContain(words);
  expect((await set.call("probe")).ok).toBe(true);
});

describe("defaults", () => {
  const optional = (properties, more = {}) => ({ ...object(properties, []), ...more });
  const one = { ...integer, default: 1 };
  const tagged = (tag, n) => object({ kind: { const: tag }, n: { default: n } }, ["kind"]);

  test.each([
    [
      "in array items",
      it({ items: optional({ n: one }) }),
      { it: [{}, { n: 2 }] },
      { it: [{ n: 1 }, { n: 2 }] },
    ],
    [
      "in the union member that fits",
      it({ anyOf: [tagged("a", 1), tagged("b", 2)] }),
      { it: { kind: "b" } },
      { it: { kind: "b", n: 2 } },
    ],
    [
      "nowhere if two members fit",
      it({ anyOf: [optional({ a: one }), optional({ b: one })] }),
      { it: {} },
      { it: {} },
    ],
    ["behind a reference", optional({ n: { $ref: "#/$defs/N" } }, { $defs: { N: one } }), {}, { n: 1 }],
    ["inside a default", optional({ o: optional({ n: one }, { default: {} }) }), {}, { o: { n: 1 } }],
    ["once in a recursive schema", optional({ next: { $ref: "#", default: {} } }), {}, { next: {} }],
    [
      "only if they are valid",
      optional({ a: { ...integer, default: "5" }, b: { type: "string", default: null }, n: one }),
      {},
      { n: 1 },
    ],
    [
      "only if the whole stays valid",
      optional({ a: one, b: one, c: {} }, { dependentRequired: { a: ["c"] } }),
      {},
      { b: 1 },
    ],
  ])("are filled %s", async (_, schema, sent, got) => {
    expect((await attempt(schema, sent)).received).toEqual([got]);
  });

  test("are fresh for each call", async () => {
    const { tool, received } = recorder(optional({ tags: { default: [] } }));
    await tool.call({});
    received[0].tags.push("x");
    await tool.call({});
    expect(received[1]).toEqual({ tags: [] });
  });
});

describe("Standard Schemas", () => {
  test("zod's defaults, transforms and checks run after repair", async () => {
    let count = 0;
    const { tool, received } = recorder(
      z.object({
        n: z.number().refine(async (n) => n % 2 === 0, "must be even"),
        word: z.string().transform((word) => word.length),
        id: z.number().default(() => ++count),
      }),
    );
    await tool.call('{"n": "2", "word": "abc"}');
    await tool.call('{"n": 2, "word": "abc"}');
    expect(received[0]).toMatchObject({ n: 2, word: 3 });
    expect(received[0].id).not.toBe(received[1].id);
    expect((await tool.call({ n: 1, word: "" })).error.issues).toEqual([
      { path: ["n"], message: "must be even" },
    ]);
  });

  test("ArkType's checks run", async () => {
    const { tool, received } = recorder(type({ n: "number.integer > 0", "tags?": "string[]" }));
    await tool.call({ n: "3", tags: "a" });
    expect(received).toEqual([{ n: 3, tags: ["a"] }]);
    expect((await tool.call({ n: 0 })).text).toContain("n: expected");
  });

  test("a key that the library would drop is refused", async () => {
    const schema = z.object({ filter: z.object({ limit: z.number().optional() }), extra: z.looseObject({}) });
    expect((await attempt(schema, { filter: { limt: 5 }, extra: { a: 1 } })).result.error.issues).toEqual([
      { path: ["filter", "limt"], message: 'unknown property; did you mean "limit"?' },
    ]);
  });

  test("an intersection, a root union and the library's own idea of a format work", async () => {
    const both = z.intersection(z.object({ a: z.url() }), z.object({ b: z.number() }));
    const args = { a: "https://example.com/å", b: 1 };
    expect((await attempt(z.union([both, z.object({ c: z.string() })]), args)).received).toEqual([args]);
  });

  test("a key that the library drops on its way through a union is refused", async () => {
    const schema = z.object({
      job: z.union([
        z.object({ path: z.string().default("") }),
        z.object({ path: z.string(), dryRun: z.boolean() }),
      ]),
    });
    const { result, received } = await attempt(schema, { job: { path: "x", dryRun: true } });
    expect([received, result.error.issues.map(({ path }) => path)]).toEqual([[], [["job", "dryRun"]]]);
  });

  test("a transform may drop a key", async () => {
    const schema = z.object({ a: z.number(), b: z.number() }).transform(({ a }) => ({ a }));
    expect((await attempt(schema, { a: 1, b: 2 })).received).toEqual([{ a: 1 }]);
  });

  test("a pattern keeps its flags", async () => {
    const schema = z.object({ hex: z.string().regex(/^[a-f]+$/i) });
    expect((await attempt(schema, { hex: "ABC" })).result.ok).toBe(true);
    expect((await attempt(schema, { hex: "xyz" })).result.text).toContain("hex:");
  });

  test("a check that throws is masked", async () => {
    const schema = z.object({}).refine(() => {
      throw new Error("secret");
    });
    expect((await attempt(schema, {}, { onError() {} })).result.text).toBe("Tool execution failed");
  });

  test.each([
    ["has no JSON form", z.object({ at: z.symbol() })],
    ["is not an object", z.string()],
    [
      "cannot give JSON Schema",
      { "~standard": { version: 1, vendor: "old", validate: (value) => ({ value }) } },
    ],
  ])("one that %s is refused by name", (_, parameters) => {
    expect(() => defineTool({ name: "mine", description: "", parameters, execute() {} })).toThrow(
      /Tool `mine`: `parameters`/,
    );
  });
});

test("a union inside a union still has its own keywords explained", async () => {
  const schema = { anyOf: [{ anyOf: [true], patternProperties: { "^u": integer } }] };
  expect((await attempt(schema, { user: [] })).result.text).toContain("user: expected an integer");
});
