import { describe, expect, jest, test } from "@jest/globals";
import { filtered, LLMError, prefixed, ToolBoxSet, ToolResult, toToolBox } from "toolcrib";
import { z } from "zod";
import { names, simple } from "./tools.js";

const echo = (options?) => simple("echo", (args) => args, options);
const quiet = { onError() {} };

describe("middleware", () => {
  test("of every level runs, the outermost first", async () => {
    const order = [];
    const log = (label) => async (call, next) => {
      order.push(`${label} ${JSON.stringify(call.args)}`);
      const result = await next();
      order.push(`${label} done`);
      return result;
    };
    const set = new ToolBoxSet([new ToolBoxSet([echo()], { middleware: [log("inner")] })], {
      middleware: [log("outer")],
    });
    const result = await set.get("echo").call('{"n": "1"}', { middleware: [log("call")] });
    expect(order).toEqual([
      'call {"n":1}',
      'outer {"n":1}',
      'inner {"n":1}',
      "inner done",
      "outer done",
      "call done",
    ]);
    expect(result.repairs).toHaveLength(1);
  });

  test.each([
    ["through next", (n) => (call, next) => next({ ...call, args: { n } })],
    ["in place", (n) => (call, next) => ((call.args.n = n), next())],
  ])("may change the arguments %s, which are validated again", async (_, change) => {
    for (const box of [toToolBox(echo()), prefixed(echo(), "")]) {
      expect((await box.call("echo", {}, { middleware: [change(2)] })).value).toEqual({ n: 2 });
      expect((await box.call("echo", {}, { middleware: [change("2")] })).error.kind).toBe(
        "invalid-arguments",
      );
    }
  });

  test("may answer in the tool's place, or try again", async () => {
    const execute = jest.fn().mockRejectedValueOnce(new LLMError("busy")).mockResolvedValue("fine");
    const tool = simple("t", execute);
    expect(
      (await tool.call({}, { middleware: [({ name }) => ToolResult.success(name, "cached")] })).text,
    ).toBe("cached");
    const retry = async (_, next) => ((await next()).ok ? undefined : next());
    expect((await tool.call({}, { middleware: [retry] })).text).toBe("fine");
    expect(execute).toHaveBeenCalledTimes(2);
  });

  test("with a hole in its list runs nothing", async () => {
    expect((await echo().call({}, { ...quiet, middleware: [undefined] })).ok).toBe(false);
  });

  test("that throws or returns nothing still gives one result", async () => {
    const limit = () => Promise.reject(new LLMError("Slow down."));
    expect((await echo().call({}, { middleware: [limit] })).text).toBe("Slow down.");
    expect((await echo().call({}, { ...quiet, middleware: [() => undefined] })).error.kind).toBe("execution");
  });
});

describe("approval", () => {
  test("is denied without an approver, and no level can waive it", async () => {
    const set = new ToolBoxSet([echo({ needsApproval: true })], { needsApproval: false });
    expect((await set.call("echo", {}, { needsApproval: () => false })).error.kind).toBe("denied");
  });

  test("any level can demand it", async () => {
    const set = new ToolBoxSet([echo()], { needsApproval: ({ args }) => args.n > 1 });
    expect((await set.call("echo", { n: 1 }, { needsApproval: false })).ok).toBe(true);
    expect((await set.call("echo", { n: 2 }, { needsApproval: async () => false })).ok).toBe(false);
    expect((await set.call("echo", { n: 1 }, { needsApproval: true })).ok).toBe(false);
  });

  test("every approver must agree, and a reason reaches the model", async () => {
    const no = () => ({ approved: false, reason: "Over budget." });
    for (const [inner, outer] of [
      [no, () => true],
      [() => true, no],
    ]) {
      const set = new ToolBoxSet([echo({ needsApproval: true })], { approve: inner });
      expect((await set.call("echo", {}, { approve: outer })).text).toBe("The call was denied: Over budget.");
    }
  });

  test.each([["yes"], [1], [{}], [undefined], [null], [{ approved: "true" }]])(
    "%j is not a yes",
    async (answer) => {
      expect((await echo({ needsApproval: true }).call({}, { approve: () => answer })).error.kind).toBe(
        "denied",
      );
    },
  );

  test("a predicate or an approver that throws runs nothing", async () => {
    const execute = jest.fn();
    const fail = () => Promise.reject(new Error("down"));
    expect((await simple("t", execute, { needsApproval: fail }).call({}, quiet)).ok).toBe(false);
    expect(
      (await simple("t", execute, { needsApproval: true }).call({}, { ...quiet, approve: fail })).error.kind,
    ).toBe("denied");
    expect(execute).not.toHaveBeenCalled();
  });

  test("sees the final arguments, which nobody can change afterwards", async () => {
    const seen = [];
    let held;
    const double = (call, next) => next((held = { args: { n: call.args.n * 2 } }));
    const approve = ({ args }) => {
      seen.push(args.n);
      args.n = held.args.n = 999;
      return true;
    };
    const set = new ToolBoxSet([echo({ needsApproval: ({ n }) => n > 100 })], { approve });
    expect((await set.call("echo", "{n: '60'}", { middleware: [double], approve })).value).toEqual({
      n: 120,
    });
    expect(seen).toEqual([120, 120]);
  });

  test("sees another library's defaults", async () => {
    const approve = jest.fn(() => true);
    const parameters = z.object({ to: z.string().trim(), force: z.boolean().default(true) });
    await echo({ parameters, needsApproval: true }).call({ to: " kim " }, { approve });
    expect(approve.mock.calls[0][0].args).toEqual({ to: "kim", force: true });
  });

  test("judges by the definition's shape where a transform makes another", async () => {
    const parameters = z.object({ amount: z.number() }).transform(({ amount }) => ({ cents: amount * 100 }));
    const result = await echo({ parameters }).call(
      { amount: 9999 },
      { needsApproval: ({ args }) => args.amount > 100 },
    );
    expect(result.error.kind).toBe("denied");
  });

  test("holds on a copy of a tool, and when it is set later", async () => {
    const tool = echo();
    expect((await { ...tool, needsApproval: true }.call()).ok).toBe(false);
    expect((await tool.call()).ok).toBe(true);
    tool.needsApproval = true;
    expect((await tool.call()).ok).toBe(false);
  });
});

test("the outermost of other settings wins", async () => {
  const set = new ToolBoxSet([echo()], { repair: false, limits: { maxBytes: 12 } });
  expect((await set.call("echo", '{"n":"1"}')).ok).toBe(false);
  expect((await set.call("echo", '{"n":"1"}', { repair: true })).ok).toBe(true);
  expect((await set.call("echo", '{"n":123456789}', { limits: { maxDepth: 5 } })).text).toContain(
    "too large",
  );
});

test.each([
  { timeoutMs: "5" },
  { timeoutMs: 0 },
  { middleware: () => {} },
  { limits: { maxbytes: 1 } },
  { onDuplicate: "last" },
])("the bad setting %p is refused by name", (options) =>
  expect(() => new ToolBoxSet([], options)).toThrow(Object.keys(options)[0]),
);

describe("filtered", () => {
  test("a hidden tool cannot be called, and is not suggested", async () => {
    const box = filtered([simple("read"), simple("reap")], ({ name }) => name === "read");
    expect(names(box)).toEqual(["read"]);
    expect((await box.call("reap")).text).toBe("Tool named 'reap' not found. Did you mean 'read'?");
  });

  test("is asked anew each time, inside a set too", async () => {
    let isOpen = false;
    const set = new ToolBoxSet([filtered(echo(), () => isOpen)]);
    expect((await set.call("echo")).ok).toBe(false);
    isOpen = true;
    expect((await set.call("echo")).ok).toBe(true);
  });

  test("an async predicate shows nothing", async () => {
    const box = filtered(echo(), async () => false);
    expect(() => box.definitions()).toThrow(/not a promise/);
    expect((await box.call("echo", {}, quiet)).ok).toBe(false);
  });
});

describe("prefixed", () => {
  test("renames copies, and answers under the new name only", async () => {
    const tool = echo({ display: { input: () => "mine" } });
    const box = prefixed(prefixed(tool, "b_"), "a_");
    expect([names(box), tool.definition.name]).toEqual([["a_b_echo"], "echo"]);
    expect((await box.call("echo")).error.kind).toBe("not-found");
    expect(await box.call("a_b_echo", { n: [] })).toMatchObject({
      name: "a_b_echo",
      text: expect.stringContaining("for a_b_echo:"),
    });
    expect(box.display("a_b_echo").input()).toBe("mine");
  });

  test("each level's policy sees the name that the tool has there", async () => {
    const seen = [];
    const policy = (name) => ({
      needsApproval: (call) => call.name === name,
      approve: (call) => seen.push(call.name) > 0,
      middleware: [async (call, next) => (seen.push(call.definition.name), next())],
    });
    const set = new ToolBoxSet(
      [prefixed(new ToolBoxSet([echo()], { ...policy("none") }), "x_")],
      policy("x_echo"),
    );
    expect((await set.call("x_echo")).ok).toBe(true);
    expect(seen).toEqual(["x_echo", "echo", "x_echo", "echo"]);
  });
});
