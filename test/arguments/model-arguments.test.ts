// The cases are model-labelled, and were written after the kinds of fault in public bug reports.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { attempt, object } from "./attempt.js";

const read = (file) =>
  readFileSync(new URL(file, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const [first, second] = [read("model-arguments.jsonl"), read("model-arguments-2.jsonl")];

function testCases(cases) {
  test.each(cases.filter((one) => one.expect.args))("$id ($kind) reaches the tool", async (one) => {
    const { result, received } = await attempt(one.schema, one.raw);
    if (one.mayBeRefused && !result.ok) expect(result.error.kind).toBe("invalid-arguments");
    else expect(received).toEqual([one.expect.args]);
  });

  test.each(cases.filter((one) => one.expect.error))("$id ($kind) is refused", async (one) => {
    const { result, received } = await attempt(one.schema, one.raw);
    expect(received).toEqual([]);
    expect(result.error.kind).toBe("invalid-arguments");
    for (const word of one.expect.error) expect(result.text).toContain(word);
  });
}

describe("what models really send", () => {
  test("all the cases are there", () => expect([first.length, second.length]).toEqual([62, 60]));
  testCases([...first, ...second]);
});

describe("the same, in an array in a union", () => {
  // These two kinds concern the call as a whole.
  const nestable = second.filter(({ kind }) => kind !== "empty-then-object" && kind !== "leaked-markup");
  testCases(
    nestable.map(({ schema: { $defs, ...schema }, raw, expect: { args, error, orRefused }, ...rest }) => ({
      ...rest,
      schema: {
        ...object({
          job: {
            anyOf: [
              { type: "null" },
              object({ n: { type: "integer" } }),
              object({ steps: { type: "array", items: schema } }),
            ],
          },
        }),
        $defs,
      },
      raw: `{"job": {"steps": [${raw}]}}`,
      expect: { args: args && { job: { steps: [args] } }, error },
      mayBeRefused: orRefused,
    })),
  );
});
