import { afterEach, describe, expect, jest, test } from "@jest/globals";
import { LLMError, ToolBoxSet } from "toolcrib";
import { largeResults } from "toolcrib/results";
import { names, simple } from "../call/tools.js";

afterEach(() => void jest.restoreAllMocks());

const ROWS = Array.from({ length: 300 }, (_, id) => ({ id, name: `İ😀 row ${id}`, card: "4242" }));
const TEXT = JSON.stringify(ROWS);
const rows = simple("rows", ({ n }) => ROWS.slice(0, n));
const handleIn = ({ text }) => /handle "(\w+)"/.exec(text)[1];

async function stored(box, options = {}, name = "rows") {
  const handle = handleIn(await box.call(name, {}, options));
  return async (args = {}, as = options) => (await box.call("read_result", { handle, ...args }, as)).text;
}

async function allPages(read) {
  let whole = "";
  for (;;) {
    const text = await read({ offset: whole.length });
    const footer = /\n\[\d+ characters remain. Continue with offset (\d+).\]$/.exec(text);
    expect([text.length <= 1000, text.isWellFormed()]).toEqual([true, true]);
    whole += text.slice(0, footer?.index);
    if (!footer) return whole;
    expect(Number(footer[1])).toBe(whole.length);
  }
}

describe("a result past maxResultChars", () => {
  const box = largeResults(rows, { maxResultChars: 1000, previewChars: 100 });

  test("becomes a preview without `json`, and a short one is unchanged", async () => {
    const result = await box.call("rows");
    expect(result.text).toContain(
      `${TEXT.slice(0, 100)}\n[The result was cut here, at offset 100 of ${TEXT.length}`,
    );
    expect([result.json, result.value, names(box)]).toEqual([undefined, ROWS, ["rows", "read_result"]]);
    expect(await box.call("rows", { n: 2 })).toEqual(await rows.call({ n: 2 }));
  });

  test("can be paged through without loss", async () => {
    expect(await allPages(await stored(box))).toBe(TEXT);
  });

  test("can be searched for a text, which is not a pattern", async () => {
    const read = await stored(box);
    const [, offset, around] = /^\[offset (\d+)\] (.*row 299.*)$/.exec(await read({ find: "ROW 299" }));
    expect(TEXT.slice(Number(offset))).toBe(around);
    expect(await read({ find: "row" })).toMatch(/more matches. Continue with offset \d+.\]$/);
    expect(await read({ find: "row.*" })).toBe('No match for "row.*".');
  });

  test.each([
    [{ path: "/7/name" }, "İ😀 row 7"],
    [{ path: "/7/nam" }, 'There is nothing at that path. /7 has the keys "id", "name", "card".'],
    [{ path: "/300" }, "There is nothing at that path. The result is an array of length 300."],
    [{ path: "$.a" }, '`path` must be a JSON Pointer, such as "/items/0/name".'],
    [{ offset: 1e6 }, `The offset is past the end: there are ${TEXT.length} characters.`],
  ])("answers %j", async (args, text) => expect(await (await stored(box))(args)).toBe(text));

  test("is kept also if it is a stream or an error", async () => {
    const stream = simple("stream", async function* () {
      yield* ROWS;
    });
    const fail = simple("fail", () => Promise.reject(new LLMError(TEXT)));
    const box = largeResults([stream, fail], { maxResultChars: 1000 });
    for (const name of ["stream", "fail"]) expect(await allPages(await stored(box, {}, name))).toBe(TEXT);
  });

  test("follows a smaller limit of an outer level, and is stored as its middleware left it", async () => {
    const redact = async ({ name }, next) => {
      const result = await next();
      return name === "rows" ? { ...result, value: result.value.map(({ id }) => ({ id })) } : result;
    };
    const outer = new ToolBoxSet(largeResults(rows), { maxResultChars: 1000, middleware: [redact] });
    expect((await outer.call("rows")).text.length).toBeLessThanOrEqual(1000);
    expect(await allPages(await stored(outer))).toBe(JSON.stringify(ROWS.map(({ id }) => ({ id }))));
  });
});

describe("a handle", () => {
  const box = largeResults(rows, { maxResultChars: 1000 });
  const GONE = /^No result has this handle/;
  class User {
    #id;
    role = "member";
    constructor(id) {
      this.#id = id;
    }
    get id() {
      return this.#id;
    }
  }
  const user = new User(1);
  const circular = () => ((data) => Object.assign(data, { data }))({});
  const [map, loop, who] = [new Map([["user", 1]]), circular(), () => 1];

  test.each([
    ["equal data", { user: 1 }, { user: 1 }, { user: 2 }],
    ["no data", undefined, undefined, { user: 2 }],
    ["a Map", { map }, { map }, { map: new Map([["user", 2]]) }],
    ["a class with private state", { user }, { user }, { user: new User(2) }],
    ["a function", { who }, { who }, { who: () => 2 }],
    ["circular data", loop, loop, circular()],
  ])("belongs to its caller, known by %s", async (_, data, same, other) => {
    const read = await stored(box, { data });
    expect(await read({ path: "/0/id" }, { data: same })).toBe("0");
    expect(await read({}, { data: other })).toMatch(GONE);
  });

  test("`callerId` says who the caller is, and without an answer nothing is stored", async () => {
    const box = largeResults(rows, { maxResultChars: 1000, callerId: (data) => data.user });
    const read = await stored(box, { data: { user: "kim", request: 1 } });
    expect(await read({ path: "/0/id" }, { data: { user: "kim", request: 2 } })).toBe("0");
    const onError = jest.fn();
    expect(await box.call("rows", {}, { data: {}, onError })).toMatchObject({
      ok: true,
      text: expect.stringContaining("truncated"),
    });
    expect(onError.mock.calls[0][0].message).toMatch(/callerId/);
  });

  test("expires, and the oldest gives way when the store is full", async () => {
    const box = largeResults(rows, {
      maxResultChars: 1000,
      maxStoredChars: TEXT.length * 6,
      expiresInMs: 1e6,
    });
    const readers = [];
    for (let count = 0; count < 6; count++) readers.push(await stored(box));
    expect([await readers[0](), await readers[1]({ path: "/0/id" })]).toEqual([
      expect.stringMatching(GONE),
      "0",
    ]);
    jest.spyOn(Date, "now").mockReturnValue(Date.now() + 1e6);
    expect(await readers[5]()).toMatch(GONE);
  });

  test("a result too large for the store says so wherever it is read", async () => {
    const box = largeResults(rows, { maxResultChars: 1000, maxStoredChars: 10_000 });
    expect((await box.call("rows")).text).toMatch(/only its start/);
    const read = await stored(box);
    for (const args of [{}, { find: "row 299" }, { find: "row 1" }, { path: "/0/id" }]) {
      const text = await read(args);
      expect([text.length <= 1000, text]).toEqual([
        true,
        expect.stringMatching(/^\[Only the start of this result/),
      ]);
    }
  });
});

test("`path` reads any JSON, and keeps long integers exact", async () => {
  const json = `{"user":{"id":12345678901234567891},"emoji":":smile:","mass":6e24,"rows":${TEXT}}`;
  const read = await stored(
    largeResults(
      simple("rows", () => json),
      { maxResultChars: 1000 },
    ),
  );
  expect(await Promise.all(["/user", "/user/id", "/emoji", "/mass"].map((path) => read({ path })))).toEqual([
    '{"id":12345678901234567891}',
    "12345678901234567891",
    ":smile:",
    "6e+24",
  ]);
});

test("a store too small for any long result is refused", () => {
  expect(() => largeResults(rows, { maxStoredChars: 400_000 })).toThrow(/nothing would be stored/);
});

test("a `callerId` of NaN, which every caller would share, gives no handle", async () => {
  const box = largeResults(rows, { maxResultChars: 1000, callerId: (data) => Number(data.user) });
  const { text } = await box.call("rows", {}, { data: { user: "kim" }, onError() {} });
  expect([text.includes("truncated to"), text.includes("handle")]).toEqual([true, false]);
});
