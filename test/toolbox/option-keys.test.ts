import { expect, jest, test } from "@jest/globals";
import { Agent, defineTool, tool, ToolBoxSet, toToolBox, wrapped } from "toolcrib";
import { largeResults } from "toolcrib/results";
import { searchable } from "toolcrib/search";
import { scriptedModel } from "toolcrib/testing";
import { simple } from "../call/tools.js";

const model = scriptedModel([]);

test.each([
  ["defineTool", (options) => simple("t", undefined, options)],
  ["a plain tool", (options) => toToolBox({ ...simple("t"), ...options })],
  ["@tool", (options) => tool(options)],
  ["a set", (options) => new ToolBoxSet([], options)],
  ["wrapped", (options) => wrapped([], options)],
  ["an agent", (options) => new Agent({ model, ...options })],
  ["a run", (options) => new Agent({ model }).run("Go.", options)],
  ["asTool", (options) => new Agent({ model }).asTool({ name: "t", description: "", ...options })],
])("an unknown option of %s throws, with the nearest name", async (_, make) => {
  for (const key of ["needApproval", "requiresApproval"])
    await expect(async () => make({ [key]: true })).rejects.toThrow(
      `\`${key}\`. Did you mean \`needsApproval\`?`,
    );
});

test.each([
  [() => searchable([], { allways: [] }), "`always`"],
  [() => largeResults([], { callerID() {} }), "`callerId`"],
  [() => simple("t", undefined, { annotations: { destructiveHint: true } }), "`destructive`"],
  [() => new ToolBoxSet([], { colour: 1 }), "The options are: onDuplicate, middleware"],
])("so does one elsewhere (%#)", (make, message) => expect(make).toThrow(message));

test("an unknown option of one call fails it", async () => {
  const [execute, onError] = [jest.fn(), jest.fn()];
  expect((await simple("t", execute).call({}, { needApproval: true, onError })).ok).toBe(false);
  expect([execute.mock.calls, onError.mock.calls[0][0].message]).toEqual([
    [],
    expect.stringContaining("`needsApproval`"),
  ]);
});

test("a tool that is a class keeps its own members, but not a misspelt `needsApproval`", () => {
  class Counter {
    name = "count";
    description = "Counts.";
    parameters = { type: "object" };
    approvals = 0;
    execute() {}
  }
  class Guarded extends Counter {
    requiresApproval() {}
  }
  for (const make of [toToolBox, defineTool]) {
    expect(() => make(new Counter())).not.toThrow();
    expect(() => make(new Guarded())).toThrow("`needsApproval`");
  }
});
