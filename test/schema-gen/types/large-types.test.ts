import { describe, expect, test } from "@jest/globals";
import { testRefusals, toolboxOf } from "./generated-tools.js";

describe("a type past the budget stops the build", () => {
  const overBudget = /expands without end, or is too large .* 50,000 values and 200 levels/;
  testRefusals(
    `type Digit = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9;
     interface Forks<T> { left?: Forks<[T, 0]>; right?: Forks<[T, 1]>; onDone: () => void }
     type Three<K extends string> = Record<\`\${K}1\`, 1> | Record<\`\${K}2\`, 1> | Record<\`\${K}3\`, 1>;`,
    {
      "(a: `${Digit}${Digit}${Digit}${Digit}${1 | 2 | 3 | 4 | 5 | 6}`)": overBudget,
      "(a: { b?: Forks<1> })": overBudget,
      '(a: Three<"a"> & Three<"b"> & Three<"c"> & Three<"d"> & Three<"e"> & Three<"f"> & { at: Date })':
        overBudget,
    },
  );
});

describe("the MCP SDK's CallToolResult", () => {
  const tools = toolboxOf('import type { CallToolResult } from "@modelcontextprotocol/server";', () => [
    "/** A tool. */ @tool tide(): CallToolResult { return { content: [{ type: 'text', text: 'at noon' }] }; }",
  ]);

  test("is a return type like any other", async () => {
    expect((await tools.call("tide", {})).text).toContain("at noon");
  });
});
