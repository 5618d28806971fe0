import { describe, expect, test } from "@jest/globals";
import { audio, document, image, LLMError, ToolError, ToolResult } from "toolcrib";
import { simple } from "./tools.js";

const returning = (value, options?, callOptions?) => simple("t", () => value, options).call({}, callOptions);
const PNG = Uint8Array.from([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10]);

class Point {
  x = 1;
  move() {}
}

test.each([
  ["text", "hi", "hi", "hi"],
  ["an object", { a: [1, null] }, '{"a":[1,null]}', { a: [1, null] }],
  ["null", null, "null", null],
  ["false", false, "false", false],
  ["NaN", NaN, "NaN", null],
  ["nothing", undefined, "Done. The tool returned no value.", undefined],
  ["a bigint", 2n ** 64n, "18446744073709551616", "18446744073709551616"],
  ["a Date", new Date(0), "1970-01-01T00:00:00.000Z", "1970-01-01T00:00:00.000Z"],
  ["a Map of Sets", new Map([["a", new Set([1n])]]), '{"a":["1"]}', { a: ["1"] }],
  ["a Map with other keys", new Map([[1, "a"]]), '[[1,"a"]]', [[1, "a"]]],
  ["bytes", { data: Buffer.from("hi") }, '{"data":"aGk="}', { data: "aGk=" }],
  ["a URL", [new URL("https://example.com")], '["https://example.com/"]', ["https://example.com/"]],
  ["an instance", new Point(), '{"x":1}', { x: 1 }],
  [
    "an error",
    Object.assign(new Error("no"), { token: "t" }),
    '{"name":"Error","message":"no"}',
    { name: "Error", message: "no" },
  ],
  ["undefined members", { a: undefined, b: [undefined] }, '{"b":[null]}', { b: [null] }],
  ["a service's own failure", { ok: false, text: "x" }, '{"ok":false,"text":"x"}', { ok: false, text: "x" }],
])("%s has a sensible text and JSON form", async (_, value, text, json) => {
  const result = await returning(value);
  expect([result.ok, result.text, result.json]).toEqual([true, text, json]);
  expect(result.value).toBe(value);
});

test("a circular value is an execution error, and a repeated one is not", async () => {
  const shared = { at: new Date(0) };
  expect((await returning([shared, shared])).ok).toBe(true);
  const circular = { shared, self: new Map() };
  circular.self.set("again", circular);
  const causes = [];
  const result = await returning(circular, {}, { onError: (cause) => causes.push(cause.message) });
  expect(result.error.kind).toBe("execution");
  expect(causes).toEqual([expect.stringContaining("circular")]);
  expect((await returning(circular, { toText: () => "a loop" })).text).toBe("a loop");
});

test("toText replaces the JSON too, unless the author asks for both", async () => {
  const toText = ({ n }) => `${n} found`;
  const value = { n: 2 };
  expect(await returning(value, { toText })).toMatchObject({ text: "2 found", json: "2 found", value });
  for (const both of [{ keepJson: true }, { output: { type: "object" } }])
    expect(await returning(value, { toText, ...both })).toMatchObject({ text: "2 found", json: { n: 2 } });
});

test("long text is cut with a notice, and the value stays whole", async () => {
  const value = "x".repeat(100_001);
  const result = await returning(value);
  expect(result.text).toBe(
    `${value.slice(1)}\n[The result was cut here: truncated to 100000 of 100001 characters.]`,
  );
  expect(result.value).toBe(value);
  expect((await returning("a😀b", {}, { maxResultChars: 2 })).text).toMatch(/^a\n\[/);
});

test("a tool may return a result of its own", async () => {
  const success = await simple("t", () => ToolResult.success("other", 5, { text: "five" })).call(
    '{"n": "1"}',
  );
  expect(success).toMatchObject({
    ok: true,
    name: "t",
    value: 5,
    text: "five",
    repairs: [{ kind: "scalar-type" }],
  });
  const failure = await returning(ToolResult.failure("other", new ToolError("denied", "Not today.")));
  expect(failure).toMatchObject({ ok: false, name: "t", text: "Not today.", error: { kind: "denied" } });
});

test("an error that a tool returns in a failure is treated as thrown", async () => {
  const causes = [];
  const result = await returning(
    ToolResult.failure("t", new Error("db down")),
    {},
    { exposeErrors: true, onError: (cause) => causes.push(cause.message) },
  );
  expect([result.text, causes]).toEqual(["Tool execution failed: db down", ["db down"]]);
});

test("ToolResult.failure masks any error that is not meant for the model", () => {
  expect(ToolResult.failure("t", new Error("secret")).text).toBe("Tool execution failed");
  expect(ToolResult.failure("t", new LLMError("Try Oslo.")).text).toBe("Try Oslo.");
});

describe("content", () => {
  const picture = { type: "image", data: "iVBORw0KGgo=", mimeType: "image/png" };

  test.each([
    ["alone", image(PNG), "[image: image/png]"],
    ["with text", ["A chart.", image(PNG.buffer), { n: 1 }], 'A chart.\n{"n":1}'],
    [
      "inside an object",
      { chart: image("data:image/png;base64,iVBORw0KGgo=") },
      '{"chart":"[image: image/png]"}',
    ],
  ])("%s stays out of the text", async (_, value, text) => {
    const result = await returning(value);
    expect([result.text, result.content]).toEqual([text, [picture]]);
  });

  test("keeps its type and name", async () => {
    const { content } = await returning([
      audio("AAAA", "audio/wav"),
      document(Buffer.from("%PDF-"), undefined, { name: "a.pdf" }),
    ]);
    expect(content).toEqual([
      { type: "audio", data: "AAAA", mimeType: "audio/wav" },
      { type: "document", data: "JVBERi0=", mimeType: "application/pdf", name: "a.pdf" },
    ]);
  });

  test("is not recognised by its shape", async () => {
    expect((await returning(picture)).content).toBeUndefined();
  });

  test("refuses what it would have to guess", () => {
    expect(() => document("plain words", "text/plain")).toThrow(/not base64/);
    expect(() => image(new Uint8Array(4))).toThrow(/MIME type/);
  });
});
