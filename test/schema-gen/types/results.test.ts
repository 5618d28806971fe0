import { describe, expect, test } from "@jest/globals";
import { accepts, toolboxOf } from "./generated-tools.js";

const DECLARATIONS = `
class Money { constructor(private cents: number) {} toJSON() { return { amount: this.cents / 100 }; } }
class Account { id = 1; private secret = "s"; get label() { return "a"; } close() {} }
interface Tree { children: Tree[] }
interface Nest<T> { next?: Nest<T[]> }
interface Page { /** How many. @minimum 1 @default 5 */ size: Int }
`;

// A return type, a value of it, and JSON that its schema must refuse.
const DESCRIBED: [string, string, unknown][] = [
  ["Promise<string>", "Promise.resolve('a')", 1],
  ["{ a: 1 }", "Object.assign({ a: 1 as const }, { more: 2 })", {}],
  ["Date", "new Date(0)", "a"],
  ["URL", "new URL('https://example.com/a|b')", {}],
  ["bigint", "-5n", 5],
  ["Set<{ a: 1 }>", "new Set([{ a: 1 }, { a: 1 }] as const)", {}],
  ["Map<string, Date>", "new Map([['a', new Date(0)]])", { a: 1 }],
  ["Uint8Array", "Uint8Array.of(1)", [1]],
  ["Money", "new Money(5)", { cents: 5 }],
  ["Account", "new Account()", { id: "1" }],
  [
    "{ a: string | undefined; b: unknown; c: () => void }",
    "{ a: undefined, b: undefined, c() {} }",
    { a: null },
  ],
  ["(string | undefined)[]", "[undefined]", [1]],
  ["[1, 2?]", "[1, undefined]", [2]],
  ["{ a: object; b: {} }", "{ a: new Date(0), b: 1 }", {}],
  ["Tree | null", "{ children: [{ children: [] }] }", { children: [{}] }],
  ["Page", "{ size: 0.5 }", { size: "1" }],
];

const UNDESCRIBED = [
  "void",
  "Promise<string | undefined>",
  "any",
  "unknown",
  "never",
  "ToolResult<string>",
  "Content",
  "{ parts: (string | Content)[] }",
  "() => void",
  "Error",
  "Map<number, string>",
  "Generator<string>",
  "{ later: Promise<string> }",
  "Missing[]",
  "Nest<string>",
  "ArrayLike<string>",
];

describe("the output schema", () => {
  const tools = toolboxOf(DECLARATIONS, () => [
    ...DESCRIBED.map(([type, value], i) => `@tool described${i}(): ${type} { return ${value}; }`),
    ...UNDESCRIBED.map((type, i) => `@tool undescribed${i}(): ${type} { throw new Error(); }`),
    "@tool async inferred() { return { ok: true, page: { size: 1 } as Page }; }",
  ]);

  test.each(DESCRIBED)("of %s fits the result's JSON form", async (type, _, wrong) => {
    const name = `described${DESCRIBED.findIndex(([each]) => each === type)}`;
    const { output } = tools.definition(name);
    expect(accepts(output, (await tools.call(name, {})).json)).toBe(true);
    expect(accepts(output, wrong)).toBe(false);
  });

  test.each(UNDESCRIBED)("is absent for %s", (type) => {
    expect(tools.definition(`undescribed${UNDESCRIBED.indexOf(type)}`)).not.toHaveProperty("output");
  });

  test("keeps descriptions, and leaves out what only an input must meet", () => {
    expect(tools.definition("inferred").output).toEqual({
      type: "object",
      properties: {
        ok: { type: "boolean" },
        page: {
          type: "object",
          properties: { size: { type: "number", description: "How many." } },
          required: ["size"],
        },
      },
      required: ["ok", "page"],
    });
  });
});
