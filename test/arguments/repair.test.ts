import { describe, expect, test } from "@jest/globals";
import { attempt, object } from "./attempt.js";

const string = { type: "string" };
const integer = { type: "integer" };
const number = { type: "number" };
const boolean = { type: "boolean" };
const list = (items, more = {}) => ({ type: "array", items, ...more });
const anyOf = (...members) => ({ anyOf: members });
const circle = object({ kind: { const: "circle" }, radius: number, label: string }, ["kind", "radius"]);
const square = object({ kind: { const: "square" }, sideLength: number });
const size = object({ width: number, height: number });

/** Puts a case at the top, deep down, inside a union and behind a reference. */
const PLACES = {
  "at the top": (schema) => [object({ it: schema }), (it) => ({ it })],
  "deep down": (schema) => [object({ a: list(object({ it: schema })) }), (it) => ({ a: [{ it }] })],
  "in a union": (schema) => [
    object({ u: { oneOf: [square, object({ kind: { const: "x" }, it: schema }), { type: "null" }] } }),
    (it) => ({ u: { kind: "x", it } }),
  ],
  "behind $ref and allOf": (schema) => [
    { ...object({ it: { allOf: [{ $ref: "#/definitions/It" }] } }), definitions: { It: schema } },
    (it) => ({ it }),
  ],
};

const days = list({ enum: ["mon", "tue", "fri"] });
const uri = { ...string, format: "uri" };
const dateTime = { ...string, format: "date-time" };
const open = (properties) => ({ type: "object", properties });
const nullable = (type) => ({ type: [type, "null"] });

const REPAIRED = [
  ["one item in a wrapper", list(string), { item: "sage" }, ["sage"]],
  ["a wrapper named items", anyOf(list(integer), { type: "null" }), { items: ["1", 2] }, [1, 2]],
  ["a wrapper around one open object", list(open({ a: integer })), { item: { a: 1 } }, [{ a: 1 }]],
  ["a wrapper around open objects", list(open({ a: integer })), { item: [{ a: 1 }] }, [{ a: 1 }]],
  ["a wrapper around one wrapped row", list(list(integer)), { item: { item: [1, 2] } }, [[1, 2]]],
  ["a lone item with a property named item", list(object({ item: string })), { item: "a" }, [{ item: "a" }]],
  ["a wrapper in a string", list(string), '{"item": ["a"]}', ["a"]],
  [
    "index keys for objects",
    list(open({ a: integer })),
    { 0: { a: 1 }, 1: { a: "2" } },
    [{ a: 1 }, { a: 2 }],
  ],
  ["index keys for a tuple", { type: "array", prefixItems: [string, integer] }, { 0: "a", 1: 2 }, ["a", 2]],
  ["item markup with line breaks", days, "\n<item>mon</item>\n<item> FRI </item>\n", ["mon", "fri"]],
  ["item markup for one boolean", list(boolean), "<item>true</item>", [true]],
  ["a tuple in a string", list(number), "(1.5, 2)", [1.5, 2]],
  ["a lone value in parentheses", list(string), "(none)", ["(none)"]],
  ["a padded boolean", boolean, "\ntrue\n", true],
  ["a padded value that differs from another in case only", { enum: ["MB", "Mb"] }, "Mb ", "Mb"],
  ["a padded tag", anyOf(circle, square), { kind: "circle\n", radius: 1 }, { kind: "circle", radius: 1 }],
  ["a list of listed values in another case", days, "Mon, FRI", ["mon", "fri"]],
  ["an empty key beside others", size, { "": {}, width: 1, height: 2 }, { width: 1, height: 2 }],
  [
    "null for another member's property",
    anyOf(circle, square),
    { kind: "circle", radius: 1, sideLength: null },
    { kind: "circle", radius: 1 },
  ],
  [
    "a member that has a use for a null",
    anyOf(object({ a: integer }), object({ a: integer, b: nullable("string") })),
    { a: "1", b: null },
    { a: 1, b: null },
  ],
  ['"" for an optional listed value', object({ a: { enum: ["x"] }, b: boolean }, []), { a: "", b: "" }, {}],
  [
    "flattened keys beside the object",
    object({ size }),
    { size: { width: 1 }, "size.height": "2" },
    { size: { width: 1, height: 2 } },
  ],
  [
    "flattened keys in other forms",
    object({ xs: list(size) }),
    { "xs.0.width": 1, "xs[0][height]": 2 },
    { xs: [{ width: 1, height: 2 }] },
  ],
  [
    "flattened rows, out of order",
    object({ m: list(list(integer)) }),
    { "m[1][0]": 3, "m[0][1]": 2, "m[0][0]": 1 },
    { m: [[1, 2], [3]] },
  ],
  [
    "flattened keys in a member",
    anyOf(object({ size }), circle),
    { "size.width": 1, "size.height": 2 },
    { size: { width: 1, height: 2 } },
  ],
  [
    "a query and an emoji in a URI",
    uri,
    "https://example.org/?q=東京😀",
    "https://example.org/?q=%E6%9D%B1%E4%BA%AC%F0%9F%98%80",
  ],
  [
    "a UTC time without seconds",
    anyOf(dateTime, { type: "null" }),
    "2031-04-09T14:30Z",
    "2031-04-09T14:30:00Z",
  ],
  [
    "a listed key's case",
    { type: "object", propertyNames: { enum: ["red", "green"] }, additionalProperties: integer },
    { Red: 1, green: 2 },
    { red: 1, green: 2 },
  ],
  [
    "a wrapper in an expressly open object",
    { ...size, additionalProperties: {} },
    { input: { width: 1, height: 2 } },
    { width: 1, height: 2 },
  ],
  ["digits", integer, "6", 6],
  ["an exponent", number, "1e3", 1000],
  ["a boolean in words", boolean, "False", false],
  ["null in words", anyOf(integer, { type: "null" }), "null", null],
  ["digits beside a listed word", anyOf(integer, { const: "auto" }), "6", 6],
  ["digits for a listed number", { enum: [1, 2] }, "2", 2],
  ["a whole number for a string", string, -214, "-214"],
  ["a whole number for a listed string", { enum: ["1", "2"] }, 2, "2"],
  ["an array in a string", list(integer), '[1, "2"]', [1, 2]],
  ["a loose object in a string", size, "{width: 1, 'height': '2',}", { width: 1, height: 2 }],
  ["an object encoded twice", size, JSON.stringify('{"width":1,"height":2}'), { width: 1, height: 2 }],
  ["a lone value", list(string), "New York", ["New York"]],
  ["a lone value that needs repair", list(integer), "7", [7]],
  ["a lone object", list(size), { width: 1, height: 2 }, [{ width: 1, height: 2 }]],
  ["a lone pair", list(list(number, { minItems: 2 })), [1, 2], [[1, 2]]],
  ["a lone listed value with a comma", list({ enum: ["a, b"] }), "a, b", ["a, b"]],
  ["digits for one or many", anyOf(integer, list(integer)), "5", 5],
  ["an enum's case", { enum: ["in_review", "done"] }, "In-Review", "in_review"],
  [
    "a tag's case and a key's",
    anyOf(circle, square),
    { kind: "SQUARE", side_length: "2" },
    { kind: "square", sideLength: 2 },
  ],
  [
    "null for an optional property",
    anyOf(circle, square),
    { kind: "circle", radius: 1, label: null },
    { kind: "circle", radius: 1 },
  ],
  ["a wrapper", size, { properties: { width: 1, height: 2 } }, { width: 1, height: 2 }],
  ["a wrapper around text", size, { arguments: '{"width":1,"height":2}' }, { width: 1, height: 2 }],
  ["a record's values", { type: "object", additionalProperties: integer }, { a: "1" }, { a: 1 }],
  ["a tuple's items", { type: "array", prefixItems: [string, integer], items: false }, [1, "2"], ["1", 2]],
  [
    "every key of an open object that is wrong anyway",
    { type: "object", properties: { shelfCode: string, maxItems: integer }, required: ["shelfCode"] },
    { shelf_code: "B", max_items: 1 },
    { shelfCode: "B", maxItems: 1 },
  ],
  [
    "what a condition demands",
    { type: "object", if: { required: ["a"] }, then: { properties: { b: integer } } },
    { a: 1, b: "2" },
    { a: 1, b: 2 },
  ],
];

const REFUSED = [
  ...[{ type: "array" }, list({}), list({ description: "Any." }), list({ type: "object" })].flatMap(
    (schema) =>
      [{ item: [{}] }, { item: {} }, { 0: {} }].map((sent) => [
        `${JSON.stringify(sent)} for ${JSON.stringify(schema)}`,
        schema,
        sent,
      ]),
  ),
  ["a wrapper around invalid open objects", list(open({ a: integer })), { item: [{ a: "x" }] }],
  ["a wrapper around text that may be a list", list(string), { item: "a, b" }],
  ["a wrapper around nothing", list(nullable("string")), { item: null }],
  ["index keys from 1", list(open({ a: integer })), { 1: { a: 1 }, 2: { a: 2 } }],
  ["index keys with a leading zero", list(string), { 0: "a", "01": "b" }],
  ["index keys beside another", list(string), { 0: "a", length: 1 }],
  ["item markup for one string", list(string), "<item>a</item>"],
  ["item markup that is cut off", list(integer), "<item>1</item><item>2"],
  ["item markup with text between", list(integer), "<item>1</item> or <item>2</item>"],
  ["padding where a listed value has some", { enum: [",", ", "] }, " , "],
  ["a list with an empty place", days, "mon,,fri"],
  ["a list of numbers, or one number", list({ enum: [1, 250, 1250] }), "1,250"],
  ["a list, or one listed value", list({ enum: ["a", "b", "a,b"] }), "a,b"],
  ["a wrapper that has a meaning", size, { exclude: { width: 1, height: 2 } }],
  ["a wrapper in an open object", open({ term: string }), { params: { term: "x" } }],
  [
    "null for another spelling of a nullable key",
    object({ dueDate: nullable("string") }),
    { dueDate: "x", due_date: null },
  ],
  ...[list(integer), dateTime].map((it) => [`"" for an optional ${it.type}`, object({ it }, []), { it: "" }]),
  [
    "a flattened key that is there twice",
    object({ size }),
    { size: { width: 1, height: 2 }, "size.width": 3 },
  ],
  ["flattened indexes with a gap", object({ xs: list(integer) }), { "xs[0]": 1, "xs[2]": 2 }],
  ["a flattened key whose rest may be one key", object({ meta: { type: "object" } }), { "meta.a.b": 1 }],
  ["a flattened key under a scalar", object({ a: {} }), { a: 1, "a.b": 2 }],
  ["a host outside ASCII", uri, "https://münchen.example/a"],
  ["a space in a URI", uri, "https://example.org/ä b"],
  ["an invisible character in a URI", uri, "https://example.org/a\u200b"],
  ["a time with only its hour", dateTime, "2031-04-09T14Z"],
  ["rows in strings, one cut off", list(list(string)), ['["a"]', '["b']],
  ["rows that may be lists", list(list(string)), ["a, b", "c, d"]],
  [
    "a member that dodges a bound",
    anyOf(object({ n: { ...integer, minimum: 10 } }), object({ n: string })),
    { n: 5 },
  ],
  ["a member that dodges a pattern", anyOf(list({ ...string, pattern: "^.{5}$" }), list(number)), ["123"]],
  ["digits wrapped to dodge a bound", anyOf({ ...integer, maximum: 10 }, list(integer)), "50"],
  ["digits that a double only comes near", integer, "1234567890123456800"],
  ["the same in a string of JSON", list(integer), "[1234567890123456800]"],
  ...[
    "12abc",
    "1,250",
    "",
    " ",
    "0x10",
    "007",
    "1_000",
    "Infinity",
    "NaN",
    "1e999",
    "1e-999",
    "9007199254740993",
    "+5",
  ].map((text) => [`${JSON.stringify(text)} for a number`, number, text]),
  ["a fraction for an integer", integer, "1.5"],
  ["a fraction that a double rounds to an integer", integer, "1.00000000000000000001"],
  ["a fraction for a string", string, 1.5],
  ["a boolean for a string", string, true],
  ["a number for a boolean", boolean, 1],
  ["yes for a boolean", boolean, "yes"],
  ["an object for a string", string, { a: 1 }],
  ["an array of one for a scalar", integer, [1]],
  ["null for a required property", number, null],
  ["null in an array", list(integer), [1, null]],
  ["null for an array", list({}), null],
  ["null in a record", { type: "object", additionalProperties: string }, { a: null }],
  ...["a, b", "a;b", "a\nb", "", "[a, b]", '["a", "b', "None"].map((text) => [
    `${JSON.stringify(text)} for an array`,
    list(string),
    text,
  ]),
  ["an empty object for an array", list({ type: "object" }), {}],
  ["a row or a column", list(list(integer)), [1, 2]],
  ["a number or a list of strings", anyOf(integer, list(string)), "5"],
  ["a retyping that dodges a bound", anyOf({ type: "integer", minimum: 10 }, string), 5],
  ["digits where the schema takes strings", anyOf(integer, { type: "string", minLength: 3 }), "6"],
  ["a wrapping that dodges a length", anyOf({ type: "string", maxLength: 2 }, list(string)), "abc"],
  ["a wrapping that dodges maxItems", list({}, { maxItems: 1 }), [1, 2]],
  ["a sign that is not between letters", { enum: ["date", "name"] }, "-date"],
  ["an underscore beside a digit", object({ line1: string }), { line_1: "x" }],
  ["an enum value with two matches", { enum: ["MB", "Mb"] }, "mb"],
  ["a key with two matches", object({ userId: integer, user_id: integer }, []), { USERID: 1 }],
  ["two stray spellings of one key", object({ userId: integer }), { user_id: 1, UserId: 1 }],
  [
    "two members that repair differently",
    anyOf(object({ a: integer, b: integer }), object({ a: string, b: string })),
    { a: 1, b: "2" },
  ],
  [
    "another member than the tag names",
    anyOf(object({ k: { const: "a" }, x: boolean }), object({ k: { const: "A" }, x: integer })),
    { k: "a", x: 1 },
  ],
  ["a wrapper beside another key", size, { input: { width: 1, height: 2 }, note: "x" }],
  [
    "a wrapper that is a property",
    object({ input: object({ text: string }), text: string, n: integer }, []),
    { input: { text: "a", n: 1 } },
  ],
  ["a cut-off object in a string", size, '{"width": 1, "height": 2'],
];

describe.each(Object.entries(PLACES))("%s", (_, place) => {
  test.each(REPAIRED)("repairs %s", async (_name, schema, sent, meant) => {
    const [parameters, wrap] = place(schema);
    const { result, received } = await attempt(parameters, JSON.stringify(wrap(sent)));
    expect(received).toEqual([wrap(meant)]);
    expect(result.repairs.length).toBeGreaterThan(0);
  });

  test.each(REFUSED)("refuses %s", async (_name, schema, sent) => {
    const [parameters, wrap] = place(schema);
    const { result, received } = await attempt(parameters, JSON.stringify(wrap(sent)));
    expect(received).toEqual([]);
    expect(result.error.kind).toBe("invalid-arguments");
    expect(result.text).not.toContain("does not fit the schema");
  });
});

describe("syntax", () => {
  const schema = object({ a: {} });

  test.each([
    ['\ufeff{"a": 1}', 1],
    ['```JSON\r\n{"a": 1}\r\n```<|im_end|>', 1],
    ['```{"a": "```"}```', "```"],
    ['{"a": 1}\n</tool_call>', 1],
    ['{"a": 1}<｜tool▁call▁end｜></s>', 1],
    ['{"a": [1]} {"a":[1]}\n{a: [1,]}', [1]],
    ["{'a': [None, True, 'it\\'s \"so\"']}", [null, true, 'it\'s "so"']],
    ["{a: 'True, None,}'}", "True, None,}"],
    ['{"a": 1, "a": 1}', 1],
    ['{} {}\n{"a": 1}{"a": 1}', 1],
    ["{'a': ((1, 2), ('x',), ())}", [[1, 2], ["x"], []]],
    ['{"a": “it’s "so"\\n”}', 'it’s "so"\n'],
    ["{‘a’: ‘x’}", "x"],
    ['{"a": 9007199254740992}', 2 ** 53],
    ['{"a": 6.02214076e23}', 6.02214076e23],
    ['{"a": "9007199254740993 \\": x"}', '9007199254740993 ": x'],
    [JSON.stringify(JSON.stringify('{"a": 1}')), 1],
  ])("reads %j", async (text, a) => {
    expect((await attempt(schema, text)).received).toEqual([{ a }]);
  });

  test.each([
    ['{"a": 1, "a": 2}', "given twice"],
    ['{"a": {"b\\\\" : 1, "b\\\\"\n: 2}}', "given twice"],
    ['{"a": [9007199254740993]}', "a[0]: the number 9007199254740993 is too large"],
    ['{"a": 9.007199254740993e15}', "too large"],
    ['{"a": 1e999}', "too large"],
    ['{"a": 1}{}', "two different values"],
    ['{}{"a": 1}{"a": 2}', "two different values"],
    ['{"a": (1)}', "not valid JSON"],
    ['{"a": (1 + 2, 3)}', "not valid JSON"],
    ["{“a”: “say “hi””}", "not valid JSON"],
    ['{“a”: “x", "b": "y”}', "not valid JSON"],
    ['Here you go: {"a": 1}', "not valid JSON"],
    ['{"a": 1} Hope this helps', "not valid JSON"],
    ['{"a": 1}}', "not valid JSON"],
    ['{"a": 1 + 2}', "not valid JSON"],
    ['{"a": hello}', "not valid JSON"],
    ['{"a": [1,,2]}', "not valid JSON"],
    ['{"a": [1 2]}', "not valid JSON"],
    ['{"a": "say "hi""}', "not valid JSON"],
    ['{"a": "C:\\dir"}', "write a backslash"],
    ['{"a": NaN}', "not valid JSON"],
    ['[{"a": 1}]', "expected an object"],
    ...[
      '{"a": tr',
      '{"a": 1.',
      '{"a": "\\u00',
      '{"a": 1,',
      '{"a": (1, 2',
      "{“a”: “wre",
      '```json\n{"a": 1}',
      '```json\n{"a": 1\n```',
      '{"a": 1<|call|>',
      '{"a": 1}{"a"',
      '"{\\"a\\": 1"',
      '{"arguments": "{\\"a\\": 1"}',
    ].map((text) => [text, "cut off"]),
  ])("refuses %j", async (text, words) => {
    const { result, received } = await attempt(schema, text);
    expect(received).toEqual([]);
    expect(result.text).toContain(words);
  });
});

test.each(["3.0", "1e3", "-0"])(
  "the number %s is not read as a string that is written otherwise",
  async (literal) => {
    expect((await attempt(object({ v: string }), `{"v": ${literal}}`)).received).toEqual([]);
  },
);

test.each(["1234567890123456800", "100000000000000000000000"])(
  "%s is a number, but not exactly that integer",
  async (literal) => {
    expect((await attempt(object({ v: integer }), `{"v": ${literal}}`)).result.text).toContain("too large");
    expect((await attempt(object({ v: number }), `{"v": ${literal}}`)).received).toEqual([
      { v: Number(literal) },
    ]);
  },
);

describe("an integer that a double cannot hold", () => {
  const ids = ["1357913579135791357", "1357913579135791358", "1234567890123456800", "9007199254740992"];

  test("keeps its digits for a string, beside others that round to the same double", async () => {
    for (const text of [`[${ids}]`, `"[${ids}]"`]) {
      expect((await attempt(object({ ids: list(string) }), `{"ids": ${text}}`)).received).toEqual([{ ids }]);
    }
  });

  test.each([integer, { type: ["string", "integer"] }, {}, list({})])("is refused for %j", async (id) => {
    expect((await attempt(object({ id }), `{"id": ${ids[0]}}`)).result.text).toContain(
      `${ids[0]} is too large`,
    );
  });

  test("is refused without repair, and once its digits are gone", async () => {
    const schema = object({ id: string });
    expect((await attempt(schema, `{"id": ${ids[0]}}`, { repair: false })).received).toEqual([]);
    expect((await attempt(schema, { id: 2 ** 60 })).received).toEqual([]);
  });
});

test("a flattened key pollutes no prototype", async () => {
  const schema = object({ a: { type: "object", additionalProperties: object({ admin: boolean }) } });
  const { received } = await attempt(schema, { "a.__proto__.admin": true });
  expect([Object.keys(received[0].a), {}.admin]).toEqual([["__proto__"], undefined]);
});

test("records each repair with its kind and path", async () => {
  const schema = object({ rows: list(object({ maxItems: integer, note: string }, [])) });
  const { result } = await attempt(schema, "{input: {rows: {max_items: '2', note: null}}}");
  expect(result.repairs.map(({ kind, path }) => [kind, path])).toEqual([
    ["syntax", []],
    ["syntax", []],
    ["wrapper-key", []],
    ["lone-value", ["rows"]],
    ["key-spelling", ["rows", 0, "maxItems"]],
    ["scalar-type", ["rows", 0, "maxItems"]],
    ["null-as-absent", ["rows", 0, "note"]],
  ]);
});

test.each(["", "null", "{n: 1}", '{"n": "1"}', '{"n": null}', '{"N": 1}', '"{}"'])(
  "repair: false refuses %j",
  async (text) => {
    const { result } = await attempt(object({ n: integer }, []), text, { repair: false });
    expect(result.error.kind).toBe("invalid-arguments");
  },
);

test("repair: false still takes a call without arguments, and fills defaults", async () => {
  const { received } = await attempt(object({ n: { default: 1 } }, []), undefined, { repair: false });
  expect(received).toEqual([{ n: 1 }]);
});

test("neither repair, defaults nor the tool can change the caller's object", async () => {
  const schema = object({ a: list(integer), b: { default: 1 } }, []);
  for (const a of [["1"], [1]]) {
    const args = { a: [...a] };
    const { received } = await attempt(schema, args);
    received[0].a.push(2);
    expect(args).toEqual({ a });
  }
});

test("two equal strings do not become one shared object", async () => {
  const { received } = await attempt(object({ rows: list(list(integer)) }), { rows: ["[1]", "[1]"] });
  expect(received[0].rows).toEqual([[1], [1]]);
  expect(received[0].rows[0]).not.toBe(received[0].rows[1]);
});

test("a recursive array does not wrap for ever", async () => {
  const schema = {
    ...object({ it: { $ref: "#/$defs/N" } }),
    $defs: { N: anyOf(integer, list({ $ref: "#/$defs/N" })) },
  };
  expect((await attempt(schema, { it: [["1"], "2"] })).received).toEqual([{ it: [[1], 2] }]);
  expect((await attempt(schema, { it: [["x"]] })).result.text).toContain("it[0][0]");
});

describe("a value that was already parsed", () => {
  test("is read as JSON would write it", async () => {
    const { received } = await attempt(object({ at: string }), { at: new Date(0), gone: undefined });
    expect(received).toEqual([{ at: "1970-01-01T00:00:00.000Z" }]);
  });

  test.each([NaN, Infinity, 1n, () => 1, Symbol(), new Map([["a", 1]]), [undefined]].map((it) => [it]))(
    "is refused if it holds %p",
    async (it) => {
      expect((await attempt(object({ it: {} }), { it })).result.text).toMatch(
        /it(\[0\])?: expected a JSON value/,
      );
    },
  );

  test("is refused where an integer may have been rounded on the way", async () => {
    expect((await attempt(object({ id: integer }), { id: 2 ** 53 })).result.text).toContain(
      "too large to be held exactly",
    );
    const rounded = JSON.parse('{"id": 1234567890123456789}');
    expect((await attempt(object({ id: number }), rounded)).result.text).toContain(
      "id: this number is too large",
    );
    expect((await attempt(object({ id: number }), { id: "9007199254740992" })).received).toEqual([
      { id: 2 ** 53 },
    ]);
    expect((await attempt(object({ id: integer }), { id: 1e18 })).result.ok).toBe(false);
    expect((await attempt(object({ mass: number }), { mass: 6e24 })).received).toEqual([{ mass: 6e24 }]);
  });
});
