import { expect, test } from "@jest/globals";
import { toOpenAITools, toResponsesTools } from "toolcrib/openai";
import { object, recorder } from "../arguments/attempt.js";
import { accepts } from "./sent-schemas.js";

const sent = (parameters) =>
  toOpenAITools(recorder(parameters).tool, { describeConstraints: true })[0].function.parameters;
const sentProperty = (schema) => sent(object({ value: schema })).properties.value;

test.each([
  [{ type: "integer", minimum: 1, maximum: 14 }, /minimum: 1.*maximum: 14/],
  [{ type: "string", format: "date" }, /format: "?date/],
  [{ type: "string", pattern: "^[A-Z]{3}$" }, /pattern: .*A-Z/],
  [{ type: "number", default: 2 }, /default: 2/],
])("the constraints of %j follow its description", (schema, note) => {
  const property = sentProperty({ ...schema, description: "Mine." });
  expect(property).toEqual({ type: schema.type, description: expect.stringMatching(/^Mine\./) });
  expect(property.description).toMatch(note);
});

test("a constant becomes an enum, which Ollama keeps", () => {
  expect(sentProperty({ type: "string", const: "go" })).toEqual({ type: "string", enum: ["go"] });
});

test("constraints move at any depth", () => {
  const days = { type: "integer", maximum: 14 };
  const property = sentProperty({ type: "array", minItems: 1, items: { anyOf: [object({ days }), days] } });
  const described = { type: "integer", description: "(maximum: 14)" };
  expect(property).toEqual({
    type: "array",
    description: "(minItems: 1)",
    items: { anyOf: [object({ days: described }), described] },
  });
});

test("a oneOf becomes an anyOf that takes the same types", () => {
  const schema = sent(object({ value: { oneOf: [{ type: "string" }, { type: "boolean" }] } }));
  expect(schema.properties.value.oneOf).toBeUndefined();
  expect(["a", true, 1].map((value) => accepts(schema, { value }))).toEqual([true, true, false]);
});

test("Responses gets the same schema, and the tool still checks what moved", async () => {
  const parameters = object({ days: { type: "integer", maximum: 14 } });
  const { tool } = recorder(parameters);
  expect(toResponsesTools(tool, { describeConstraints: true })[0].parameters).toEqual(sent(parameters));
  expect((await tool.call({ days: 15 })).error.kind).toBe("invalid-arguments");
});
