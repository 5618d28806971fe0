import { afterEach, describe, expect, jest, test } from "@jest/globals";
import { defineTool, ToolBoxSet, ToolResult, toToolBox } from "toolcrib";
import { z } from "zod";
import { names, simple } from "../call/tools.js";

class Remote {
  offered = ["ping"];
  calls = [];
  listeners = new Set();

  definitions() {
    const parameters = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
    return this.offered.map((name) => ({ name, description: "Remote.", parameters: { ...parameters } }));
  }

  async call(name, args, options) {
    this.calls.push([name, args, options.data]);
    return ToolResult.success(name, "remote");
  }

  onChange(listener) {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

class Pinger {
  #reply = "local";
  name = "ping";
  description = "Local.";
  parameters = { type: "object" };

  needsApproval(args) {
    return args.n === this.#reply.length;
  }

  execute() {
    return this.#reply;
  }
}

afterEach(() => jest.restoreAllMocks());

test("a set is a registry of any mix of sources", async () => {
  const set = new ToolBoxSet([simple("a"), [new Remote()]]).add(simple("b"));
  expect([set.size, set.has("ping"), set.has("toString"), set.get("c")]).toEqual([3, true, false, undefined]);
  expect(set.list().map((tool) => tool.definition.name)).toEqual(["a", "ping", "b"]);
  expect(Object.keys(set.get("a"))).toEqual(["name", "definition", "call"]);
  expect((await set.get("b").call()).text).toBe("b");
});

test("a wrong name is never guessed", async () => {
  const set = new ToolBoxSet([simple("get_weather"), simple("send")]);
  expect((await set.call("getWeather")).text).toBe(
    "Tool named 'getWeather' not found. Did you mean 'get_weather'?",
  );
  expect((await set.call("constructor")).text).toBe(
    "Tool named 'constructor' not found. The tools are 'get_weather', 'send'.",
  );
  expect((await set.call(undefined)).error.kind).toBe("not-found");
  expect((await set.call("x".repeat(1e6))).text.length).toBeLessThan(300);
});

test("a class keeps its methods and private fields, through defineTool too", async () => {
  for (const source of [new Pinger(), defineTool(new Pinger()), { ...defineTool(new Pinger()) }]) {
    expect((await toToolBox(source).call("ping")).text).toBe("local");
    expect((await toToolBox(source).call("ping", { n: 5 })).error.kind).toBe("denied");
  }
});

test.each([
  [Pinger, /a function/],
  [new Date(), /instance of Date.*@toolbox/],
  [Promise.resolve(), /Await it/],
  [undefined, /got undefined/],
  [{ name: "", description: "", parameters: {}, execute() {} }, /needs a `name`/],
  [{ name: "t", parameters: {}, execute() {} }, /Tool `t`: `description`/],
  [{ name: "t", description: "", execute() {} }, /Tool `t`: `parameters`/],
  [
    { name: "t", description: "", parameters: {}, execute() {}, needsApproval: "yes" },
    /Tool `t`: `needsApproval`/,
  ],
])("%p is refused with a remedy", (source, message) => {
  expect(() => toToolBox([source])).toThrow(message);
});

describe("two tools of one name", () => {
  test("the first wins, with one warning that names both", async () => {
    const warn = jest.spyOn(console, "warn").mockImplementation(() => {});
    const set = new ToolBoxSet([new Pinger(), new Remote()]);
    expect([names(set), (await set.call("ping")).text]).toEqual([["ping"], "local"]);
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/"ping": one in Pinger, and one in Remote/)]]);
    new ToolBoxSet([new Pinger(), new Remote()], { onDuplicate: "first" }).definitions();
    expect(warn).toHaveBeenCalledTimes(1);
  });

  test("an error adds nothing", () => {
    const set = new ToolBoxSet([new Pinger()], { onDuplicate: "error" });
    expect(() => set.add(simple("fine"), new Remote())).toThrow(/Pinger.*Remote/);
    expect(names(set)).toEqual(["ping"]);
  });
});

describe("a list that changes", () => {
  test("is followed without a subscription", async () => {
    const remote = new Remote();
    const inner = new ToolBoxSet([remote]);
    const outer = new ToolBoxSet([inner]);
    remote.offered = ["pong"];
    inner.add(simple("late"));
    expect(names(outer)).toEqual(["pong", "late"]);
    expect((await outer.call("ping", { n: 1 })).error.kind).toBe("not-found");
    expect(remote.listeners.size).toBe(0);
  });

  test("is reported for as long as somebody listens", () => {
    const remote = new Remote();
    const set = new ToolBoxSet();
    const listener = jest.fn();
    const stop = new ToolBoxSet([set]).onChange(listener);
    set.add(remote);
    remote.listeners.forEach((notify) => notify());
    stop();
    set.add(simple("a"));
    expect([listener.mock.calls.length, remote.listeners.size]).toEqual([2, 0]);
  });

  test("spares the other tools when it cannot be read", async () => {
    const remote = new Remote();
    const set = new ToolBoxSet([remote, simple("a")], { onError() {} });
    remote.offered = undefined;
    expect((await set.call("a")).ok).toBe(true);
    expect((await set.call("ping", { n: 1 })).text).toBe("Tool 'ping' is unavailable.");
    expect(() => set.definitions()).toThrow();
  });

  test("cannot hold itself", () => {
    const set = new ToolBoxSet();
    expect(() => set.add(new ToolBoxSet([set]))).toThrow(/itself/);
  });
});

describe("a hand-written box", () => {
  const forwarding = (inner) =>
    toToolBox({ definitions: () => inner.definitions(), call: (...call) => inner.call(...call) });

  test("is held to a list that it changes inside its schema", async () => {
    const rooms = ["vault"];
    const definitions = () => [
      { name: "open", description: "", parameters: { properties: { room: { enum: rooms } } } },
    ];
    const box = toToolBox(Object.assign(new Remote(), { definitions }));
    const opens = async (room) => (await box.call("open", { room })).ok;
    expect(await opens("vault")).toBe(true);
    rooms[0] = "attic";
    expect([await opens("vault"), await opens("attic")]).toEqual([false, true]);
  });

  test("that hands calls on is no way round an inner approver, or round a rule on changed arguments", async () => {
    const strict = forwarding(new ToolBoxSet([simple("t")], { approve: () => false }));
    expect((await strict.call("t", {}, { needsApproval: true, approve: () => true })).ok).toBe(false);
    const raising = forwarding(
      new ToolBoxSet([simple("t")], { middleware: [(_, next) => next({ args: { n: 1000 } })] }),
    );
    expect((await raising.call("t", { n: 1 }, { needsApproval: ({ args }) => args.n > 100 })).ok).toBe(false);
  });

  test("that hands calls on leaves computed defaults to their library", async () => {
    let count = 0;
    const box = forwarding(
      toToolBox(
        simple("t", ({ id }) => id, { parameters: z.object({ id: z.number().default(() => count++) }) }),
      ),
    );
    expect((await box.call("t")).value).not.toBe((await box.call("t")).value);
  });

  test("gets only parsed, valid and approved arguments", async () => {
    const remote = new Remote();
    const box = toToolBox(remote);
    expect((await box.call("ping", "{}")).error.kind).toBe("invalid-arguments");
    expect((await box.call("ping", { n: 1 }, { needsApproval: true })).error.kind).toBe("denied");
    expect((await box.call("ping", '{"n": "1"}', { data: "kim" })).repairs).toHaveLength(1);
    expect(remote.calls).toEqual([["ping", { n: 1 }, "kim"]]);
  });

  test("may build its result by hand, and cannot make a call reject", async () => {
    const answering = (call) =>
      toToolBox(Object.assign(new Remote(), { call })).call("ping", { n: 1 }, { onError() {} });
    expect(await answering(() => ({ ok: true, name: "ping", value: 1, text: "one" }))).toMatchObject({
      value: 1,
      text: "one",
    });
    expect((await answering(() => Promise.reject(new Error("x")))).error.kind).toBe("execution");
    expect((await answering(() => "one")).error.kind).toBe("execution");
  });

  test.each([true, false])(
    "that hands calls on runs middleware, approval and cutting once (outer demand: %p)",
    async (needsApproval) => {
      const inner = toToolBox(simple("t", () => "x".repeat(50), { needsApproval: true }));
      const wrapper = { definitions: () => inner.definitions(), call: (...call) => inner.call(...call) };
      const approve = jest.fn(() => true);
      const middleware = jest.fn((_, next) => next());
      const result = await toToolBox(wrapper).call(
        "t",
        {},
        { approve, needsApproval, middleware: [middleware], maxResultChars: 10 },
      );
      expect(result.text).toMatch(/^x{10}\n.* 10 of 50 characters.]$/);
      expect([approve.mock.calls.length, middleware.mock.calls.length]).toEqual([1, 1]);
    },
  );
});
