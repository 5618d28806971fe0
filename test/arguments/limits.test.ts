// Work that grew faster than its input would not end within the test's time at these sizes.
import { execFileSync } from "node:child_process";
import { describe, expect, test } from "@jest/globals";
import { attempt, object } from "./attempt.js";

const anything = { type: "object" };
const nested = (depth) => `{"a":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`;

describe("size", () => {
  test.each([
    ["text", `{"a":"${"x".repeat(17 * 2 ** 20)}"}`],
    ["text that is only too large as UTF-8", `{"a":"${"€".repeat(6 * 2 ** 20)}"}`],
    ["an object", { a: "x".repeat(17 * 2 ** 20) }],
    [
      "an object that repeats one branch",
      { a: Array.from({ length: 60 }).reduce((inner) => [inner, inner], "x".repeat(9999)) },
    ],
  ])("refuses %s over 16 MB", async (_, args) => {
    expect((await attempt(anything, args)).result.text).toContain("too large: the limit is 16777216 bytes");
  });

  test("is adjustable to the byte", async () => {
    for (const args of ['{"a":"é"}', { a: "é" }]) {
      expect((await attempt(anything, args, { limits: { maxBytes: 10 } })).result.ok).toBe(true);
      expect((await attempt(anything, args, { limits: { maxBytes: 9 } })).result.ok).toBe(false);
    }
  });
});

describe("depth", () => {
  test.each([
    ["text", (text) => text],
    ["loose text", (text) => text.replace('"a"', "a")],
    ["long text", (text) => text + " ".repeat(100_000)],
    ["an object", JSON.parse],
    ["encoded text", JSON.stringify],
  ])("of %s may be 128 and no more", async (_, form) => {
    expect((await attempt(anything, form(nested(128)))).result.ok).toBe(true);
    expect((await attempt(anything, form(nested(129)))).result.text).toContain("nested too deeply");
    expect((await attempt(anything, form(nested(129)), { limits: { maxDepth: 129 } })).result.ok).toBe(true);
  });

  test("counts no bracket inside a string", async () => {
    expect((await attempt(anything, JSON.stringify({ a: `it's \\"${"[".repeat(100_000)}` }))).result.ok).toBe(
      true,
    );
  });

  test("refuses a million levels, a circular object, and what outgrows the stack", async () => {
    const circular = { a: {} };
    circular.a = circular;
    for (const [args, limits] of [[nested(1e6)], [circular], [nested(1e6), { maxDepth: Infinity }]]) {
      expect((await attempt(anything, args, { limits })).result.text).toContain("too deeply");
    }
  });
});

describe("unions nested 100 deep", () => {
  const node = { $ref: "#/$defs/Node" };
  const schema = {
    ...object({ next: node }),
    // The recursive property comes first, so each member has to look at the whole subtree.
    $defs: {
      Node: {
        anyOf: [
          object({ next: node, a: { type: "integer" } }),
          object({ next: node, b: { type: "integer" } }),
          { type: "boolean" },
        ],
      },
    },
  };
  const chain = (leaf, b = 1) => ({
    next: Array.from({ length: 100 }).reduce((next) => ({ next, b }), leaf),
  });

  test("are validated", async () =>
    expect((await attempt(schema, chain(true))).received).toEqual([chain(true)]));
  test("are repaired", async () =>
    expect((await attempt(schema, chain("true", "1"))).received).toEqual([chain(true)]));
  test("are explained", async () => {
    const { result } = await attempt(schema, chain(5));
    expect(result.error.issues).toEqual([
      { path: Array(101).fill("next"), message: "expected an object or a boolean; got 5" },
    ]);
  });

  test("keep no verdict from one call to the next", async () => {
    const args = chain(true);
    expect((await attempt(schema, args)).result.ok).toBe(true);
    args.next.next.b = [];
    expect((await attempt(schema, args)).result.ok).toBe(false);
  });
});

test("defaults are filled 100 deep where two parts describe each child", async () => {
  const child = { $ref: "#" };
  const schema = {
    type: "object",
    allOf: [{ properties: { child, on: { default: true } } }, { properties: { child } }],
  };
  const chain = (more) =>
    Array.from({ length: 100 }).reduce((inner) => ({ child: inner, ...more }), { ...more });
  expect((await attempt(schema, chain({}))).received).toEqual([chain({ on: true })]);
});

test("200,000 objects are checked for duplicates", async () => {
  const schema = object({ xs: { type: "array", uniqueItems: true } });
  const xs = Array.from({ length: 200_000 }, (_, id) => ({ id, a: 1 }));
  expect((await attempt(schema, { xs })).result.ok).toBe(true);
  expect((await attempt(schema, { xs: [...xs, { a: 1, id: 7 }] })).result.ok).toBe(false);
}, 600_000);

test("200,000 items are repaired", async () => {
  const { result, received } = await attempt(object({ xs: { type: "array", items: { type: "integer" } } }), {
    xs: Array.from({ length: 200_000 }, (_, n) => String(n)),
  });
  expect(received[0].xs.at(-1)).toBe(199_999);
  expect(result.repairs).toHaveLength(200_000);
}, 600_000);

test("a nested array is not read again at each level for uniqueItems", async () => {
  const node = { $ref: "#/$defs/N" };
  const schema = {
    ...object({ a: node }),
    $defs: { N: { type: ["array", "integer"], items: node, uniqueItems: true } },
  };
  const wide = Array.from({ length: 30_000 }, (_, n) => n);
  const chain = (leaf) => ({ a: Array.from({ length: 120 }).reduce((inner) => [inner, 1], leaf) });
  expect((await attempt(schema, chain(wide))).result.ok).toBe(true);
  expect((await attempt(schema, chain([wide, [...wide]]))).result.text).toContain("no duplicates");
});

test("long items of one length are checked for duplicates", async () => {
  const schema = object({ xs: { type: "array", uniqueItems: true } });
  const xs = Array.from({ length: 200 }, (_, n) => "x".repeat(20_000) + (1000 + n));
  expect((await attempt(schema, { xs })).result.ok).toBe(true);
  expect((await attempt(schema, { xs: [...xs, xs[7]] })).result.ok).toBe(false);
});

test("too many empty objects, or long property names, are refused", async () => {
  const keys = Array.from({ length: 17 }, (_, n) => `"${"x".repeat(20_000)}${n}": 1`);
  expect((await attempt(anything, `{${keys}}`)).result.text).toContain("property names");
  const { result } = await attempt(anything, `{"a": [${"{},".repeat(2 ** 21)}{}]}`);
  expect(result.text).toContain("2097152 objects and arrays");
});

test("15 MB of strings for numbers are refused within a heap of 512 MB", () => {
  const program = `
    import { defineTool } from "toolcrib";
    const parameters = { type: "object", properties: { a: { type: "array", items: { type: "number" } } } };
    const tool = defineTool({ name: "t", description: "", parameters, execute() {} });
    console.log((await tool.call('{"a":[' + '"1",'.repeat(3_750_000) + '"1"]}')).text);`;
  const flags = ["--max-old-space-size=512", "--input-type=module", "--eval", program];
  expect(String(execFileSync(process.execPath, flags))).toMatch(
    /too many invalid values.*\n- a\[0\]: expected a number/,
  );
});

describe("keys that every object inherits", () => {
  test.each(["__proto__", "constructor", "toString"])("%s is required like any other", async (key) => {
    const schema = JSON.parse(
      `{"type":"object","required":["${key}"],"properties":{"${key}":{"type":"integer"}}}`,
    );
    expect((await attempt(schema, "{}")).result.text).toContain(`${key}: required property is missing`);
    expect((await attempt(schema, `{"${key}": []}`)).result.ok).toBe(false);
    expect(Object.entries((await attempt(schema, `{"${key}": "1"}`)).received[0])).toEqual([[key, 1]]);
  });

  test("an optional one may be absent", async () => {
    expect((await attempt(object({ constructor: { type: "string" } }, []), "{}")).result.ok).toBe(true);
  });

  test.each([
    '{"__proto__": {"admin": true}}',
    "{__proto__: {admin: True}}",
    JSON.parse('{"__proto__": {"admin": true}}'),
  ])("%j satisfies nothing and pollutes nothing", async (args) => {
    expect((await attempt({ type: "object", required: ["admin"] }, args)).result.ok).toBe(false);
    const { received } = await attempt({ type: "object", properties: { n: { default: 1 } } }, args);
    expect(received[0].admin).toBeUndefined();
    expect({}.admin).toBeUndefined();
  });

  test("valueOf in the data does not break a comparison", async () => {
    const schema = object({ it: { enum: [{ valueOf: 1 }] } });
    expect((await attempt(schema, { it: { valueOf: 1 } })).result.ok).toBe(true);
    expect((await attempt(schema, { it: { valueOf: 2 } })).result.error.kind).toBe("invalid-arguments");
  });
});
