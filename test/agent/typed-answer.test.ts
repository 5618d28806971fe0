import { expect, test } from "@jest/globals";
import { Agent } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";
import { z } from "zod";
import { calling, failureOf, never, rolesOf, toolNamed } from "./sample-tools.js";

const city = z.object({ name: z.string(), people: z.number().int().min(0) });
const oslo = { name: "Oslo", people: 700_000 };
const right = { text: JSON.stringify(oslo) };
const wrong = { text: '{"name":"Oslo","people":-1}' };

test.each([
  ["an object", city, right.text, oslo],
  ["a fenced answer", city, `\`\`\`json\n${right.text}\n\`\`\``, oslo],
  ["an array", z.array(z.number()), "[1, 2]", [1, 2]],
  ["a transformed value", z.string().transform((text) => text.length), '"four"', 4],
  ["a string", { type: "string" }, '"6"', "6"],
  ["a number", { type: "integer" }, "0", 0],
  ["false", { type: "boolean" }, "false", false],
  ["null", { type: ["string", "null"] }, "null", null],
])("the output can be %s", async (_kind, output, text, value) => {
  const result = await new Agent({ model: scriptedModel([{ text }]) }).run("Go.", { output });
  expect(result.output).toEqual(value);
  expect(result.text).toBe(text);
});

test("the model is given the schema for that run alone, and may use tools first", async () => {
  const model = scriptedModel([calling("ping"), right, { text: "Bye." }]);
  const agent = new Agent({ model, instructions: "Be brief.", tools: toolNamed("ping") });
  expect((await agent.run("Go.", { output: city })).output).toEqual(oslo);
  expect(model.requests[0].output.required).toEqual(["name", "people"]);
  expect(model.requests[0].instructions).toMatch(/^Be brief\.\n\n.*JSON Schema:\n.*"people"/);
  await agent.run("Thanks.");
  expect(model.requests[2]).toMatchObject({ instructions: "Be brief.", output: undefined });
});

test.each([
  [wrong.text, /people/],
  ["It is Oslo.", /JSON/],
  ["", /name|empty/],
])("after the answer %j the model is told why and asked again", async (text, feedback) => {
  const model = scriptedModel([{ text }, right]);
  const agent = new Agent({ model });
  expect((await agent.run("Go.", { output: city })).output).toEqual(oslo);
  expect(model.requests[1].messages.at(-1)).toEqual({ role: "user", text: expect.stringMatching(feedback) });
  expect(rolesOf(agent)).toMatch(/user assistant$/);
});

test.each([
  [{}, 3],
  [{ outputRetries: 0 }, 1],
])("with %j it gives up after %i wrong answers", async (options, count) => {
  const agent = new Agent({ model: scriptedModel(Array(5).fill(wrong)) });
  const error = await failureOf(agent.run("Go.", { output: city, ...options }));
  expect(error).toMatchObject({ kind: "invalid-output", message: expect.stringContaining("people") });
  expect(error.steps).toHaveLength(count);
  expect(rolesOf(agent)).toBe(Array(count).fill("user assistant").join(" "));
});

test.each([
  ["prose for a string", z.string(), "I cannot say.", '"Oslo"'],
  ["an empty turn for an object", city.partial(), "", right.text],
])("%s is not an answer", async (_what, output, first, second) => {
  const model = scriptedModel([{ text: first }, { text: second }]);
  expect((await new Agent({ model }).run("Go.", { output })).output).toEqual(JSON.parse(second));
});

test("a Standard Schema without a JSON Schema judges the answer all the same", async () => {
  const validate = (value) =>
    value.n > 0 ? { value: value.n } : { issues: [{ message: "too few", path: ["n"] }] };
  const model = scriptedModel([{ text: '{"n":0}' }, { text: '```json\n{"n":2}\n```' }]);
  const output = { "~standard": { version: 1, vendor: "own", validate } };
  expect((await new Agent({ model }).run("Go.", { output })).output).toBe(2);
  expect(model.requests[0].output).toBeUndefined();
  expect(model.requests[1].messages.at(-1).text).toContain("n: too few");
});

test("a broken schema fails before the model is asked", async () => {
  const model = scriptedModel([right]);
  const error = await failureOf(new Agent({ model }).run("Go.", { output: { type: "text" } }));
  expect(error).toMatchObject({
    kind: "invalid-output",
    message: expect.stringContaining("schema is broken"),
  });
  expect(model.requests).toEqual([]);
});

test("a schema's own check is obeyed, and cannot outlast an abort", async () => {
  const model = scriptedModel([{ text: "3" }, { text: "4" }, { text: "5" }]);
  const even = z.number().refine(async (n) => n % 2 === 0, "must be even");
  expect((await new Agent({ model }).run("Go.", { output: even })).output).toBe(4);

  const stop = new AbortController();
  const hanging = z.number().refine(() => (stop.abort(), never()));
  const error = await failureOf(new Agent({ model }).run("Go.", { output: hanging, signal: stop.signal }));
  expect(error.kind).toBe("aborted");
});
