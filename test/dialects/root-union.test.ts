import { describe, expect, test } from "@jest/globals";
import { attempt, object } from "../arguments/attempt.js";
import { accepts, sent, TARGET_NAMES } from "./sent-schemas.js";

const [string, integer] = [{ type: "string" }, { type: "integer" }];
const byId = object({ by: { const: "id" }, value: integer, exact: { type: "boolean" } }, ["by", "value"]);
const byName = object({ by: { const: "name" }, value: string, city: string });
const valid = [
  { by: "id", value: 1 },
  { by: "id", value: 1, exact: true },
  { by: "name", value: "a", city: "b" },
];

describe.each([
  ["listed", { type: "object", oneOf: [byId, byName] }],
  [
    "referenced",
    { type: "object", oneOf: [{ $ref: "#/$defs/a" }, { $ref: "#/$defs/b" }], $defs: { a: byId, b: byName } },
  ],
  ["nested", { type: "object", oneOf: [{ oneOf: [byId] }, { allOf: [byName] }] }],
])("a root oneOf with %s members", (_, parameters) => {
  test.each(TARGET_NAMES)("goes to %s as one object that takes every member", (target) => {
    const { schema, strict } = sent(target, parameters);
    expect([schema.oneOf, schema.anyOf, strict]).toEqual([undefined, undefined, false]);
    expect(Object.keys(schema.properties)).toEqual(["by", "value", "exact", "city"]);
    expect(schema.required).toEqual(["by", "value"]);
    expect(schema.description).toMatch(/oneOf.*"id".*"name"/);
    expect(valid.filter((args) => !accepts(schema, args))).toEqual([]);
    expect(accepts(schema, { by: "other", value: 1 })).toBe(false);
  });

  test("still refuses a mix of its members", async () => {
    const { result } = await attempt(parameters, { by: "id", value: 1, city: "b" });
    expect(result.text).toContain("city");
  });
});
