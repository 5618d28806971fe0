import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, jest, test } from "@jest/globals";
import { defineTool, prefixed, ToolResult } from "toolcrib";
import { codeMode } from "toolcrib/code";
import { searchable } from "toolcrib/search";
import { evaluate, recordModel, replayModel, scriptedModel } from "toolcrib/testing";

function desk(description = "Refunds an order.") {
  const ran = [];
  const make = (name, text, properties, more = {}) =>
    defineTool({
      name,
      description: text,
      parameters: { type: "object", properties, required: ["id"], additionalProperties: false },
      execute: () => (ran.push(name), `${name} ran`),
      ...more,
    });
  const id = { type: "integer" };
  const refund = { id, reason: { type: "string", default: "none" }, items: { type: "array" } };
  const tools = [
    make("find", "Finds an order.", { id }),
    make("refund", description, refund, { needsApproval: true }),
  ];
  return { ran, tools };
}

const call = (name, args) => ({ name, args });
const usage = { inputTokens: 100, outputTokens: 10 };
const turn = (...calls) => ({ calls, usage });
const DONE = { text: "Done.", usage };
const REFUND = { prompt: "Refund 7", calls: [call("refund", { id: 7 })] };
const run = (script, options = {}) =>
  evaluate({
    model: scriptedModel(script),
    tools: desk().tools,
    cases: [REFUND],
    onProgress() {},
    ...options,
  });

test("reports right calls, repairs, refusals, steps and tokens, as data and as a table", async () => {
  const onProgress = jest.fn();
  const report = await run(
    [
      ...[turn(call("refnd", { id: 7 }), call("refund", {})), turn(call("refund", { id: "7" })), DONE],
      ...[turn(call("refund", { id: 8 })), DONE],
      ...[DONE, DONE],
    ],
    { cases: [REFUND, { name: "Small\x1b talk", prompt: "Hello", calls: [] }], repeat: 2, onProgress },
  );
  expect(report.table.split("\n")).toEqual([
    "Case              Passed  Right calls  Wrong  Repairs  Refusals  Steps  Tokens in  Tokens out",
    "Refund 7             1/2          1/2      1        1         2      5        500          50",
    "Small\\u001b talk     2/2          0/0      0        0         0      2        200          20",
    "Total                3/4          1/2      1        1         2      7        700          70",
    "",
    'Refund 7 (1 of 2): Missing: refund({"id":7})',
    'Refund 7 (1 of 2): Not expected: refund({"id":8,"reason":"none"})',
  ]);
  expect(report).toMatchObject({ passRate: 0.75, failures: { length: 2 }, usage: { inputTokens: 700 } });
  expect(report.cases[0].runs[0]).toMatchObject({
    passed: true,
    text: "Done.",
    repairs: [{ kind: "scalar-type" }],
    refusals: [{ name: "refnd" }, { name: "refund", text: expect.stringContaining("id") }],
  });
  expect(JSON.parse(JSON.stringify(report))).toEqual(report);
  expect(onProgress.mock.calls.map(([{ done, total }]) => `${done}/${total}`).join()).toBe("1/4,2/4,3/4,4/4");
});

describe("what runs", () => {
  const script = [turn(call("find", { id: 7 }), call("refund", { id: 7 })), DONE];
  async function outcome(options) {
    const [{ ran, tools }, model] = [desk(), scriptedModel(script)];
    const { passed } = await run([], { model, tools, ignore: ["find"], ...options });
    return { passed, ran, read: model.requests[1].messages.at(-1).results.map(({ text }) => text) };
  }

  test("by default no method, middleware or approver", async () => {
    const hook = jest.fn();
    const read = ["The call succeeded.", "The call succeeded."];
    expect(await outcome({ middleware: [hook], approve: hook })).toEqual({ passed: 1, ran: [], read });
    expect(hook).not.toHaveBeenCalled();
  });

  test("the tools that `run` names, under the usual policy", async () => {
    expect((await outcome({ run: ["find"] })).ran).toEqual(["find"]);
    expect((await outcome({ run: true })).ran).toEqual(["find"]);
    expect((await outcome({ run: true, approve: () => true })).ran).toEqual(["find", "refund"]);
  });

  test("`results` stand in, even with `run`, and a case's own win", async () => {
    const results = { find: ({ id }) => ({ id }), refund: "Refunded." };
    const cases = [{ ...REFUND, results: { refund: ToolResult.failure("refund", "Too late.") } }];
    expect(await outcome({ run: true, results, cases })).toMatchObject({
      ran: [],
      read: ['{"id":7}', "Too late."],
    });
  });

  test("search and code mode work, and the calls behind them are held back and compared", async () => {
    const { ran, tools } = desk();
    const model = scriptedModel([
      turn(call("x_search_tools", { query: "refund" })),
      turn(call("x_call_tool", { name: "x_find", args: { id: 7 } })),
      turn(call("x_run_code", { code: "return tools.x_refund({ id: 7 })" })),
      DONE,
    ]);
    const cases = [{ prompt: "Refund 7", calls: [call("x_find", { id: 7 }), call("x_refund", { id: 7 })] }];
    const report = await run([], { model, tools: prefixed(codeMode(searchable(tools)), "x_"), cases });
    expect([report.failures, ran]).toEqual([[], []]);
    expect(model.requests[1].messages.at(-1).results[0].text).toContain("Refunds an order.");
  });
});

describe("comparing", () => {
  const made = { id: 7, reason: "2030-01-02T00:00:00Z", items: [{ sku: "A", count: 1 }] };

  test.each([
    [undefined, 1],
    [{ items: [{ sku: "A" }] }, 1],
    [{ items: [] }, 0],
    [{ id: "7" }, 0],
    [{ reason: /^2030/g }, 1],
    [{ id: /7/ }, 0],
    [{ reason: new Date("2030-01-02") }, 1],
    [{ reason: new Date("2030-01-03") }, 0],
    [{ id: expect.any(Number) }, 1],
    [{ id: expect.any(String) }, 0],
    [{ items: undefined }, 0],
    [{ id: (id) => id > 7 }, 0],
    [({ id }) => id === 7, 1],
  ])("the arguments %p pass %i time", async (args, passed) => {
    const cases = [{ prompt: "Refund", calls: [call("refund", args)] }];
    expect(await run([turn(call("refund", made)), DONE], { cases })).toMatchObject({ passed });
  });

  test("order counts only if asked for, and a call that is made twice is wrong once", async () => {
    const script = [turn(call("find", { id: 1 }), call("find", { id: 2 })), DONE];
    const failures = async (calls, ordered = false) =>
      (await run(script, { cases: [{ prompt: "Find", calls, ordered }] })).failures.join();
    const calls = [call("find", {}), call("find", { id: 1 })];
    expect(await failures(calls)).toBe("");
    expect(await failures(calls, true)).toContain("In the wrong order");
    expect(await failures(calls.slice(0, 1))).toContain('Not expected: find({"id":2})');
  });

  test("a run that fails does not pass, even if no call was expected", async () => {
    const report = await run([{ error: new Error("No key") }], { cases: [{ prompt: "Hello", calls: [] }] });
    expect(report.cases[0].runs[0]).toMatchObject({ passed: false, error: { kind: "model" } });
    expect(report.failures).toEqual([expect.stringContaining("No key")]);
  });

  test("`stopEarly` asks for no answer", async () => {
    const script = [turn(call("refund", {})), turn(call("refund", { id: 7 }))];
    expect(await run(script, { stopEarly: true })).toMatchObject({ passed: 1, steps: 2 });
  });
});

test("`parallel` bounds the attempts at once, and an abort rejects", async () => {
  let [active, most] = [0, 0];
  const slow = async () => {
    most = Math.max(most, ++active);
    await new Promise((resolve) => setImmediate(resolve));
    return (active--, DONE);
  };
  const script = Array(6).fill(slow);
  expect([(await run(script, { repeat: 6, parallel: 3 })).attempts, most]).toEqual([6, 3]);
  const stop = new AbortController();
  const onProgress = () => stop.abort(new Error("Enough"));
  await expect(run(script, { repeat: 6, signal: stop.signal, onProgress })).rejects.toThrow("Enough");
});

test.each([
  [{ cases: [] }, /at least one/],
  [{ cases: [{ prompt: "Hi" }] }, /case 1 needs `calls`/],
  [{ cases: [{ ...REFUND, calls: [{ name: "refund", arguments: {} }] }] }, /no option `arguments`/],
  [{ cases: [{ ...REFUND, calls: [call("refnd")] }] }, /no tool "refnd"/],
  [{ cases: [{ ...REFUND, calls: [call("refund", async () => false)] }] }, /true or false/],
  [{ cases: [{ ...REFUND, calls: [call("refund", { id: new Set() })] }] }, /cannot hold a Set/],
  [{ results: { fnd: 1 } }, /no tool "fnd"/],
  [{ run: "find" }, /`run` must be/],
  [{ repeats: 2 }, /evaluate: there is no option `repeats`. Did you mean `repeat`/],
  [{ repeat: 0 }, /`repeat`/],
])("mistake %# is refused", (options, message) =>
  expect(run([turn(call("refund", { id: 7 })), DONE], options)).rejects.toThrow(message),
);

describe("recording", () => {
  const folder = mkdtempSync(join(tmpdir(), "toolcrib-recording-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const script = [turn(call("refund", { id: "7" })), DONE, turn(call("find", { id: 7 })), DONE];
  async function record(name) {
    const file = join(folder, "new", name);
    return { file, report: await run([], { model: recordModel(scriptedModel(script), file), repeat: 2 }) };
  }

  test("a replay gives the same report, also after a new recording and with Windows line ends", async () => {
    await record("same.jsonl");
    const { file, report } = await record("same.jsonl");
    const text = readFileSync(file, "utf8");
    expect(text.trim().split("\n")).toHaveLength(4);
    writeFileSync(file, `\uFEFF${text.replaceAll("\n", "\r\n")}`);
    expect(report.passRate).toBe(0.5);
    expect(await run([], { model: replayModel(file), repeat: 2, parallel: 2 })).toEqual(report);
  });

  test("a replay fails after a change to what the model reads, and past its end", async () => {
    const { file } = await record("changed.jsonl");
    const failures = async (options) =>
      (await run([], { model: replayModel(file), ...options })).failures.join();
    for (const options of [
      { tools: desk("Other words.").tools },
      { instructions: "Hm" },
      { results: { refund: 1 } },
    ])
      expect(await failures(options)).toMatch(/no reply to "Refund 7".*has changed. Record it again/);
    expect(await failures({ repeat: 3 })).toContain("more often than it was recorded");
  });

  test("a failed recording keeps the old file, and a missing or damaged one is refused", async () => {
    const { file } = await record("kept.jsonl");
    const text = readFileSync(file, "utf8");
    await run([], { model: recordModel(scriptedModel([{ error: new Error("No key") }]), file) });
    expect(readFileSync(file, "utf8")).toBe(text);
    writeFileSync(file, `${text}<<<<<<< HEAD\n`);
    expect(() => replayModel(file)).toThrow(/^Line 5 of/);
    expect(() => replayModel(join(folder, "none"))).toThrow(/There is no recording/);
  });
});
