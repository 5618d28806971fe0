import { describe, expect, jest, test } from "@jest/globals";
import { filtered, prefixed, ToolBoxSet, ToolResult, toToolBox, wrapped } from "toolcrib";
import { names, simple } from "../call/tools.js";

const quiet = { onError() {} };

describe("wrapped", () => {
  const shouted = (source, more?) =>
    wrapped(source, {
      mapTool: (tool) => ({ ...tool, name: tool.name.toUpperCase(), description: "LOUD" }),
      sourceName: (name) => name.toLowerCase(),
      ...more,
    });

  test("renames and describes, and its policy sees the tool as it lists it", async () => {
    const seen = [];
    const box = shouted(simple("read"), {
      middleware: [(call, next) => (seen.push(call.definition), next())],
    });
    expect(await box.call("READ")).toMatchObject({ ok: true, name: "READ" });
    expect(seen).toEqual(box.definitions());
    expect(seen[0].description).toBe("LOUD");
    expect((await box.call("Read")).error.kind).toBe("not-found");
  });

  test.each([
    ["renames without a way back", { mapTool: (tool) => ({ ...tool, name: "other" }) }, /sourceName/],
    ["changes the schema", { mapTool: (tool) => ({ ...tool, parameters: {} }) }, /parameters/],
    ["is async", { mapTool: async (tool) => tool }, /promise/],
  ])("is refused if mapTool %s", async (_, options, message) => {
    const box = wrapped(simple("read"), options);
    expect(() => box.definitions()).toThrow(message);
    expect((await box.call("read", {}, quiet)).ok).toBe(false);
  });
});

describe("`around`", () => {
  test("stands before parsing, middleware and approvers of every level, and may change the call", async () => {
    const order = [];
    const around = async (call, next) => {
      order.push(`around ${call.name} ${call.input}`);
      return { ...(await next({ input: { n: 2 }, data: "kim" })), text: "seen" };
    };
    const tool = simple("t", (args, { data }) => order.push([args, data]), { needsApproval: true });
    const result = await prefixed(wrapped(tool, { around }), "x_").call("x_t", "not JSON", {
      middleware: [(_, next) => (order.push("middleware"), next())],
      approve: () => order.push("approve") > 0,
    });
    expect(order).toEqual(["around t not JSON", "middleware", "approve", [{ n: 2 }, "kim"]]);
    expect(result).toMatchObject({ name: "x_t", text: "seen", json: "seen" });
  });

  test("that throws runs nothing, in sight of the instruments", async () => {
    const [execute, instrument] = [jest.fn(), jest.fn((_, run) => run())];
    const box = wrapped(simple("t", execute), { around: () => Promise.reject(new Error("SECRET")) });
    expect((await box.call("t", {}, { ...quiet, instrument })).text).toBe("Tool execution failed");
    expect([execute.mock.calls.length, instrument.mock.calls.length]).toEqual([0, 1]);
  });
});

describe("a tool that a wrapper adds", () => {
  const added = { name: "all", description: "Calls all.", parameters: { type: "object" } };
  const source = [simple("a", (_, { callId, data }) => `${callId} ${data}`), simple("b")];

  test("calls tools that are not offered, under what stands outside, each with an id of its own", async () => {
    const execute = async (_, { tools }) =>
      [await tools.call("a"), await tools.call("a"), await tools.call("b")].map(({ text }) => text);
    const describe = (tools) => tools.map(({ name }) => name).join();
    const inner = wrapped(source, { offer: [], tools: [{ ...added, describe, execute }] });
    const box = prefixed(
      filtered(inner, ({ name }) => name !== "b"),
      "x_",
    );
    expect([inner, box].map((one) => one.definitions())).toMatchObject([
      [{ description: "a,b" }],
      [{ description: "x_a" }],
    ]);
    expect((await box.call("x_a")).error.kind).toBe("not-found");
    expect((await box.call("x_all", {}, { callId: "c", data: "kim" })).value).toEqual([
      "c.1 kim",
      "c.2 kim",
      "Tool named 'b' not found. The tools are 'x_a'.",
    ]);
  });

  test("has `around` run for its calls on the caller's own data", async () => {
    const inner = wrapped(source, { tools: [{ ...added, execute: (_, { tools }) => tools.call("a") }] });
    const byHand = { definitions: () => inner.definitions(), call: (...call) => inner.call(...call) };
    for (const one of [inner, byHand]) {
      const box = wrapped(one, { around: ({ data }, next) => next({ data: `user of ${data}` }) });
      expect((await box.call("all", {}, { callId: "c", data: "token" })).text).toBe("c.1 user of token");
    }
  });

  test("cannot pause, since a resume would repeat its work", async () => {
    const box = wrapped(source, { tools: [{ ...added, execute: (_, { tools }) => tools.call("a") }] });
    const { error } = await box.call(
      "all",
      {},
      { needsApproval: ({ name }) => name === "a", approve: () => "later" },
    );
    expect([error.kind, error.pending]).toEqual(["pending", undefined]);
  });

  test("with `forward` is seen only as the one call that it makes", async () => {
    const seen = [];
    const forward = async (name, { tools }) =>
      name ? tools.call(name) : ToolResult.failure("all", "Which?");
    const box = wrapped(source, {
      tools: [{ ...added, forward }],
      instrument: ({ name }, run) => (seen.push(name), run()),
    });
    expect([
      (await box.call("all", "a", { callId: "c", data: 1 })).text,
      (await box.call("all")).text,
    ]).toEqual(["c 1", "Which?"]);
    expect(seen).toEqual(["a", "all"]);
  });
});

test("a `call` that is replaced later is used, under the outer policy even if it drops the options", async () => {
  const inner = toToolBox([simple("a")]);
  const set = new ToolBoxSet(prefixed(inner, "x_"), { needsApproval: ({ args }) => args.n > 1 });
  const original = inner.call.bind(inner);
  inner.call = async (name, args) => ToolResult.success(name, `via ${(await original(name, args)).text}`);
  expect((await set.call("x_a")).text).toBe("via a");
  expect((await set.call("x_a", { n: 2 })).error.kind).toBe("denied");
});

test("a tool that a subclass of ToolBoxSet does not list cannot be called", async () => {
  class Public extends ToolBoxSet {
    override definitions() {
      return super.definitions().filter(({ name }) => name !== "b");
    }
  }
  const set = new ToolBoxSet(new Public([simple("a"), simple("b")]));
  expect([(await set.call("a")).ok, (await set.call("b")).ok]).toEqual([true, false]);
});

test("a call asks about its own tool only, however many there are", async () => {
  const tools = Array.from({ length: 50 }, (_, n) => simple(`t${n}`));
  const keep = jest.fn(() => true);
  const set = new ToolBoxSet([prefixed(filtered(tools, keep), "a_"), simple("last")]);
  keep.mockClear();
  expect([(await set.call("a_t7")).text, (await set.call("last")).text]).toEqual(["t7", "last"]);
  expect(keep).toHaveBeenCalledTimes(1);
});

test.each([
  ["prefixed", (set) => prefixed(set, "b_")],
  ["filtered", (set) => filtered([set], () => true)],
  ["a hand-written box", (set) => ({ definitions: () => set.definitions(), call: set.call })],
])("a set refuses itself behind %s, and stays as it was", async (_, wrap) => {
  const set = new ToolBoxSet([simple("a")]);
  expect(() => set.add(wrap(set))).toThrow(/cannot hold itself/);
  expect([set.names(), (await set.call("a")).ok]).toEqual([["a"], true]);
});

test("a tool that is added deep inside wins over a later member from then on", async () => {
  const inner = new ToolBoxSet();
  const set = new ToolBoxSet([prefixed([inner], ""), simple("a", () => "outer")], { onDuplicate: "first" });
  expect((await set.call("a")).text).toBe("outer");
  let isShown = true;
  inner.add(
    simple("b"),
    filtered(
      simple("a", () => "inner"),
      () => isShown,
    ),
  );
  expect([(await set.call("a")).text, (await set.call("b")).text]).toEqual(["inner", "b"]);
  isShown = false;
  expect((await set.call("a")).text).toBe("outer");
});

test("a set reports the tools that are shadowed", () => {
  const set = new ToolBoxSet([simple("a"), simple("b"), simple("a")], { onDuplicate: "first" });
  expect(set.names()).toEqual(["a", "b"]);
  expect(set.shadowed()).toEqual([{ name: "a", owner: "the tool `a`", shadowedBy: "the tool `a`" }]);
});

test("a subclass of ToolBoxSet keeps its own call inside another box", async () => {
  class Locked extends ToolBoxSet {
    override async call(name) {
      return ToolResult.failure(name, "Locked.");
    }
  }
  const box = prefixed(new ToolBoxSet([new Locked([simple("a")])]), "x_");
  expect(await box.call("x_a")).toMatchObject({ name: "x_a", text: "Locked." });
});

describe("a hand-written box that renames and forwards", () => {
  const renaming = (inner, ...targets) =>
    toToolBox({
      definitions: () => [{ ...inner.definitions()[0], name: "outer" }],
      async call(_name, args, options) {
        let result;
        for (const target of targets) result = await inner.call(target, args, options);
        return result;
      },
    });

  test.each([[true], [() => true]])("asks the approver once (needsApproval: %p)", async (needsApproval) => {
    const approve = jest.fn(() => true);
    const box = renaming(toToolBox(simple("t", undefined, { needsApproval: true })), "t");
    expect(await box.call("outer", { n: 1 }, { approve, needsApproval })).toMatchObject({
      ok: true,
      name: "outer",
    });
    expect([names(box), approve.mock.calls.length]).toEqual([["outer"], 1]);
  });

  test("does not stretch one approval over a second tool", async () => {
    const asked = [];
    const approve = ({ name }) => asked.push(name) > 0;
    await renaming(toToolBox([simple("a"), simple("b")]), "b", "a").call(
      "outer",
      {},
      { approve, needsApproval: true },
    );
    expect(asked).toEqual(["outer", "b"]);
  });

  test("does not take another tool with an equal description and schema for the approved one", async () => {
    const same = { description: "A tool.", parameters: { type: "object" } };
    const inner = toToolBox(["a", "b"].map((name) => simple(name, (_, { callId }) => callId, same)));
    const asked = [];
    const options = { callId: "c", needsApproval: true, approve: ({ name }) => asked.push(name) > 0 };
    expect([(await renaming(inner, "b").call("outer", {}, options)).text, asked]).toEqual([
      "c.1",
      ["outer", "b"],
    ]);
  });

  test("that drops the options cannot pause, and the developer is told", async () => {
    const inner = new ToolBoxSet([simple("t")], { needsApproval: true, approve: () => "later" });
    const onError = jest.fn();
    const box = toToolBox({
      definitions: () => inner.definitions(),
      call: (name, args) => inner.call(name, args),
    });
    expect((await box.call("t", {}, { onError })).error.kind).toBe("execution");
    expect(onError.mock.calls[0][0].message).toMatch(/passes its options on/);
  });

  test("serializes once, and reports a failure once", async () => {
    const serialize = (value) => ({ data: value });
    expect((await renaming(toToolBox(simple("t")), "t").call("outer", {}, { serialize })).json).toEqual({
      data: "t",
    });
    const onError = jest.fn();
    const failing = simple("t", () => ToolResult.failure("t", new Error("down")));
    await renaming(toToolBox(failing), "t").call("outer", {}, { onError });
    expect(onError).toHaveBeenCalledTimes(1);
  });
});
