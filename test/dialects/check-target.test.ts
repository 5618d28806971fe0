import { expect, test } from "@jest/globals";
import { checkTarget, TARGETS } from "../../src/dialects/check-target.js";

const tool = (name, properties = {}, more = {}) => ({
  name,
  description: "",
  parameters: { type: "object", properties, ...more },
});

test.each(TARGETS)("%s has nothing to say about a plain tool", (target) => {
  expect(checkTarget(target, [tool("plain", { a: { type: "string", default: "x" } })])).toEqual([]);
});

test("a constraint that moves into a description is reported once, where it is written", () => {
  const code = { $ref: "#/$defs/Pair" };
  const $defs = { Pair: { type: "array", items: { type: "string", pattern: "^a" } } };
  expect(checkTarget("gemini", [tool("t", { a: code, b: code }, { $defs })])).toMatchObject([
    {
      tool: "t",
      severity: "warning",
      pointer: "/$defs/Pair/items",
      message: expect.stringContaining("pattern: ^a"),
    },
  ]);
});

test("a tool that cannot be strict is reported at the cause, with a remedy", () => {
  const labels = { type: "object", additionalProperties: { type: "string" } };
  expect(checkTarget("openai-strict", [tool("t", { "a/b": labels })])).toEqual([
    {
      tool: "t",
      severity: "warning",
      pointer: "/properties/a~1b",
      message:
        "tool `t` is sent to OpenAI non-strict: it takes an object with properties that it does not list.",
      remedy: "List the properties, or take an array of key and value pairs.",
    },
  ]);
});

test("a name is reported only by the providers that refuse it", () => {
  expect(checkTarget("gemini", [tool("a.b")])).toEqual([]);
  expect(checkTarget("openai", [tool("a.b")])).toMatchObject([{ message: expect.stringContaining("`a_b_") }]);
  expect(checkTarget("anthropic", [tool("t", { $top: { type: "integer" } })])).toMatchObject([
    { pointer: "/properties/$top", message: expect.stringContaining("`$top` as `_top_") },
  ]);
});

test("too many tools and a broken schema are errors", () => {
  const tools = Array.from({ length: 129 }, (_, index) => tool(`t${index}`));
  expect(checkTarget("openai", tools.slice(1))).toEqual([]);
  expect(checkTarget("openai", tools)).toMatchObject([{ tool: "t128", severity: "error" }]);
  expect(checkTarget("gemini", [tool("t", { a: { type: "str" } })])).toMatchObject([{ severity: "error" }]);
});
