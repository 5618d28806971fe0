import { expect, jest, test } from "@jest/globals";
import { createRequire } from "node:module";
import * as esm from "toolcrib";

const cjs = createRequire(import.meta.url)("toolcrib");
const toolIn = (copy, name, execute, more?) =>
  copy.defineTool({
    name,
    description: "",
    parameters: { properties: { n: { type: "number" } } },
    execute,
    ...more,
  });

test.each([
  ["ESM", esm, cjs],
  ["CommonJS", cjs, esm],
])("a set of the %s copy runs the other copy's tools under both policies", async (_, outer, inner) => {
  expect(outer.ToolBoxSet).not.toBe(inner.ToolBoxSet);
  const seen = [];
  const policy = {
    middleware: [(call, next) => (seen.push(`middleware ${call.name}`), next())],
    approve: (call) => seen.push(`approve ${call.name} ${call.args.n}`) > 0,
  };
  const execute = jest.fn(() => Promise.reject(new inner.LLMError("No funds.")));
  const library = new inner.ToolBoxSet(toolIn(inner, "pay", execute, { needsApproval: true }), policy);
  const set = new outer.ToolBoxSet(outer.prefixed(library, "x_"), policy);
  expect(await set.call("x_pay", '{"n": "5"}')).toMatchObject({ name: "x_pay", text: "No funds." });
  expect(seen).toEqual(["middleware x_pay", "middleware pay", "approve x_pay 5", "approve pay 5"]);
  expect(execute).toHaveBeenCalledTimes(1);

  library.add(toolIn(inner, "late", () => inner.ToolResult.success("late", { id: 1, hash: "x" })));
  expect((await set.call("x_late", {}, { serialize: ({ id }) => ({ id }) })).text).toBe('{"id":1}');
});

test("a box of an older release is refused, with the remedy", () => {
  const box = { [Symbol.for("toolcrib.box")]: { owner: "Bank" }, definitions: () => [], call() {} };
  const instance = { [Symbol.for("toolcrib.toolbox")]: () => box };
  for (const source of [box, instance])
    expect(() => new esm.ToolBoxSet(source)).toThrow(/Bank .*older copy.*npm dedupe/);
});
