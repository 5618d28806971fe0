import { expect, test } from "@jest/globals";
import { filtered, prefixed } from "toolcrib";
import { codeMode } from "toolcrib/code";
import { largeResults } from "toolcrib/results";
import { searchable } from "toolcrib/search";
import { simple } from "../call/tools.js";

const long = simple("long", () => "x".repeat(5000));

test.each([
  [searchable(long), ["a_b_call_tool", "a_b_search_tools"]],
  [codeMode(searchable(long, { always: ["long"] })), ["a_b_call_tool", "a_b_run_code", "a_b_search_tools"]],
])("under prefixes, a wrapper's tools call each other by their new names (%#)", (box, expected) => {
  const definitions = prefixed(prefixed(box, "b_"), "a_").definitions();
  const text = definitions.map(({ description }) => description).join(" ");
  expect([...new Set(text.match(/\w*(call_tool|search_tools|run_code)/g))].sort()).toEqual(expected);
});

test("a stored result names the tool that reads it, and none if that is hidden", async () => {
  const box = largeResults(long, { maxResultChars: 500 });
  expect((await prefixed(box, "a_").call("a_long")).text).toContain("call a_read_result with");
  expect((await filtered(box, ({ name }) => name === "long").call("long")).text).not.toContain("handle");
});
