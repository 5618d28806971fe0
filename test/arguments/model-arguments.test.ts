// The cases are model-labelled, and were written after the kinds of fault in public bug reports.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { attempt } from "./attempt.js";

const cases = readFileSync(new URL("model-arguments.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

describe("what models really send", () => {
  test("all 62 cases are there", () => expect(cases).toHaveLength(62));

  test.each(cases.filter((one) => one.expect.args))("$id ($kind) reaches the tool", async (one) => {
    const { received } = await attempt(one.schema, one.raw);
    expect(received).toEqual([one.expect.args]);
  });

  test.each(cases.filter((one) => one.expect.error))("$id ($kind) is refused", async (one) => {
    const { result, received } = await attempt(one.schema, one.raw);
    expect(received).toEqual([]);
    expect(result.error.kind).toBe("invalid-arguments");
    for (const word of one.expect.error) expect(result.text).toContain(word);
  });
});
