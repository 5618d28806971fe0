import { describe, expect, jest, test } from "@jest/globals";
import {
  formatOutput,
  functionTool,
  image,
  LLMError,
  prefixed,
  ToolBoxSet,
  ToolResult,
  toToolBox,
} from "toolcrib";
import { simple } from "./tools.js";

const user = () => ({ name: "Ada", hash: "secret" });
const redact = ({ hash: _, ...rest }) => rest;
const editing = (edit) => ({ middleware: [async (_, next) => edit(await next())] });
const failing = simple("t", () => Promise.reject(new RangeError("secret")));

describe("serialize", () => {
  test.each([
    ["a value", simple("t", user)],
    ["a result that the tool built", simple("t", () => ToolResult.success("t", user()))],
    ["the result of another call", simple("t", () => simple("u", user).call())],
    ["toText", simple("t", user, { toText: JSON.stringify })],
  ])("shapes the text and JSON of %s, and leaves the value", async (_, tool) => {
    const result = await tool.call({}, { serialize: redact });
    expect([result.text, result.value]).toEqual(['{"name":"Ada"}', user()]);
    expect(JSON.stringify(result.json)).not.toContain("secret");
  });

  test("of every level runs, the innermost first", async () => {
    const set = new ToolBoxSet([simple("t", user)], { serialize: redact });
    expect((await set.call("t", {}, { serialize: Object.keys })).json).toEqual(["name"]);
  });

  test("leaves media, and a box's own text, as they are", async () => {
    const serialize = (value) => JSON.parse(JSON.stringify(value));
    expect(
      (await simple("t", () => ["A chart.", image("AAAA", "image/png")]).call({}, { serialize })).content,
    ).toHaveLength(1);
    const call = async (name) => ({ ok: true, name, text: "Ada", json: user(), value: user() });
    const set = new ToolBoxSet([{ definitions: () => [simple("t").definition], call }], {
      serialize: redact,
    });
    expect(await set.call("t")).toMatchObject({ text: "Ada", json: { name: "Ada" } });
  });

  test("that throws lets nothing out", async () => {
    const result = await simple("t", user).call({}, { serialize: () => JSON.parse(""), onError() {} });
    expect(result).toMatchObject({ ok: true, text: expect.stringMatching(/^The tool ran/) });
    expect(JSON.stringify(result)).not.toContain("secret");
  });
});

describe("a result that middleware edits", () => {
  test.each([
    ["value", (result) => ({ ...result, value: redact(result.value) }), '{"name":"Ada"}', { name: "Ada" }],
    ["json", (result) => ({ ...result, json: redact(result.json) }), '{"name":"Ada"}', { name: "Ada" }],
    ["text", (result) => ({ ...result, text: "Ada" }), "Ada", "Ada"],
    ["value and text", (result) => ({ ...result, value: 1, text: "one" }), "one", 1],
    [
      "text, by adding to it",
      (result) => ({ ...result, text: `${result.text}!` }),
      `${JSON.stringify(user())}!`,
      user(),
    ],
  ])("in its %s stays consistent", async (_, edit, text, json) => {
    const result = await prefixed(simple("t", user), "x_").call("x_t", {}, editing(edit));
    expect([result.text, result.json]).toEqual([text, json]);
  });

  test("in place, or after another has redacted the text, shows no more than that", async () => {
    const inPlace = async (_, next) => Object.assign(await next(), { text: "Ada" });
    const adding = editing((result) => ({ ...result, value: { ...result.value, ms: 1 } })).middleware;
    for (const middleware of [[inPlace], [...adding, inPlace]])
      expect(await simple("t", user).call({}, { middleware })).toMatchObject({ text: "Ada", json: "Ada" });
  });

  test.each([
    ["text", (result) => ({ ...result, text: result.text.replace("secret", "x") })],
    ["json", (result) => ({ ...result, json: { ...result.json, hash: "x" } })],
  ])("in its %s is what outer middleware, the display and its JSON get", async (_, edit) => {
    const adding = editing((result) => ({ ...result, value: { ...result.value, ms: 1 } })).middleware;
    const tool = simple("t", user, { display: { output: JSON.stringify } });
    const inner = await tool.call({}, editing(edit));
    const outer = await tool.call({}, { middleware: [...adding, ...editing(edit).middleware] });
    expect(outer.json).toEqual({ name: "Ada", hash: "x", ms: 1 });
    for (const result of [inner, outer])
      expect(
        [formatOutput(result), formatOutput(result, { tools: tool }), JSON.stringify(result)].join(),
      ).not.toContain("secret");
  });

  test("keeps words that inner middleware put around the text", async () => {
    const edits = [
      (result) => ({ ...result, value: redact(result.value) }),
      (result) => ({ ...result, text: `<${result.text}>` }),
    ];
    const middleware = edits.flatMap((edit) => editing(edit).middleware);
    expect((await simple("t", user).call({}, { middleware })).text).toBe('<{"name":"Ada"}>');
  });

  test("may come from a cache that holds it as JSON, and is not serialized twice", async () => {
    const serialize = ({ cents }) => ({ cents: cents / 100 });
    const tool = simple("t", () => ({ cents: 500 }));
    const stored = JSON.stringify(await tool.call({}, { serialize }));
    expect((await tool.call({}, { serialize, middleware: [() => JSON.parse(stored)] })).json).toEqual({
      cents: 5,
    });
  });

  test("keeps the text that it gives a failure, and cannot end a pause", async () => {
    const rewriting = editing(() => ({
      ...ToolResult.failure("t", new Error("secret")),
      text: "Try tomorrow.",
    }));
    expect((await simple("t").call({}, { ...rewriting, onError() {} })).text).toBe("Try tomorrow.");
    const pausing = { ...rewriting, needsApproval: true, approve: () => "later" };
    expect((await simple("t").call({}, pausing)).error.kind).toBe("pending");
  });

  test("loses the media of a value that it replaces", async () => {
    const tool = simple("t", () => image("AAAA", "image/png"));
    const result = await tool.call(
      {},
      editing((given) => ({ ...given, value: "No." })),
    );
    expect([result.text, result.content]).toEqual(["No.", undefined]);
  });
});

test.each([
  ["plain data", simple("t", () => ["x".repeat(50)])],
  ["JSON beside a short text", simple("t", () => ["x".repeat(50)], { toText: () => "ok", keepJson: true })],
  ["a built result", simple("t", () => ToolResult.success("t", ["x".repeat(50)], { text: "ok" }))],
])("maxResultChars bounds the json of %s", async (_, tool) => {
  const result = await tool.call({}, { maxResultChars: 20 });
  expect([result.ok, "json" in result, result.value]).toEqual([true, false, ["x".repeat(50)]]);
});

describe("mapError", () => {
  test("gives the model its text, or masks the error", async () => {
    const onError = jest.fn();
    const mapError = (error) => (error instanceof RangeError ? "Out of range." : undefined);
    expect(await failing.call({}, { mapError, onError })).toMatchObject({
      text: "Out of range.",
      error: { kind: "llm" },
    });
    expect((await failing.call({}, { mapError() {}, onError })).text).toBe("Tool execution failed");
    expect(onError).toHaveBeenCalledTimes(1);
  });

  test("of an outer level gets what an inner one masks", async () => {
    const set = new ToolBoxSet([failing], { mapError() {} });
    expect((await set.call("t", {}, { mapError: () => "Outer." })).text).toBe("Outer.");
  });

  test.each([[() => JSON.parse("")], [async () => "late"]])(
    "that fails masks the error",
    async (mapError) => {
      const onError = jest.fn();
      expect((await failing.call({}, { mapError, onError })).text).toBe("Tool execution failed");
      expect(onError).toHaveBeenCalledTimes(2);
    },
  );
});

describe("a failure that middleware returns", () => {
  test("reaches onError once, as a tool's does", async () => {
    const cause = new Error("down");
    const onError = jest.fn();
    const middleware = [(_, next) => next(), ({ name }) => ToolResult.failure(name, cause)];
    const result = await simple("t").call({}, { middleware, onError, exposeErrors: true });
    expect([result.text, onError.mock.calls.map(([seen]) => seen)]).toEqual([
      "Tool execution failed: down",
      [cause],
    ]);
  });

  test("is no fault if it is meant for the model", async () => {
    const onError = jest.fn();
    await simple("t").call({}, { middleware: [() => ToolResult.failure("t", new LLMError("No."))], onError });
    expect(onError).not.toHaveBeenCalled();
  });
});

test.each([
  { middleware: (_, next) => next() },
  { middleware: Array(1) },
  { approve: true },
  { signal: new AbortController() },
])("the wrong option %p runs nothing, and is named to onError", async (wrong) => {
  const [execute, onError] = [jest.fn(), jest.fn()];
  const set = new ToolBoxSet([prefixed(simple("t", execute), "x_")], { middleware: [] });
  const result = await set.call("x_t", {}, { signal: new AbortController().signal, onError, ...wrong });
  expect([result.ok, execute.mock.calls]).toEqual([false, []]);
  expect(onError.mock.calls[0][0].message).toContain(`\`${Object.keys(wrong)[0]}\` must be`);
});

describe("instrument", () => {
  test("sees every call, also those refused for their name or arguments", async () => {
    const seen = [];
    const instrument = async (call, run) =>
      seen.push([call.name, (await run()).error?.kind, call.wasApproved()]);
    const set = new ToolBoxSet([simple("t")], { instrument, needsApproval: true, approve: () => true });
    for (const [name, args] of [
      ["t", {}],
      ["t", { n: [] }],
      ["u", {}],
    ])
      await set.call(name, args);
    await new Promise(setImmediate);
    expect(seen).toEqual([
      ["t", undefined, true],
      ["t", "invalid-arguments", false],
      ["u", "not-found", false],
    ]);
  });

  test.each([[() => {}], [(_, run) => [run(), run()]], [() => JSON.parse("")]])(
    "cannot make a call run twice or not at all",
    async (instrument) => {
      const execute = jest.fn(() => "ran");
      const set = new ToolBoxSet([simple("t", execute)], { instrument: (_, run) => run() });
      expect((await set.call("t", {}, { instrument, onError() {} })).text).toBe("ran");
      expect(execute).toHaveBeenCalledTimes(1);
    },
  );
});

test("middleware that wraps the value in an envelope shows no hidden member", async () => {
  const returned = user();
  const schema = {
    format: 2,
    name: "t",
    description: "",
    parameters: { type: "object" },
    bindings: [],
    hidden: [{ omit: ["hash"] }],
  };
  const inner = toToolBox(functionTool(schema, () => returned));
  const forwarding = toToolBox({
    definitions: () => inner.definitions(),
    call: (...call) => inner.call(...call),
  });
  for (const box of [inner, forwarding]) {
    const result = await box.call(
      "t",
      {},
      editing((given) => ({ ...given, value: { data: given.value } })),
    );
    expect(result.text).toBe('{"data":{"name":"Ada"}}');
    expect(
      (
        await box.call(
          "t",
          {},
          editing((given) => ({ ...given })),
        )
      ).value,
    ).toBe(returned);
  }
});
