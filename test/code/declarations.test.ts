import { expect, jest, test } from "@jest/globals";
import { ToolBoxSet } from "toolcrib";
import { codeMode } from "toolcrib/code";
import { declarationsIn, typeErrors } from "../../scripts/type-errors.js";
import { simple } from "../call/tools.js";

const declare = (source) => declarationsIn(codeMode(source).definitions()[0].description);
const taking = (schema, more = {}) => ({
  type: "object",
  properties: { x: schema },
  required: ["x"],
  ...more,
});
const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const [text, count] = [{ type: "string" }, { type: "integer" }];
const TREE = { $defs: { Promise: { anyOf: [text, { additionalProperties: { $ref: "#/$defs/Promise" } }] } } };

/** A schema, a value of `x` that must compile, and one that must not. */
const CASES = [
  [taking({ type: ["string", "null"] }), "null", "1"],
  [taking({ type: "string", nullable: true }), "null", "1"],
  [taking({ enum: ["a\u2028", -1, { b: [1] }] }), "{ b: [1] }", "'c'"],
  [taking({ type: "array", items: { anyOf: [text, count] } }), "['a', 1]", "[true]"],
  [
    taking({ type: "array", items: [text, count], minItems: 1, additionalItems: false }),
    "['a']",
    "['a', 1, 2]",
  ],
  [taking({ prefixItems: [{ enum: [1, 2] }], items: text }), "[1, 'a']", "[1, 2]"],
  [
    taking({ allOf: [object({ a: text }), { oneOf: [object({ b: text }), object({ c: text })] }] }),
    "{ a: '', c: '' }",
    "{ c: '' }",
  ],
  [taking({ type: "object", patternProperties: { "^a": count } }), "{ a: 1 }", "{ a: '' }"],
  [taking({ ...object({ "a-b": text }), additionalProperties: count }), "{ 'a-b': '', c: 1 }", "{ c: 1 }"],
  [taking({ $ref: "#/$defs/Promise" }, TREE), "{ a: { b: '' } }", "{ a: { b: 1 } }"],
  [taking({ type: "array", items: { $ref: "#" } }), "[{ x: [] }]", "[{}]"],
  [taking({ ...text, description: "Ends */ here\n```", pattern: "a*/", default: "*/" }), "''", "1"],
  [taking({ $ref: "#/$defs/a" }, { $defs: { a: { anyOf: [{ $ref: "#/$defs/a" }, text] } } }), "1"],
  [taking({ $ref: "#/nowhere", type: 5, items: 1, enum: 2, properties: [] }), "1"],
];

test("the declarations compile, and take what the schemas take", () => {
  const sources = CASES.map(([parameters, good, bad]) => {
    const declared = declare(simple("new", undefined, { parameters, output: parameters }));
    const refused = bad ? `// @ts-expect-error\ntools.new({ x: ${bad} });` : "";
    return `${declared}\ntools.new({ x: ${good} }).then((result) => result.x);\n${refused}`;
  });
  const wrong = `${declare(simple("a"))}\ntools.b();`;
  expect(typeErrors([...sources, wrong])).toEqual([
    { file: CASES.length, message: expect.stringContaining("'b'") },
  ]);
});

test("a declaration has the comments, constraints and return type", () => {
  const parameters = taking({ ...count, description: "How many.", minimum: 1, default: 2 });
  const output = { type: "array", items: text, description: "The ids." };
  expect(declare(simple("list", undefined, { parameters, output, annotations: { readOnly: true } }))).toBe(
    `declare const tools: {
/** The list tool. @readOnly @returns The ids. */
list(args: {
/** How many. @integer @default 2 @minimum 1 */
x: number;
}): Promise<string[]>;
};
`,
  );
});

test("tools share a named type only if all that it refers to is equal", () => {
  const $ref = "#/$defs/Row";
  const tool = (name, Id) =>
    simple(name, undefined, { output: { $ref, $defs: { Row: object({ id: { $ref: "#/$defs/Id" } }), Id } } });
  const declared = declare([tool("a", text), tool("b", text), tool("c", count)]);
  expect(declared.match(/Promise<.*>|type .*/g)).toEqual([
    "Promise<T.Row>",
    "Promise<T.Row>",
    "Promise<T.Row2>",
    "type Row = { id: T.Id };",
    "type Row2 = { id: T.Id2 };",
    "type Id = string;",
    "type Id2 = number;",
  ]);
});

test("the declarations follow the source", () => {
  const set = new ToolBoxSet(simple("a"));
  const [box, listener] = [codeMode(set), jest.fn()];
  box.onChange(listener);
  expect(box.definitions()).toBe(box.definitions());
  set.add(simple("b"));
  expect([box.definitions()[0].description, listener.mock.calls.length]).toEqual([
    expect.stringContaining("b(args?"),
    1,
  ]);
});
