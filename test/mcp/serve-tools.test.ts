import { describe, expect, test } from "@jest/globals";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler as sdkHandler, McpServer } from "@modelcontextprotocol/server";
import { audio, document, image, LLMError, ToolResult } from "toolcrib";
import { addToMcpServer, serveHttp } from "toolcrib/mcp";
import { closing, ERAS, listen, names, officialClient, overHttp, PNG, tool } from "./support.js";

const WAYS = {
  serveHttp: async (tools, policy) => closing(await serveHttp(tools, policy)),
  addToMcpServer(tools, policy) {
    const handler = sdkHandler(() => {
      const server = new McpServer({ name: "theirs", version: "1" });
      addToMcpServer(server, tools, policy);
      return server;
    });
    return listen(toNodeHandler(handler));
  },
};

const double = tool("double", ({ n }) => n * 2, {
  parameters: {
    type: "object",
    properties: { n: { type: "number" } },
    required: ["n"],
    additionalProperties: false,
  },
});
const says = (text, isError?) => ({ content: [{ type: "text", text }], ...(isError && { isError }) });

describe.each(Object.keys(WAYS).flatMap((way) => ERAS.map((era) => [way, era])))(
  "%s, %s client",
  (way, era) => {
    async function serve(tools, policy = {}) {
      const errors: unknown[] = [];
      const { url } = await WAYS[way](tools, { onError: (cause) => errors.push(cause), ...policy });
      const client = await officialClient(era, overHttp(url));
      // The client checks structured content only against a list that it has seen.
      const listed = (await client.listTools()).tools;
      const call = (name, args = {}, options?) => client.callTool({ name, arguments: args }, options);
      return { listed, call, errors };
    }

    test("lists property names that any provider takes, and maps them back", async () => {
      const page = { type: "object", properties: { "page[size]": { type: "number" } } };
      const parameters = {
        type: "object",
        properties: { $top: { type: "number" }, page },
        required: ["$top"],
      };
      const { listed, call } = await serve(tool("find", (args) => args, { parameters }));
      const { properties, required } = listed[0].inputSchema;
      const [top, size] = [required[0], Object.keys(properties.page.properties)[0]];
      expect(`${top} ${size}`).toMatch(/^[\w.-]{1,64} [\w.-]{1,64}$/);
      const { structuredContent } = await call("find", { [top]: 5, page: { [size]: 2 } });
      expect(structuredContent).toEqual({ $top: 5, page: { "page[size]": 2 } });
    });

    test("lists `items` on every array", async () => {
      const [text, number] = [{ type: "string" }, { type: "number" }];
      const pair = { type: "array", prefixItems: [text, number], items: false };
      const point = { type: "array", prefixItems: [number, number], maxItems: 2 };
      const properties = { pair, point, lists: { type: "array", items: { type: ["array", "null"] } } };
      const schema = { type: "object", properties };
      const { listed } = await serve(tool("draw", () => ({}), { parameters: schema, output: schema }));
      expect(listed[0].inputSchema.properties).toEqual({
        pair: { ...pair, items: { anyOf: [text, number] }, maxItems: 2 },
        point: { ...point, items: number },
        lists: { type: "array", items: { type: ["array", "null"], items: {} } },
      });
      expect(listed[0].outputSchema.properties.pair.items).toEqual({});
    });

    test("throttles progress, and sends the last value before the result", async () => {
      const rows = tool("rows", (_args, { progress }) => {
        for (let row = 1; row <= 100_000; row++) progress(row);
      });
      const seen: number[] = [];
      await (await serve(rows)).call("rows", {}, { onprogress: ({ progress }) => seen.push(progress) });
      expect(seen.length).toBeLessThan(1000);
      expect([seen[0], seen[1], seen.at(-1)]).toEqual([1, 2, 100_000]);
    });

    test("gives the calls of two clients different ids, though their requests have the same", async () => {
      const id = tool("id", (_args, { callId }) => callId);
      const [first, second] = [await (await serve(id)).call("id"), await (await serve(id)).call("id")];
      expect(first.content[0].text).not.toBe(second.content[0].text);
    });

    test("lists descriptions, schemas and annotations", async () => {
      const annotations = {
        title: "Peek",
        readOnly: true,
        destructive: false,
        idempotent: true,
        openWorld: false,
      };
      const { listed } = await serve([double, tool("peek", () => 1, { annotations })]);
      expect(listed[0]).toEqual({
        name: "double",
        description: "Does double.",
        inputSchema: double.definition.parameters,
      });
      expect(listed[1]).toMatchObject({
        title: "Peek",
        annotations: {
          readOnlyHint: true,
          destructiveHint: false,
          idempotentHint: true,
          openWorldHint: false,
        },
      });
    });

    test("repairs arguments, and gives the dispatcher's feedback on the rest", async () => {
      const { call } = await serve(double);
      expect(await call("double", { N: "21" })).toMatchObject(says("42"));
      expect(await call("double", { n: "many" })).toMatchObject(
        says((await double.call({ n: "many" })).text, true),
      );
    });

    test("masks what a tool throws, but not an LLMError", async () => {
      const secret = new Error("password=hunter2");
      const { call, errors } = await serve([
        tool("crash", () => Promise.reject(secret)),
        tool("refuse", () => Promise.reject(new LLMError("No such city."))),
      ]);
      expect(await call("crash")).toMatchObject(says("Tool execution failed", true));
      expect(await call("refuse")).toMatchObject(says("No such city.", true));
      expect(errors).toEqual([secret]);
    });

    test("runs a call only if the policy approves it", async () => {
      const paid: number[] = [];
      const pay = tool("pay", ({ amount }) => paid.push(amount), { needsApproval: true });
      const { call } = await serve(pay, { approve: ({ args }) => args.amount < 100 });
      expect((await call("pay", { amount: 500 })).isError).toBe(true);
      expect((await call("pay", { amount: 5 })).isError).toBeUndefined();
      expect(paid).toEqual([5]);
    });

    const tree = { type: "array", items: { $ref: "#" } };
    const point = { type: "object", properties: { x: { type: "number" } }, required: ["x"] };
    test.each([
      ["an array", { type: "array", items: { type: "number" } }, [1, 2]],
      ["a string", { type: "string" }, "[1]"],
      ["zero", { type: "number" }, 0],
      ["false", { type: "boolean" }, false],
      ["null for a nullable object", { anyOf: [point, { type: "null" }] }, null],
      ["an object for a nullable object", { anyOf: [point, { type: "null" }] }, { x: 1 }],
      ["a recursive array", tree, [[], [[]]]],
    ])("structured content fits the output schema: %s", async (_case, output, value) => {
      const { call, listed } = await serve(tool("get", () => value, { output }));
      expect(listed[0].outputSchema).toBeDefined();
      expect((await call("get")).structuredContent).toEqual(era === "modern" ? value : { result: value });
    });

    test("an object is structured content in its JSON form", async () => {
      const output = { type: "object", properties: { at: { type: "string", format: "date-time" } } };
      const { call } = await serve(tool("get", () => ({ at: new Date(0) }), { output }));
      expect((await call("get")).structuredContent).toEqual({ at: "1970-01-01T00:00:00.000Z" });
    });

    test("without an output schema, structured content shows no more than the text", async () => {
      const user = () => ({ name: "Ada", hash: "x" });
      const { call } = await serve([tool("all", user), tool("some", user, { toText: ({ name }) => name })]);
      expect((await call("all")).structuredContent).toEqual(user());
      expect(JSON.stringify(await call("some"))).not.toContain("hash");
    });

    test.each([
      ["a wrong type", () => ({ x: "one" }), '{"x":"one"}'],
      ["nothing", () => undefined, "Done"],
      ["no object", () => "oops", "oops"],
      ["an image", () => ["caption", image(PNG)], "caption"],
    ])(
      "a result that misses its output schema still reaches the client: %s",
      async (_case, execute, text) => {
        const { call, errors } = await serve(
          tool("get", execute, { output: { properties: point.properties } }),
        );
        const result = await call("get");
        expect(result.isError).toBeUndefined();
        expect(result.content[0]).toMatchObject({ text: expect.stringContaining(text) });
        expect(errors).toHaveLength(1);
      },
    );

    test("broken schemas cost no other tool", async () => {
      const definitions = [
        {
          name: "badOutput",
          description: "",
          parameters: { type: "object" },
          output: { $ref: "#/$defs/gone" },
        },
        { name: "badInput", description: "", parameters: { type: "object", required: "a" } },
        { name: "anything", description: "", parameters: { properties: { a: true } } },
        { name: "anything", description: "Listed twice.", parameters: { type: "object" } },
      ];
      const box = { definitions: () => definitions, call: async (name) => ToolResult.success(name, "ran") };
      const { call, listed, errors } = await serve(box);
      expect(names(listed)).toEqual(["badOutput", "anything"]);
      expect(listed[1].inputSchema).toEqual({ type: "object", properties: { a: {} } });
      expect(await call("badOutput")).toMatchObject(says("ran"));
      expect(errors).toHaveLength(2);
    });

    test("sends images, audio and documents", async () => {
      const { call } = await serve(
        tool("media", () => [
          "Here.",
          image(PNG),
          audio("AAAA", "audio/wav"),
          document("JVBERi0=", "application/pdf", { name: "a b.pdf" }),
          document(Buffer.from("æ,ø").toString("base64"), "text/csv", { uri: "file:///a.csv" }),
        ]),
      );
      expect((await call("media")).content).toEqual([
        { type: "text", text: expect.stringContaining("Here.") },
        { type: "image", data: PNG, mimeType: "image/png" },
        { type: "audio", data: "AAAA", mimeType: "audio/wav" },
        {
          type: "resource",
          resource: { uri: "attachment:///a%20b.pdf", mimeType: "application/pdf", blob: "JVBERi0=" },
        },
        { type: "resource", resource: { uri: "file:///a.csv", mimeType: "text/csv", text: "æ,ø" } },
      ]);
    });

    test("sends only progress that rises", async () => {
      const { call } = await serve(
        tool("work", (_args, { progress }) =>
          [0, 2, 2, 1, NaN, 3].forEach((done) => progress(done, 3, `at ${done}`)),
        ),
      );
      const seen: unknown[] = [];
      await call("work", {}, { onprogress: (progress) => seen.push(progress) });
      expect(seen).toEqual([0, 2, 3].map((progress) => ({ progress, total: 3, message: `at ${progress}` })));
    });

    test("maps names that MCP or its SDK refuses, and uses them in feedback", async () => {
      const own = ["a.b", "$find", "größe", "x".repeat(200), "constructor", "__proto__"];
      const box = {
        definitions: () => own.map((name) => ({ ...double.definition, name })),
        call: async (name) => ToolResult.success(name, name),
      };
      const { call, listed } = await serve(box);
      expect(listed[0].name).toBe("a.b");
      for (const [index, name] of own.entries()) {
        expect(listed[index].name).toMatch(/^[\w.-]{1,128}$/);
        expect(await call(listed[index].name, { n: 1 })).toMatchObject(says(name));
      }
      expect(JSON.stringify(await call(listed[1].name))).toContain(listed[1].name);
    });
  },
);

test("a text document is served in the character set that it declares, and as bytes if it is not in it", async () => {
  const wide = document(Buffer.from("hi", "utf16le"), "text/plain; charset=utf-16le");
  const broken = document(Uint8Array.of(0xff), "text/plain");
  const { url } = await WAYS.serveHttp(
    tool("read", () => [wide, broken]),
    {},
  );
  const { content } = await (await officialClient("modern", overHttp(url))).callTool({ name: "read" });
  expect(content.slice(1)).toMatchObject([{ resource: { text: "hi" } }, { resource: { blob: "/w==" } }]);
});
