import { beforeAll, describe, expect, test } from "@jest/globals";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PRELUDE, project } from "./project.js";

const [string, number, integer] = ["string", "number", "integer"].map((type) => ({ type }));
const object = (properties, required = Object.keys(properties), more = {}) => ({
  type: "object",
  properties,
  required,
  ...more,
});
const tagged = (kind, more = {}) => object({ kind: { const: kind }, ...more });
const tree = (name) => ({
  $id: "urn:x:tree",
  $ref: "#/$defs/Node",
  $defs: { Node: object({ name, children: { type: "array", items: { $ref: "#/$defs/Node" } } }) },
});
const [B, U, C] = ["breaking", "undecided", "compatible"];

/** The old and the new schema of a value, the verdict as an argument and as a result, and the words. */
const CHANGES = [
  [string, number, B, B, "`a` can no longer be a string, and can now be a number"],
  [string, { type: ["string", "null"] }, C, B, "can now be null"],
  [{ anyOf: [string, { type: "boolean" }] }, string, B, C, "can no longer be a boolean"],
  [{}, string, B, C, "can no longer be a number"],
  [number, integer, B, C, "is now an integer"],
  [{ enum: ["x", "y"] }, { enum: ["x"] }, B, C, 'can no longer be "y"'],
  [{ enum: ["x", "y"] }, string, C, B, "can now be a string"],
  [{ enum: ["x"] }, { ...string, pattern: "^x" }, U, B, 'lost "x"'],
  [{ ...number, maximum: 9 }, { ...number, maximum: 5 }, B, C, "had maximum 9, and now has maximum 5"],
  [{ ...number, minimum: 0 }, { ...number, exclusiveMinimum: 0 }, B, C, "now has exclusiveMinimum 0"],
  [{ ...string, minLength: 2 }, string, C, B, "no longer has minLength 2"],
  [{ ...number, multipleOf: 4 }, { ...number, multipleOf: 2 }, C, B, "multipleOf 2"],
  [string, { ...string, format: "email" }, B, C, 'now has format "email"'],
  [{ ...string, pattern: "a" }, { ...string, pattern: "b" }, U, U, 'now has pattern "b"'],
  [string, { ...string, not: { const: "x" } }, U, U, "a change in `not`"],
  [{ ...number, default: 1 }, { ...number, default: 2 }, C, C, "now defaults to 2"],
  [object({ b: string }, []), object({}), B, B, "`a.b` was removed"],
  [object({}), object({ b: string }), B, C, "`a.b` is new, and required"],
  [object({}), object({ b: string }, []), C, C, "`a.b` is new"],
  [object({ b: string }), object({ b: string }, []), C, B, "`a.b` is now optional"],
  [object({}), object({}, [], { additionalProperties: false }), B, C, "no longer have other properties"],
  [
    object({}, [], { additionalProperties: string }),
    object({}, [], { additionalProperties: number }),
    B,
    B,
    "`a[key]`",
  ],
  [{ type: "array", items: number }, { type: "array", items: integer }, B, C, "`a[]` is now an integer"],
  [{ type: "array", items: [number] }, { type: "array", prefixItems: [string] }, B, B, "`a[0]`"],
  [
    { oneOf: [tagged("x"), tagged("y")] },
    { oneOf: [tagged("y"), tagged("z"), tagged("x")] },
    C,
    B,
    'can now be an object with kind "z"',
  ],
  [
    { anyOf: [tagged("x"), tagged("y", { b: string })] },
    { anyOf: [tagged("y"), tagged("x")] },
    B,
    B,
    "`a.b` was removed",
  ],
  [{ oneOf: [integer] }, { oneOf: [integer, number] }, U, B, "a change in `oneOf`"],
  [
    { allOf: [object({ b: string }), object({ c: string })] },
    { allOf: [object({ b: string }), object({ c: number })] },
    U,
    U,
    "allOf",
  ],
  [tree(number), tree(integer), B, C, "`a.name` is now an integer"],
];

/** Two ways to write one type. */
const SAME = [
  [{ type: ["string", "null"] }, { anyOf: [{ type: "null" }, string] }],
  [{ enum: ["x", "y"] }, { anyOf: [{ const: "y" }, { type: "string", enum: ["x"] }] }],
  [
    object({ b: string }),
    { $id: "urn:x:b", allOf: [{ $ref: "#/$defs/B" }], $defs: { B: object({ b: string }) } },
  ],
  [{ anyOf: [string, { type: "null" }, { const: null }] }, { ...string, nullable: true }],
  [tree(string), tree(string)],
];

describe("between two saved lists", () => {
  let changes;
  const of = (name) => changes.filter((change) => change.name === name);
  const worst = (name) => [B, U, C].find((verdict) => of(name).some((change) => change.verdict === verdict));

  beforeAll(async () => {
    const list = (version) => ({
      tools: [...CHANGES, ...SAME].flatMap((row, at) => [
        { name: `in${at}`, parameters: object({ a: row[version] }) },
        { name: `out${at}`, parameters: object({}), output: object({ a: row[version] }) },
      ]),
    });
    const { run } = project({ "old.json": list(0), "new.json": list(1) });
    ({ changes } = JSON.parse((await run("diff", "old.json", "new.json", "--json")).stdout));
  });

  test.each(CHANGES.map((row, at) => [...row, at]))(
    "%j to %j is %s in, and %s out",
    (_, __, input, output, words, at) => {
      expect([worst(`in${at}`), worst(`out${at}`)]).toEqual([input, output]);
      expect(
        of(`in${at}`)
          .map(({ message }) => message)
          .join(),
      ).toContain(words);
    },
  );

  test.each(SAME.map((row, at) => [...row, at + CHANGES.length]))("%j to %j is no change", (_, __, at) => {
    expect([...of(`in${at}`), ...of(`out${at}`)]).toEqual([]);
  });
});

test("compares a module with its saved list, also as PowerShell saves it, and fails only on what breaks", async () => {
  const module = (tools) =>
    `${PRELUDE} const safe = { annotations: { readOnly: true } }; export default [${tools}];`;
  const { root, run } = project({
    "one.js": module('tool("look", () => 1, {}, safe), tool("drop", () => 1)'),
    "more.js": module('tool("look", () => 1, {}, safe), tool("drop", () => 1), tool("add", () => 1)'),
    "less.js": module('tool("look", () => 1)'),
  });
  const { stdout } = await run("list", "one.js", "--json");
  writeFileSync(join(root, "old.json"), `\uFEFF${stdout.replaceAll("\n", "\r\n")}`, "utf16le");
  expect(await run("diff", "old.json", "one.js")).toEqual({ status: 0, stdout: "No changes.\n", stderr: "" });
  expect(await run("diff", "old.json", "more.js")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("compatible: tool `add`: it is new"),
  });
  expect(await run("diff", "old.json", "less.js")).toMatchObject({
    status: 1,
    stdout:
      "breaks callers: tool `look`: it is no longer read-only\nbreaks callers: tool `drop`: it was removed\n2 changes: 2 breaking, 0 undecided.\n",
  });
  expect(await run("diff", "package.json", "one.js")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("is not a list of tools"),
  });
});
