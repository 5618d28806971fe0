import { describe, expect, test } from "@jest/globals";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import fc from "fast-check";
import { ToolResult } from "toolcrib";
import { serveHttp } from "toolcrib/mcp";
import { closing, ERAS, officialClient, overHttp, tool } from "./support.js";

const object = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});
const [string, number] = [{ type: "string" }, { type: "number" }];
const order = {
  ...object(
    {
      id: number,
      status: { enum: ["new", "paid"] },
      note: string,
      paidAt: { type: ["string", "null"], format: "date-time" },
      isGift: { type: "boolean" },
      customer: { $ref: "#/$defs/Customer" },
      lines: { type: "array", items: object({ price: number, note: string }, ["price"]) },
    },
    ["id", "status", "paidAt", "customer", "lines"],
  ),
  $defs: { Customer: object({ name: string }) },
};
const SCHEMAS = {
  order,
  number,
  string: { ...string, minLength: 3 },
  list: { type: "array", items: object({ id: number }), minItems: 1 },
  choice: { type: "string", enum: ["a", "b"] },
  record: { type: "object", additionalProperties: number },
  nullable: { anyOf: [object({ id: number }), { type: "null" }] },
  union: { oneOf: [object({ id: number }), object({ note: string })] },
  reference: { $ref: "#/$defs/Counts", $defs: { Counts: { type: "object", additionalProperties: number } } },
  tree: { type: "array", items: { $ref: "#" } },
  tuple: { $schema: "http://json-schema.org/draft-07/schema#", type: "array", items: [number, string] },
};

describe.each([...ERAS, "version 1"])("a %s client", (era) => {
  async function serve(schemas, policy = {}) {
    const errors: Error[] = [];
    const tools = Object.entries(schemas).map(([name, output]) =>
      tool(name, ({ value }) => value, { output }),
    );
    const { url } = closing(await serveHttp(tools, { onError: (cause) => errors.push(cause), ...policy }));
    const client =
      era === "version 1"
        ? closing(new ClientV1({ name: "test", version: "1" }))
        : await officialClient(era, overHttp(url));
    if (era === "version 1") await client.connect(new TransportV1(new URL(url)));
    // A client checks structured content only against a list that it has seen.
    const listed = (await client.listTools()).tools;
    return { listed, errors, call: (name, value) => client.callTool({ name, arguments: { value } }) };
  }

  test("gets an entity with nulls, an unloaded relation and a driver's types as a success", async () => {
    const { call, errors } = await serve({ order });
    const result = await call("order", {
      id: 1,
      status: "new",
      note: null,
      paidAt: null,
      isGift: 0,
      lines: [{ price: "12.50", note: null }],
      version: 3,
    });
    expect(result.isError).toBeUndefined();
    expect(result.structuredContent).toEqual({
      id: 1,
      status: "new",
      paidAt: null,
      isGift: false,
      lines: [{ price: 12.5 }],
      version: 3,
    });
    expect(errors.map(({ message }) => message)).toEqual([expect.stringMatching(/order.*customer/s)]);
  });

  test("gets a result that fits unchanged, and nothing is reported", async () => {
    const { call, errors, listed } = await serve({ order });
    const value = { id: 1, status: "new", paidAt: null, customer: { name: "Ada" }, lines: [] };
    expect((await call("order", value)).structuredContent).toEqual(value);
    expect(errors).toEqual([]);
    expect(Object.keys(listed[0].outputSchema.properties)).toEqual(Object.keys(order.properties));
  });

  test.each([
    ["a tuple", false, [1, "a"]],
    ["a tuple with a rest element", string, [1, "a", "b"]],
  ])("gets %s of draft 2020-12", async (_case, items, pair) => {
    const tuple = object({ pair: { type: "array", prefixItems: [number, string], items } });
    const { call } = await serve({ tuple });
    expect((await call("tuple", { pair })).structuredContent).toEqual({ pair });
  });

  test.each([
    ["a draft 7 tuple without $schema", { type: "array", items: [number, string] }, [1, "a"]],
    ["nullable beside a type", { ...string, nullable: true }, null],
    ["nullable without a type", { allOf: [string], nullable: true }, "a"],
    ["an id of draft 4", { ...string, id: "name" }, "a"],
  ])("gets a result whose schema has %s", async (_case, schema, value) => {
    const { call } = await serve({ get: object({ value: schema }) });
    expect((await call("get", { value })).content).toEqual([
      { type: "text", text: JSON.stringify({ value }) },
    ]);
  });

  test("gets the results of two tools whose schemas have the same $id", async () => {
    const [a, b] = [number, string].map((id) => ({ $id: "https://example.com/result", ...object({ id }) }));
    const { call } = await serve({ a, b });
    const results = [await call("a", { id: 1 }), await call("b", { id: "x" })];
    expect(results.map(({ structuredContent }) => structuredContent)).toEqual([{ id: 1 }, { id: "x" }]);
  });

  test("gets the properties that fit, and the whole text, if one cannot be made to fit", async () => {
    const value = { id: "9007199254740993", status: "new" };
    const result = await (await serve({ order })).call("order", value);
    expect(result.structuredContent).toEqual({ status: "new", _unstructured: JSON.stringify(value) });
  });

  test("gets nothing past maxResultChars, which is not a fault of the tool", async () => {
    const { call, errors } = await serve(SCHEMAS, { maxResultChars: 100 });
    for (const name of Object.keys(SCHEMAS)) {
      const result = await call(name, { note: `${"x".repeat(5000)}END` });
      expect(result.isError).toBeUndefined();
      expect(JSON.stringify(result)).not.toContain("END");
      expect(JSON.stringify(result.structuredContent)).toContain("was cut");
    }
    expect(errors).toEqual([]);
  });

  test.each([
    ["a new result", (result) => ToolResult.success(result.name, "[redacted]")],
    ["new text", (result) => ({ ...result, text: "[redacted]" })],
  ])("gets nothing that middleware replaced with %s", async (_case, redact) => {
    const { call } = await serve(SCHEMAS, { middleware: [async (_call, next) => redact(await next())] });
    for (const name of Object.keys(SCHEMAS)) {
      const result = await call(name, { note: "hunter2" });
      expect(result).toMatchObject({ content: [{ text: "[redacted]" }] });
      expect(result.isError).toBeUndefined();
      expect(JSON.stringify(result)).not.toContain("hunter2");
    }
  });

  test("never throws or gets an error, whatever a tool returns", async () => {
    const { call, listed } = await serve(SCHEMAS);
    expect(listed.filter(({ outputSchema }) => !outputSchema)).toEqual([]);
    const anything = fc.anything({
      key: fc.constantFrom("id", "note", "lines", "_unstructured"),
      maxDepth: 2,
      values: [fc.constantFrom(null, 0, 1.5, "", "7", true)],
    });
    for (const name of Object.keys(SCHEMAS)) {
      for (const value of [undefined, null, "text", ...fc.sample(anything, { numRuns: 6, seed: 1 })])
        expect((await call(name, value)).isError).toBeUndefined();
    }
  });

  test("gets an input schema without a union at its root, which is still enforced", async () => {
    const parameters = { type: "object", oneOf: [object({ id: number }), object({ note: string })] };
    const { url } = closing(await serveHttp(tool("find", () => "found", { parameters })));
    const client = await officialClient(era, overHttp(url));
    const [{ inputSchema }] = (await client.listTools()).tools;
    expect([inputSchema.oneOf, Object.keys(inputSchema.properties)]).toEqual([undefined, ["id", "note"]]);
    expect((await client.callTool({ name: "find", arguments: {} })).isError).toBe(true);
  });
});
