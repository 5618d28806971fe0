import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { describe, expect, jest, test } from "@jest/globals";
import { StreamableFile } from "@nestjs/common";
import { interval, map, Observable, of, range, throwError } from "rxjs";
import { LLMError } from "toolcrib";
import { deferred, nextTurn, simple } from "./tools.js";

const returning = (value, options?) => simple("t", () => value).call({}, options);
const PNG = Uint8Array.from([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10]);
const halves = [...Buffer.from("né")].map((byte) => Buffer.from([byte]));
const typed = (body, type, status = 200) => new Response(body, { status, headers: { "content-type": type } });

async function* counting() {
  yield { n: 1 };
  yield { n: 2 };
  return "done";
}

test.each([
  ["an async generator", counting, [{ n: 1 }, { n: 2 }, "done"]],
  ["an Observable", () => of("a", "b"), ["a", "b"]],
  ["an empty Observable", () => of(), []],
  ["a stream of objects", () => Readable.from([{ n: 1 }]), [{ n: 1 }]],
  ["a stream of strings", () => Readable.from(["a", "b"]), "ab"],
  ["a stream of bytes", () => Readable.from(halves), "né"],
  ["a web stream", () => new Blob(halves).stream(), "né"],
  ["a Blob", () => new Blob(["hi"]), "hi"],
  ["a StreamableFile", () => new StreamableFile(Buffer.from("a,b"), { type: "text/csv" }), "a,b"],
  ["a JSON Response", () => Response.json({ n: 1 }), { n: 1 }],
  [
    "a Response with a long id",
    () => typed('{"id":9007199254740993}', "application/json"),
    '{"id":9007199254740993}',
  ],
  ["a Response in Latin-1", () => typed(Uint8Array.of(0xe9), "text/plain; charset=iso-8859-1"), "é"],
  ["a Response without a body", () => new Response(null, { status: 204 }), undefined],
])("%s is drained", async (_, make, json) => {
  const result = await returning(make());
  expect([result.ok, result.json, result.value]).toEqual([true, json, json]);
});

test("bytes that are no text become media", async () => {
  expect((await returning(typed(PNG, "image/png"))).content).toEqual([
    { type: "image", data: "iVBORw0KGgo=", mimeType: "image/png" },
  ]);
  expect((await returning(new File([PNG], "a.bin"))).content).toMatchObject([
    { type: "document", name: "a.bin" },
  ]);
});

test("a file that is too large to pass on is no failure of the tool", async () => {
  const result = await returning(typed(new Uint8Array(17 * 2 ** 20), "image/png"), { onError() {} });
  expect([result.ok, result.text]).toEqual([true, expect.stringContaining("Do not repeat")]);
});

test("an error status, or an error in the stream, is a failure", async () => {
  expect(await returning(typed("No such page", "text/plain", 404))).toMatchObject({
    ok: false,
    text: "The request failed with status 404: No such page",
  });
  expect((await returning(throwError(() => new LLMError("Gone.")))).text).toBe("Gone.");
});

test("the body of a server error is masked", async () => {
  expect((await returning(typed("secret", "text/plain", 500), { onError() {} })).text).toBe(
    "Tool execution failed",
  );
});

test("an SDK's page is data, and is not followed to the next", async () => {
  const page = Object.assign(Object.create({ [Symbol.asyncIterator]: counting }), {
    data: [1],
    has_more: true,
  });
  expect((await returning(page)).json).toEqual({ data: [1], has_more: true });
});

test("a stream inside a result is named, and not shown as empty", async () => {
  expect((await returning({ file: new Blob(["x"]) })).json.file).toMatch(/not read/);
});

test("items are reported as progress, after serialize", async () => {
  const reports = [];
  const serialize = (items) => items.map((item) => item.n ?? item);
  await returning(counting(), { serialize, onProgress: (report) => reports.push(report) });
  expect(reports).toEqual([
    { progress: 1, message: "1" },
    { progress: 2, message: "2" },
  ]);
});

test("items are only counted if middleware may redact them", async () => {
  const reports = [];
  await returning(counting(), {
    middleware: [(_, next) => next()],
    onProgress: (report) => reports.push(report),
  });
  expect(reports.map(({ progress, message, item }) => [progress, message, item])).toEqual([
    [1, undefined, undefined],
    [2, undefined, undefined],
  ]);
});

test("a synchronous Observable is stopped at the limit", async () => {
  let pulled = 0;
  const source = range(0, 1e6).pipe(map(() => pulled++));
  expect((await returning(source, { maxResultChars: 100 })).text).toContain("stream was stopped");
  expect(pulled).toBeLessThan(100);
});

test("a stream that arrives too late is closed, and its error ends nothing", async () => {
  const [late, closed] = [deferred(), deferred()];
  expect((await returning(late.promise, { timeoutMs: 1 })).error.kind).toBe("timeout");
  late.resolve(createReadStream("no-such-file").on("close", closed.resolve));
  await closed.promise;
});

describe("a stream without an end", () => {
  async function* generator(stopped) {
    try {
      for (;;) yield await nextTurn().then(() => "word");
    } finally {
      stopped();
    }
  }
  const observable = (stopped) =>
    new Observable((subscriber) =>
      interval(1)
        .pipe(map(() => "word"))
        .subscribe(subscriber)
        .add(stopped),
    );
  const pull = (controller) => nextTurn().then(() => controller.enqueue(Buffer.from("word")));
  const response = (cancel) => typed(new ReadableStream({ pull, cancel }), "text/plain");
  const node = (stopped) => Readable.from(generator(() => {})).on("close", stopped);

  test.each([generator, observable, response, node])(
    "is stopped at the limit, and says so (%p)",
    async (make) => {
      const stopped = deferred();
      const result = await returning(make(stopped.resolve), { maxResultChars: 30 });
      expect(result.text).toMatch(
        /^(?:\["word","word","word","word"\]|(?:word){7}wo)\n\[The result was cut here.*stream was stopped/,
      );
      expect(result.json).toBeUndefined();
      await stopped.promise;
    },
  );

  test.each([generator, observable, response, node])("is stopped on a timeout (%p)", async (make) => {
    const [stopped, onError] = [deferred(), jest.fn()];
    const result = await returning(make(stopped.resolve), {
      timeoutMs: 20,
      maxResultChars: Infinity,
      onError,
    });
    await stopped.promise;
    await nextTurn();
    expect([result.error.kind, onError.mock.calls]).toEqual(["timeout", []]);
  });
});
