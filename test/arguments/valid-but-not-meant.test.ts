import { describe, expect, test } from "@jest/globals";
import { attempt, object } from "./attempt.js";

const string = { type: "string" };

describe("call markup at the end of a string", () => {
  const schema = object({ title: string, body: {}, labels: { type: "array" } }, ["body"]);

  test.each([
    'Sags.</parameter>\n<parameter name="labels">["a"]',
    'Sags.</body><parameter name="labels">["a"]</parameter>\n</invoke>\n</function_calls>\n',
    'Sags. <parameter name="labels">["a"]',
    'Sags.</text> <parameter name="labels"> ["a"]',
    'Sags.\n<parameter name="labels">["<b>"]',
    'Sags.</body>\n<parameter name="title">x</parameter>\n<parameter name="labels">[]',
    'Sags.</x:parameter><x:parameter name="labels">[]',
    "Sags.\n</parameter>\n<parameter=labels>\n[]\n</parameter>\n</function>\n</tool_call>",
    'Sags.</｜DSML｜parameter>\n<｜DSML｜parameter name="labels" string="false">[]',
    "Sags.</arg_value><arg_key>labels</arg_key><arg_value>[]",
    'Sags.</body>\n<labels>["a"]</labels>',
    '<body>Sags.</body></body><parameter name="labels">[]',
    '<p>Sags.</p><parameter name="labels">[]</parameter>',
  ])("is refused in %j", async (text) => {
    for (const body of [text, { parts: [text] }]) {
      for (const args of [{ title: "t", body }, JSON.stringify({ title: "t", body })]) {
        const { result, received } = await attempt(schema, args);
        expect(received).toEqual([]);
        expect(result.text).toMatch(/- body.*markup for "labels"/);
      }
    }
  });

  test.each([
    'Write <parameter name="labels"> to set them.',
    'Write <parameter name="labels">[]</parameter> to set them.',
    '<config>\n<parameter name="labels">[]</parameter>\n</config>',
    '<invoke name="x">\n<parameter name="labels">[]</parameter>\n</invoke>',
    'Sags.</body><parameter name="title">x',
    "<body>Sags.</body><labels>a</labels>",
  ])("is not seen in %j", async (body) => {
    expect((await attempt(schema, { title: "t", body })).received).toEqual([{ title: "t", body }]);
  });

  test("explains a required parameter that is missing", async () => {
    const { result } = await attempt(schema, { title: 'x</title><parameter name="body">y' });
    expect(result.text).toMatch(/- title.*markup for "body"/);
  });
});

describe("a wrapper that an open schema allows", () => {
  const schema = { type: "object", properties: { term: string, limit: { type: "integer", default: 20 } } };

  test.each([{ kwargs: { term: "x", limit: "3" } }, { arguments: { input: '{"term": "x", "limit": 3}' } }])(
    "is removed from %j",
    async (args) => {
      const { result, received } = await attempt(schema, args);
      expect(received).toEqual([{ term: "x", limit: 3 }]);
      expect(result.repairs[0].kind).toBe("wrapper-key");
    },
  );

  test.each([
    [{ search: { term: "x" } }],
    [{ name: "search", arguments: { term: "x" } }],
    [{ tool: "search", data: { term: "x" } }],
    [{ limit: 1, args: { term: "x" } }],
    [{ arguments: { limit: "many" } }],
    [{ arguments: '{"term": "x' }],
    [{ arguments: { term: "x" } }, { repair: false }],
  ])("is refused in %j", async (args, options = {}) => {
    expect((await attempt(schema, args, options)).result.error.kind).toBe("invalid-arguments");
  });

  test.each([
    [schema, { limit: 1, args: { other: "x" } }],
    [schema, { limit: 1, origin: { term: "x" } }],
    [{ type: "object", properties: { term: string, input: {} } }, { input: { term: "x" } }],
    [
      { type: "object", properties: { term: string }, additionalProperties: { type: "object" } },
      { input: { term: "x" } },
    ],
    [
      object({ it: { anyOf: [{ type: "object", properties: { term: string } }, object({ input: {} })] } }),
      { it: { input: { term: "x" } } },
    ],
  ])("is no wrapper for %j in %j", async (parameters, args) => {
    expect((await attempt(parameters, args)).received).toEqual([args]);
  });
});

describe("a misspelt key that an open schema allows", () => {
  const properties = {
    olderThanDays: { type: "integer", default: 0 },
    dryRun: { type: "boolean" },
    title: string,
  };
  const schema = {
    type: "object",
    properties: { ...properties, rules: { type: "array", items: { properties } } },
  };

  test("is repaired if it differs only in case or separators", async () => {
    const { result, received } = await attempt(schema, {
      older_than_days: "30",
      rules: [{ dry_run: true, olderThanDays: 1 }],
    });
    expect(received).toEqual([{ olderThanDays: 30, rules: [{ dryRun: true, olderThanDays: 1 }] }]);
    expect(result.repairs.filter(({ kind }) => kind === "key-spelling")).toHaveLength(2);
  });

  test.each([
    [{ dryRn: true }, "dryRun"],
    [{ olderThan: 30 }, "olderThanDays"],
    [{ rules: [{ titel: "a" }] }, "title"],
    [{ dry_run: true }, "dryRun", { repair: false }],
  ])("is refused in %j", async (args, meant, options = {}) => {
    expect((await attempt(schema, args, options)).result.text).toContain(`did you mean "${meant}"?`);
  });

  test.each([
    [schema, { olderThanDays: 1, title2: "a", titleColor: "b", source: "c" }],
    [{ type: "object", properties: { billingEmail: string } }, { email: "a" }],
    [
      { ...schema, additionalProperties: true },
      { olderThanDays: 1, dry_run: true },
    ],
  ])("is not seen in a key that may be meant", async (parameters, args) => {
    expect((await attempt(parameters, args)).received).toEqual([args]);
  });
});
