import { describe, expect, jest, test } from "@jest/globals";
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
  ["NaN", NaN, "NaN", "NaN"],
  ["a number without end", { left: -Infinity }, '{"left":"-Infinity"}', { left: "-Infinity" }],
  ["nothing", undefined, "Done. The tool returned no value.", undefined],
  ["a bigint", 2n ** 64n, "18446744073709551616", "18446744073709551616"],
  ["a Date", new Date(0), "1970-01-01T00:00:00.000Z", "1970-01-01T00:00:00.000Z"],
  ["a Map of Sets", new Map([["a", new Set([1n])]]), '{"a":["1"]}', { a: ["1"] }],
  ["a Map with other keys", new Map([[1, "a"]]), '[[1,"a"]]', [[1, "a"]]],
  ["bytes", { data: Buffer.from("hi") }, '{"data":"aGk="}', { data: "aGk=" }],
  ["a URL", [new URL("https://example.com")], '["https://example.com/"]', ["https://example.com/"]],
  ["an instance", new Point(), '{"x":1}', { x: 1 }],
  ["undefined members", { a: undefined, b: [undefined] }, '{"b":[null]}', { b: [null] }],
  ["a service's own failure", { ok: false, text: "x" }, '{"ok":false,"text":"x"}', { ok: false, text: "x" }],
])("%s has a sensible text and JSON form", async (_, value, text, json) => {
  const result = await returning(value);
  expect([result.ok, result.text, result.json]).toEqual([true, text, json]);
  expect(result.value).toBe(value);
});

test("a back reference is a marker, and a repeated value is written again", async () => {
  const shared = { n: 1 };
  const order = { a: shared, b: shared, lines: new Map() };
  order.lines.set("first", { order });
  expect((await returning(order)).json).toEqual({
    a: shared,
    b: shared,
    lines: { first: { order: "[circular]" } },
  });
});

describe("an error inside a result", () => {
  const secret = () => Object.assign(new Error("secret"), { token: "secret", toJSON: () => "secret" });

  test("is masked, and reaches onError once", async () => {
    const [error, onError] = [secret(), jest.fn()];
    const middleware = [
      async (_, next) => ((result) => ({ ...result, value: [result.value] }))(await next()),
    ];
    const result = await returning({ error }, {}, { onError, middleware });
    expect(result.json).toEqual([{ error: { name: "Error", message: "Tool execution failed" } }]);
    expect(onError.mock.calls.map(([cause]) => cause === error)).toEqual([true]);
  });

  test.each([
    ["an LLMError", new LLMError("Try Oslo."), {}, "Try Oslo."],
    ["mapError", secret(), { mapError: () => "Out of stock." }, "Out of stock."],
    ["exposeErrors", secret(), { exposeErrors: true, onError() {} }, "Tool execution failed: secret"],
  ])("is shown through %s, as a thrown one is", async (_, error, policy, message) => {
    for (const value of [[error], ToolResult.success("t", [error])])
      expect((await returning(value, {}, policy)).json).toEqual([{ name: "Error", message }]);
  });
});

describe("work that was done", () => {
  test.each([
    ["a promise", { later: Promise.resolve(1) }, {}],
    ["a toJSON that throws", { toJSON: () => JSON.parse("") }, {}],
    ["a toText that throws", 1, { toText: () => JSON.parse("") }],
  ])("is a success that says so, if %s keeps its result from being written", async (_, value, options) => {
    const onError = jest.fn();
    const result = await returning(value, options, { onError });
    expect(result).toMatchObject({ ok: true, value, text: expect.stringMatching(/tool ran.*Do not repeat/) });
    expect([result.json, onError.mock.calls.length]).toEqual([undefined, 1]);
  });

  test("is mentioned if middleware fails afterwards", async () => {
    const middleware = [async (_, next) => (await next()).missing.member];
    expect((await returning(1, {}, { middleware, onError() {} })).text).toMatch(/tool ran.*Do not repeat/);
  });
});

test("a generator does its work as it is written, so what it throws is a failure", async () => {
  function* steps() {
    yield 1;
    throw new LLMError("No more.");
  }
  expect(await returning(steps())).toMatchObject({ ok: false, text: "No more." });
});

test("a returned function is no success", async () => {
  const onError = jest.fn();
  expect((await returning(() => "sent", {}, { onError })).error.kind).toBe("execution");
  expect(onError.mock.calls[0][0].message).toMatch(/returned a function.*Call it/);
});

describe("a result past maxResultChars", () => {
  const rows = Array.from({ length: 500 }, (_, id) => ({ id, note: 'a "quoted", [note]' }));
  const logging = [(_, next) => next()];

  test.each([
    ["an array", rows, (json) => json, "items"],
    ["a page", { page: { rows }, total: 500 }, (json) => json.page.rows, "items of `page.rows`"],
    ["a set", new Set(rows), (json) => json, "items"],
  ])("of %s ends on a whole item, and says how many are left", async (_, value, rowsOf, items) => {
    for (const policy of [{}, { middleware: logging }]) {
      const result = await returning(value, {}, { maxResultChars: 1000, ...policy });
      const [json, notice] = result.text.split("\n");
      const shown = rowsOf(JSON.parse(json));
      expect(shown).toEqual(rows.slice(0, shown.length));
      expect([json.length <= 1000, json.length > 950, result.json]).toEqual([true, true, undefined]);
      expect(notice).toContain(`${shown.length} of 500 ${items}, with ${500 - shown.length} more left`);
    }
  });

  test("is not read beyond that, and shared parts are not expanded", async () => {
    let reads = 0;
    let tree = {
      get leaf() {
        return reads++;
      },
    };
    for (let depth = 0; depth < 100; depth++) tree = { left: tree, right: tree };
    expect((await returning(tree, {}, { maxResultChars: 2000 })).text).toMatch(/cut here/);
    expect(reads).toBeLessThan(200);
  });

  test("reaches middleware whole", async () => {
    const middleware = [
      async (_, next) => ((result) => ({ ...result, json: result.json.length }))(await next()),
    ];
    expect((await returning(rows, {}, { maxResultChars: 100, middleware })).text).toBe("500");
  });
});

test("a chain of objects that is deeper than the stack is marked", async () => {
  let chain = {};
  for (let id = 0; id < 50_000; id++) chain = { next: chain };
  expect((await returning(chain, {}, { serialize: (value) => value })).text).toContain('"[too deep]"');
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
