import { describe, expect, test } from "@jest/globals";
import { filtered, image, LLMError, prefixed, ToolBoxSet } from "toolcrib";
import { codeMode } from "toolcrib/code";
import { largeResults } from "toolcrib/results";
import { searchable } from "toolcrib/search";
import { deferred, names, simple } from "../call/tools.js";

/** Runs code against `write`, `fail` and more tools. The machine may be busy, so there is ample time to compute. */
async function run(code, { tools = [], limits = {}, ...options } = {}) {
  const written = [];
  const write = simple("write", ({ n }) => (written.push(n), { id: n }));
  const fail = simple("fail", () => Promise.reject(new LLMError("No such row.")));
  const box = codeMode([write, fail, ...tools], { maxComputeMs: 60_000, ...limits });
  return { ...(await box.call("run_code", { code }, options)), written };
}

describe("code", () => {
  test("is TypeScript, and its value and logs go to the model", async () => {
    const code = `\`\`\`ts
      interface Row { id: number }
      const row: Row = await tools.write({ n: "1" });
      console.log("got\\0", row);
      return new Set<number>([row.id, await tools["a.b"]()]);\n\`\`\``;
    const result = await run(code, { tools: [simple("a.b", () => 2)] });
    expect(result).toMatchObject({ ok: true, value: [1, 2], text: '[1,2]\n\nLogs:\ngot\0 {"id":1}' });
  });

  test("gets whole values, also through largeResults, and each call has its own id", async () => {
    const big = simple("big", (_, { callId }) => ({ callId, text: "x".repeat(200_000) }));
    const source = largeResults(new ToolBoxSet(big, { maxResultChars: 50 }));
    const code = "return [await tools.big(), await tools.big()].map((r) => [r.callId, r.text.length]);";
    const { text } = await codeMode(source).call("run_code", { code }, { callId: "c", maxResultChars: 100 });
    expect(text).toBe('[["c.1",200000],["c.2",200000]]');
  });

  test("makes calls in parallel, up to `concurrency`", async () => {
    let [running, most] = [0, 0];
    const full = deferred();
    const slow = simple("slow", async ({ n }) => {
      if ((most = Math.max(most, ++running)) === 3) setTimeout(full.resolve, 20);
      await full.promise;
      return (running--, n);
    });
    const code = "return Promise.all([1, 2, 3, 4, 5].map((n) => tools.slow({ n })));";
    const { value } = await run(code, { tools: [slow], limits: { concurrency: 3 } });
    expect([value, most]).toEqual([[1, 2, 3, 4, 5], 3]);
  });

  test("can catch a failure, which has the usual feedback and no hidden cause", async () => {
    const crash = simple("crash", () => Promise.reject(new Error("SECRET")));
    const code = `return Promise.all([tools.fail(), tools.crash(), tools.wirte()].map((call) => call.catch((e) => [e.kind, e.message])));`;
    const { value, text } = await run(code, { tools: [crash], onError() {} });
    expect(value).toEqual([
      ["llm", "No such row."],
      ["execution", "Tool execution failed"],
      ["not-found", expect.stringContaining("Did you mean 'write'?")],
    ]);
    expect(text).not.toContain("SECRET");
  });

  test.each([
    "await tools.write({ n: 1 });",
    "async function main() { await tools.write({ n: 1 }); } main();",
    "[1].forEach(async (n) => { await tools.write({ n }); }); return 'done';",
  ])("that returns nothing or returns early is told what ran: %s", async (code) => {
    expect((await run(code)).text).toMatch(/^Await every .* Calls made: write succeeded \(1\)\. Nothing was/);
  });

  test("reaches a tool of the source that has the name of a search tool", async () => {
    const box = codeMode(searchable(simple("search_tools", () => "mine")), { maxComputeMs: 60_000 });
    expect((await box.call("run_code", { code: "return tools.search_tools()" })).text).toBe("mine");
  });

  test("cannot send arguments that JSON would change", async () => {
    const code = `const bad = [NaN, [undefined], new Map(), () => 1, new Date(NaN), 12345678901234567891];
      const calls = [...bad.map((x) => () => tools.open({ x })), () => tools.open({}, 2), () => tools["open\\0"]()];
      return (await Promise.allSettled(calls.map(async (call) => call()))).filter((r) => r.status !== "rejected");`;
    const open = simple("open", () => 1, { parameters: { type: "object" } });
    expect((await run(code, { tools: [open] })).value).toEqual([]);
  });

  test("passes a tool's images on to the model", async () => {
    const picture = image("AAAA", "image/png");
    const { content, value } = await run("return tools.shot();", { tools: [simple("shot", () => picture)] });
    expect([content, value]).toEqual([[picture], "[image: image/png]"]);
  });
});

describe("a failure", () => {
  test.each([
    ["let a;\nconst b: number = ;", /^The code failed at line 2: const b: number = ;\nSyntaxError/],
    ["type A = {\n  a: 1;\n};\nnull.x;", /^The code failed at line 4: null.x;\nTypeError/],
    [
      "\r\nawait tools.write({ n: [] });",
      /at line 2: .*\nToolError: Invalid arguments for write:\n- n: expected/,
    ],
    ["await new Promise(() => {});", /nothing will settle/],
  ])("of %j says where and why", async (code, text) => {
    expect(await run(code)).toMatchObject({ ok: false, text: expect.stringMatching(text) });
  });

  test("tells what ran before it, calls still under way included", async () => {
    const slow = simple("slow", () => new Promise((resolve) => setTimeout(resolve, 300, "late")));
    const code =
      "console.log('start');\nawait tools.write({ n: 1 });\nawait Promise.all([tools.slow(), tools.fail()]);";
    expect((await run(code, { tools: [slow] })).text.split("\n").slice(3)).toEqual([
      "Calls made: write succeeded (1), slow succeeded (1), fail failed (1). Nothing was undone, so do not repeat those that changed something.",
      '- write({"n":1}) succeeded: {"id":1}',
      "- slow({}) succeeded: late",
      "- fail({}) failed: No such row.",
      "",
      "Logs:",
      "start",
    ]);
  });

  test("still tells what ran when the message is long and maxResultChars is small", async () => {
    const code = "await tools.write({ n: 1 }); throw new Error('x'.repeat(5000));";
    expect((await run(code, { maxResultChars: 50 })).text).toContain("write succeeded (1)");
  });

  test('from "later" is not pending, so that nothing runs twice, and says how to make the call', async () => {
    const written = [];
    const source = [
      simple("write", () => written.push(1)),
      simple("wipe", () => written.push(2), { needsApproval: true }),
    ];
    const code = "await tools.write(); await tools.wipe();";
    const { error, text } = await codeMode(searchable(source)).call(
      "run_code",
      { code },
      { approve: () => "later" },
    );
    expect([error.kind, error.pending, written]).toEqual(["execution", undefined, [1]]);
    expect(text).toMatch(/Call it with call_tool[^]*write succeeded \(1\), wipe did not run \(1\)/);
  });
});

describe("the sandbox", () => {
  test("has only the language, `tools` and `console`, and keeps nothing between runs", async () => {
    const box = codeMode([]);
    await box.call("run_code", { code: "globalThis.left = 1;" });
    const code = `const names = ["process", "require", "fetch", "setTimeout", "std", "os", "WebAssembly", "left"];
      return [names.filter((name) => name in globalThis), console.log.constructor("return typeof process")(),
        await import("node:path").then(() => "loaded", () => "refused")];`;
    expect((await box.call("run_code", { code })).value).toEqual([[], "undefined", "refused"]);
  });

  const MEMORY = { maxMemoryBytes: 32 * 2 ** 20 };
  test.each([
    ["for (;;) try { for (;;); } catch {}", { maxComputeMs: 200 }, /limit of 200 ms/],
    ["/(a+)+$/.test('a'.repeat(60) + 'b');", { maxComputeMs: 200 }, /limit of 200 ms/],
    ["for (;;) await null;", { maxComputeMs: 200 }, /limit of 200 ms/],
    ["const kept = []; for (;;) try { kept.push(new Uint8Array(1e6)); } catch {}", MEMORY, /memory.*32 MiB/],
    ["(function again() { again(); })();", {}, /stack overflow/],
    ["return 'x'.repeat(101);", { maxOutputChars: 100 }, /limit of 100 characters/],
  ])("stops %s", async (code, limits, text) => {
    expect(await run(code, { limits })).toMatchObject({ ok: false, text: expect.stringMatching(text) });
  });

  test("stops at the limit on calls, which code cannot catch", async () => {
    const { text, written } = await run("for (let n = 0; ; n++) try { await tools.write({ n }); } catch {}", {
      limits: { maxCalls: 3 },
    });
    expect([text, written]).toEqual([
      expect.stringMatching(/limit of 3 tool calls[^]*write succeeded \(3\)/),
      [0, 1, 2],
    ]);
  });

  test("drops logs past the limit, and says so", async () => {
    const { text } = await run("for (let n = 0; n < 99; n++) console.log('abcd'); return 1;", {
      limits: { maxOutputChars: 10 },
    });
    expect(text).toBe("1\n\nLogs:\nabcd\nabcd\n[Further logs were dropped.]");
  });

  test("throws for a result that is too large, and never gives a part of it", async () => {
    const tools = [simple("big", () => "x".repeat(5e6))];
    expect((await run("return tools.big();", { tools, limits: MEMORY })).text).toMatch(
      /big ran, but its result is too large/,
    );
  });

  test("ends at the policy's timeout", async () => {
    expect((await run("for (;;);", { timeoutMs: 100 })).error.kind).toBe("timeout");
  });

  test("passes an abort on to a running call, starts no other, and lists the calls", async () => {
    const [caller, stopped] = [new AbortController(), deferred()];
    const wait = simple("wait", (_, { signal }) => {
      signal.addEventListener("abort", stopped.resolve);
      caller.abort();
      return stopped.promise;
    });
    const options = { tools: [wait], limits: { concurrency: 1 }, signal: caller.signal };
    const { error, written, text } = await run(
      "await Promise.all([tools.wait(), tools.write({ n: 1 })]);",
      options,
    );
    await stopped.promise;
    await new Promise(setImmediate);
    expect([error.kind, written]).toEqual(["aborted", []]);
    expect(text).toContain("Calls made: wait was under way (1).");
  });

  test("makes runs past `maxRuns` wait, but not one that a tool of a run starts", async () => {
    let [running, most] = [0, 0];
    const inner = codeMode([], { maxRuns: 1 });
    const nest = simple("nest", async () => {
      most = Math.max(most, ++running);
      const { value } = await inner.call("run_code", { code: "return 7;" });
      return (running--, value);
    });
    const start = (options) =>
      run("return tools.nest();", { tools: [nest], limits: { maxRuns: 1 }, ...options });
    const results = await Promise.all([start(), start({ timeoutMs: 1 }), start()]);
    expect([results.map(({ value, error }) => value ?? error.kind), most]).toEqual([[7, "timeout", 7], 1]);
  });

  test("starts no further call while the code has yet to read the results that it has", async () => {
    const starts = [];
    const stamp = simple("stamp", () => starts.push(Date.now()));
    const code = `const [first, second] = [tools.stamp(), tools.stamp()];
      await first;
      for (const end = Date.now() + 200; Date.now() < end; );
      const readAt = Date.now();
      await second;
      return readAt;`;
    const { value } = await run(code, { tools: [stamp], limits: { concurrency: 1 } });
    expect(starts[1]).toBeGreaterThanOrEqual(value);
  });

  test.each([{ maxMemoryBytes: 1 }, { maxCalls: "5" }, { maxComputeMs: Infinity }])(
    "refuses the limit %p",
    (limits) => {
      expect(() => codeMode([], limits)).toThrow(/must be a whole number from/);
    },
  );
});

test("around searchable, the prompt stays the same and code reaches every tool", async () => {
  const set = new ToolBoxSet([simple("help")]);
  const box = codeMode(searchable(set, { always: ["help"] }));
  const before = box.definitions();
  set.add(simple("refund"));
  expect(box.definitions()).toBe(before);
  expect(names(box)).toEqual(["help", "search_tools", "call_tool", "run_code"]);
  const code = `const [hit] = await tools.search_tools({ query: "refunds" }); return tools[hit.name]();`;
  expect((await box.call("run_code", { code })).value).toBe("refund");
});

test("a filter and a prefix around the wrapper hold in its declarations and in code", async () => {
  const box = prefixed(
    filtered(codeMode([simple("read"), simple("drop")]), ({ name }) => name !== "drop"),
    "db_",
  );
  expect(box.definitions()[0].description.match(/^\w+(?=\(args)/gm)).toEqual(["db_read"]);
  const code = "return [await tools.db_read(), await tools.drop().catch(({ kind }) => kind)];";
  expect((await box.call("db_run_code", { code })).value).toEqual(["read", "not-found"]);
});

test("a misspelt option is refused", () => {
  expect(() => codeMode([], { maxcalls: 1 })).toThrow("Did you mean `maxCalls`?");
});
