import { expect, test } from "@jest/globals";
import { defineTool } from "toolcrib";
import { toAnthropicTools } from "toolcrib/anthropic";
import { toGeminiTools } from "toolcrib/gemini";
import { toResponsesTools } from "toolcrib/openai";
import { PRELUDE, project } from "./project.js";

const parameters = { type: "object", properties: { $top: { type: "integer", multipleOf: 5 } } };
const find = defineTool({ name: "a b", description: "Does a b.", parameters, execute() {} });
const { run } = project({
  "tools.js": `${PRELUDE} export default tool("a b", () => 1, {}, { parameters: ${JSON.stringify(parameters)} });`,
  "many.js": `${PRELUDE} export default Array.from({ length: 129 }, (_, i) => tool("t" + i, () => 1));`,
});

test.each([
  ["anthropic", () => toAnthropicTools(find)],
  ["openai-responses-strict", () => toResponsesTools(find, { strict: true })],
  ["gemini", () => toGeminiTools(find)],
])("--target %s prints what the adapter sends, and notes what has changed", async (target, sent) => {
  const { status, stdout, stderr } = await run("list", "tools.js", "--target", target);
  expect([status, JSON.parse(stdout)]).toEqual([0, sent()]);
  expect(stderr).toContain("warning: tool `a b` has a name that");
});

test("it fails for what the API would refuse, and for an unknown target", async () => {
  expect(await run("list", "many.js", "--target", "openai")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("at most 128 tools"),
  });
  expect(await run("list", "many.js", "--target", "claude")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Choose from openai, "),
  });
});
