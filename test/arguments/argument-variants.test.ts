// Model-labelled variants of each kind of fault in model-arguments-2.jsonl, with their near neighbours.
import { describe, expect, test } from "@jest/globals";
import { attempt, object } from "./attempt.js";

const [string, integer, number, boolean] = ["string", "integer", "number", "boolean"].map((type) => ({
  type,
}));
const list = (items) => ({ type: "array", items });
const oneOf = (...values) => ({ type: "string", enum: values });
const either = (...anyOf) => ({ anyOf });
const open = (properties, required = []) => ({ type: "object", properties, required });
const optional = (properties) => object(properties, []);
const uri = { type: "string", format: "uri" };
const dateTime = { type: "string", format: "date-time" };
const [REFUSED, UNCHANGED] = [Symbol("refused"), Symbol("unchanged")];

async function check(schema, raw, expected, wrap = (value) => value) {
  const { result, received } = await attempt(schema, raw);
  if (expected === REFUSED) expect([received, result.error?.kind]).toEqual([[], "invalid-arguments"]);
  else expect(received).toEqual([expected === UNCHANGED ? JSON.parse(raw) : wrap(expected)]);
}

// prettier-ignore
const VALUES = [
  [list(string), '{"items":["a","b"]}', ["a", "b"]],
  [list(string), '{"item":"a"}', ["a"]],
  [list(object({ n: integer })), '{"item":{"n":"1"}}', [{ n: 1 }]],
  [list(list(integer)), '{"item":[{"item":[1,2]},{"item":[3]}]}', [[1, 2], [3]]],
  [list(object({ item: string })), '{"item":"a"}', [{ item: "a" }]],
  [list(open({ n: integer })), '{"item":[{"n":1},{"n":2}]}', [{ n: 1 }, { n: 2 }]],
  [list(open({ n: integer })), '{"0":{"n":1},"1":{"n":2}}', [{ n: 1 }, { n: 2 }]],
  [{ type: "array" }, '{"item":["a"]}', REFUSED],
  [list({}), '{"0":"a"}', REFUSED],
  [list(true), '{"item":"a"}', REFUSED],
  [list({ description: "Any." }), '{"0":"a","1":"b"}', REFUSED],
  [list({ type: "object" }), '{"item":{"a":1}}', REFUSED],
  [list(string), '{"item":["a"],"count":1}', REFUSED],
  [list(string), '{"exclude":["a"]}', REFUSED],
  [list(string), '{"1":"b","0":"a"}', ["a", "b"]],
  [list(string), '{"1":"a","2":"b"}', REFUSED],
  [list(string), '{"0":"a","01":"b"}', REFUSED],
  [list(string), "{}", REFUSED],
  [either(list(string), { type: "object" }), '{"0":"a"}', UNCHANGED],
  [list(boolean), '"\\n<item>true</item>\\n<item>false</item>\\n"', [true, false]],
  [list(oneOf("a", "b")), '"<item>a</item><item>b</item>"', ["a", "b"]],
  [list(integer), '"<item>4</item> and <item>5</item>"', REFUSED],
  [list(integer), '"<item>4</item><item>5"', REFUSED],
  [list(string), '"<item>a</item>"', REFUSED],
  [list(string), '"<items><item>a</item><item>b</item></items>"', REFUSED],
  [optional({ patch: optional({ due: { type: ["string", "null"] } }) }), '{"due":null}', REFUSED],
  [list(string), '"\\n<item>a</item>\\n<item>b</item>\\n"', REFUSED],
  [{ type: "array" }, '"<item>1</item><item>2</item>"', REFUSED],
  [list(list(number)), "[(1, 2.5), (3, 4,)]", [[1, 2.5], [3, 4]]],
  [list(integer), '"(1, 2)"', [1, 2]],
  [list(integer), "(1 + 2)", REFUSED],
  [string, '"(1, 2)"', UNCHANGED],
  [string, "“it’s here”", "it’s here"],
  [string, "‘wren’", "wren"],
  [string, '“say "no" now”', 'say "no" now'],
  [list(string), "[“She said “yes”, “no” and left”]", REFUSED],
  [boolean, '"\\ntrue\\n"', true],
  [either(integer, boolean), '" 7\\r\\n"', 7],
  [either(integer, string), '" 7 "', UNCHANGED],
  [integer, '" "', REFUSED],
  [integer, '" 007 "', REFUSED],
  [{ enum: [1, 2] }, '" 2\\n"', 2],
  [{ const: "go" }, '"\\ngo\\n"', "go"],
  [either(object({ kind: { const: "a" }, n: integer }), object({ kind: { const: "b" }, n: string })), '{"kind":"b\\n","n":"1"}', { kind: "b", n: "1" }],
  [oneOf("a ", " a"), '" a "', REFUSED],
  [list(oneOf("a", "b")), '"a , b"', ["a", "b"]],
  [list(oneOf("a", "b", "a,b")), '"a,b"', REFUSED],
  [list(string), '"a,b"', REFUSED],
  [list(either({ const: "a" }, { const: "b" })), '"b,a"', ["b", "a"]],
  [oneOf("a", "b"), '"a,b"', REFUSED],
  [optional({ a: integer }), '{"a":1,"b":null,"c":null}', { a: 1 }],
  [optional({ a: integer }), '{"a":1,"other":false}', REFUSED],
  [open({ a: integer }), '{"b":null}', UNCHANGED],
  [optional({ assignee: { type: ["string", "null"] } }), '{"assignee_id":null}', REFUSED],
  [optional({ f: object({ w: number, h: number }) }), '{"f":{"w":1},"f.h":2}', { f: { w: 1, h: 2 } }],
  [optional({ f: object({ w: number }) }), '{"f":{"w":1},"f.w":2}', REFUSED],
  [optional({ f: object({ w: number }) }), '{"f[w]":2}', { f: { w: 2 } }],
  [optional({ t: list(string) }), '{"t.0":"a","t.1":"b"}', { t: ["a", "b"] }],
  [optional({ t: list(string) }), '{"t[0]":"a","t[2]":"b"}', REFUSED],
  [optional({ f: { type: "object" } }), '{"f.__proto__.x":1}', REFUSED],
  [open({ f: object({ w: number }) }, ["f"]), '{"f.w":2}', { f: { w: 2 } }],
  [list(string), "[9007199254740993, 123456789012345678901234567890]", ["9007199254740993", "123456789012345678901234567890"]],
  [{ type: "string", pattern: "^\\d+$" }, "9007199254740993", "9007199254740993"],
  [either(string, integer), "9007199254740993", REFUSED],
  [integer, "9007199254740993", REFUSED],
  [integer, '"9007199254740993"', REFUSED],
  [uri, '"https://example.org/?q=東京&e=😀"', "https://example.org/?q=%E6%9D%B1%E4%BA%AC&e=%F0%9F%98%80"],
  [{ type: "string", format: "uri-reference" }, '"/wiki/Fjärd"', "/wiki/Fj%C3%A4rd"],
  [uri, '"https://example.org/ä and more"', REFUSED],
  [uri, '"https://example.org/\\ud800"', REFUSED],
  [uri, '"https://bücher.example/"', REFUSED],
  [{ type: "string", format: "iri" }, '"https://example.org/ä"', UNCHANGED],
  [dateTime, '"2031-04-09T14:30Z"', "2031-04-09T14:30:00Z"],
  [{ type: "string", format: "time" }, '"14:30Z"', "14:30:00Z"],
  [dateTime, '"2031-02-30T14:30Z"', REFUSED],
  [dateTime, '"2031-04-09T14Z"', REFUSED],
  [dateTime, '"2031-04-09"', REFUSED],
  [optional({ b: boolean, l: list(integer), o: object({ n: integer }) }), '{"b":""}', {}],
  [optional({ e: oneOf("a", "b") }), '{"e":""}', {}],
  [optional({ s: string }), '{"s":""}', UNCHANGED],
  [object({ n: integer }), '{"n":""}', REFUSED],
  [list(integer), '[1,""]', REFUSED],
  [optional({ b: boolean }), '{"b":"undefined"}', REFUSED],
  [optional({ l: list(string) }), '{"l":"null"}', REFUSED],
  [optional({ l: list(string) }), '{"l":"None"}', REFUSED],
  [optional({ o: optional({ n: integer }) }), '{"o":"null"}', REFUSED],
  [{ type: ["string", "null"] }, '"null"', UNCHANGED],
];

describe.each(VALUES)("%j given %s", (schema, raw, expected) => {
  test("as a parameter", () => check(object({ v: schema }), `{"v": ${raw}}`, expected, (v) => ({ v })));

  test("inside a union", () => {
    const union = either(
      object({ kind: { const: "x" } }),
      object({ kind: { const: "y" }, v: either(schema, { type: "null" }) }),
    );
    return check(object({ u: union }), `{"u": {"kind": "y", "v": ${raw}}}`, expected, (v) => ({
      u: { kind: "y", v },
    }));
  });
});

const search = open({ term: string, limit: integer });
const note = object({ path: string, body: string, mode: string }, ["body"]);
const body = (text, more = {}) => JSON.stringify({ body: text, ...more });
// prettier-ignore
const CALLS = [
  ...["params", "input", "parameters", "properties", "tool_input", "payload", "call_args"].flatMap((key) => [
    [object({ term: string }), `{"${key}":{"term":"a"}}`, { term: "a" }],
    [search, `{"${key}":{"term":"a"}}`, { term: "a" }],
  ]),
  [search, '{"arguments":{"arguments":{"term":"a"}}}', { term: "a" }],
  [search, '{"arguments":{"term":"a","limit":"3"}}', { term: "a", limit: 3 }],
  [search, '{"arguments":{"term":"a","limit":"many"}}', REFUSED],
  [search, '{"args":"{\'term\': \'a\'}"}', { term: "a" }],
  [search, '{"raw_arguments":"{\\"term\\": \\"a"}', REFUSED],
  [object({ term: string }), '{"data":{"term":"a"}}', { term: "a" }],
  [search, '{"data":{"term":"a"}}', REFUSED],
  [search, '{"data":{"term":"a","other":1}}', UNCHANGED],
  [search, '{"args":"{\'term\': \'a"}', REFUSED],
  [search, '{"INVALID_JSON":"{\\"term\\": \\"a"}', REFUSED],
  [search, '{"arguments":[{"term":"a"}]}', REFUSED],
  [search, '{"args":["term"]}', UNCHANGED],
  [search, '{"term":"a","args":{"term":"b"}}', UNCHANGED],
  [{ type: "object", additionalProperties: true }, '{"args":{"term":"a"}}', UNCHANGED],
  [{ ...search, additionalProperties: { type: "object" } }, '{"args":{"term":"a"}}', UNCHANGED],
  [{ ...search, patternProperties: { "^x-": {} } }, '{"x-meta":{"term":"a"}}', UNCHANGED],
  [open({ filter: search }), '{"filter":{"arguments":{"term":"a"}}}', REFUSED],
  [{ type: "object", anyOf: [search, open({ id: integer })] }, '{"kwargs":{"id":1}}', { id: 1 }],
  [optional({ term: string }), '{"not":{"term":"a"}}', REFUSED],
  [optional({ term: string }), '{"args":{"term":"a"},"kwargs":{"term":"b"}}', REFUSED],
  [optional({ term: string }), '{"name":"other_tool","arguments":{"term":"a"}}', REFUSED],
  [search, '{ }\n{}{"term":"a"}', { term: "a" }],
  [search, '{"term":"a"}{}', REFUSED],
  [search, '{"term":"a"}{"term":"b"}', REFUSED],
  [search, '{}{"term":"a"}{"limit":1}', REFUSED],
  [search, '{}"term":"a"}', REFUSED],
  [search, "{}[1]", REFUSED],
  [object({}), '{"":{}}', {}],
  [object({}), '{"":null}', {}],
  [optional({ term: string }), '{"":"","term":"a"}', { term: "a" }],
  [object({ "": string }), '{"":""}', UNCHANGED],
  [note, body('Hi.</parameter>\n<parameter name="path">a.txt'), REFUSED],
  [note, body("Hi.\n</parameter>\n<parameter=path>\na.txt\n</parameter>\n</function>\n</tool_call>"), REFUSED],
  [note, body("Hi.\n<parameter=path>\na.txt"), REFUSED],
  [note, body("Hi.</arg_value><arg_key>path</arg_key><arg_value>a.txt"), REFUSED],
  [note, body('Hi.</｜DSML｜parameter>\n<｜DSML｜parameter name="path" string="true">a.txt'), REFUSED],
  [note, body("Hi.</body>\n<path>a.txt</path>\n</invoke>"), REFUSED],
  [note, body("Hi.</body>\n<path>a.txt"), REFUSED],
  [note, body('Hi.<|"|>,path:<|"|>a.txt'), REFUSED],
  [note, body("Hi.</body>\n<parameter name='path'>a.txt"), REFUSED],
  [note, body('<p>Hi.</p></parameter>\n<parameter name="mode">w</parameter>\n<parameter name="path">a.txt', { mode: "w" }), REFUSED],
  [object({ n: note }), `{"n":${body('Hi.</body>\n<parameter name="path">a.txt')}}`, REFUSED],
  [object({ l: list(string), path: string }, []), JSON.stringify({ l: ['Hi.</parameter>\n<parameter name="path">a.txt'] }), REFUSED],
  [note, body('<config>\n<parameter name="path">/tmp</parameter>\n</config>'), UNCHANGED],
  [note, body('<parameter name="path">/tmp</parameter>'), UNCHANGED],
  [note, body('<parameter name="mode">w</parameter>\n<parameter name="path">/tmp</parameter>\n'), UNCHANGED],
  [note, body('<parameter name="path" value="/tmp"/>'), UNCHANGED],
  [note, body('<suite>\n<parameter name="mode" value="fast"/>\n<test name="a"></test>\n</suite>\n'), UNCHANGED],
  [note, body('<service>\n  <parameter name="path">/tmp</parameter>'), UNCHANGED],
  [note, body('<?xml version="1.0"?>\n<parameter name="path">/tmp</parameter>'), UNCHANGED],
  [note, body('<div>Hi.</parameter>\n<parameter name="path">a.txt</parameter>'), REFUSED],
  [object({ u: either(string, list(note)) }), `{"u":[${body('Hi.</body>\n<parameter name="path">a.txt')}]}`, REFUSED],
  [note, body("  </skin>\n\n  <path>\n    <dir>a</dir>"), UNCHANGED],
  [object({ place: open({ name: string }) }), '{"place":{"properties":{"name":"a","size":1}}}', UNCHANGED],
  [note, body('<html><body>Hi</body></html>'), UNCHANGED],
  [note, body("<body>Hi</body>\n<path>a</path>"), UNCHANGED],
  [note, body('<svg><path d="M0 0"></path></svg>'), UNCHANGED],
  [note, body("Usage: cp <path>"), UNCHANGED],
  [note, body('Write `<parameter name="path">` to set it.'), UNCHANGED],
  [note, body('  <value>1</value>\n  </parameter>\n  <parameter name="path">\n  <value>2</value>\n  </parameter>\n</config>'), UNCHANGED],
  [note, body('Hi.</body>\n<parameter name="path">a.txt', { path: "b.txt" }), UNCHANGED],
];

test.each(CALLS)("%j called with %s", (schema, raw, expected) => check(schema, raw, expected));
