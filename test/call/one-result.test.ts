import { getEventListeners } from "node:events";
import { afterEach, describe, expect, jest, test } from "@jest/globals";
import { LLMError, ToolError } from "toolcrib";
import { deferred, nextTurn, simple } from "./tools.js";

const throwing = (thrown) =>
  simple("t", () => {
    throw thrown;
  });
const never = () => new Promise(() => {});

afterEach(() => {
  jest.useRealTimers();
  jest.restoreAllMocks();
});

describe("errors", () => {
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();

  test("an LLMError's message reaches the model, from a subclass too", async () => {
    class NoCity extends LLMError {}
    expect(await throwing(new NoCity("No such city.")).call()).toMatchObject({
      text: "No such city.",
      error: { kind: "llm" },
    });
    expect(new LLMError("x") instanceof NoCity).toBe(false);
  });

  test.each([
    ["an error", () => new Error("secret")],
    ["a look-alike", () => Object.assign(new Error("secret"), { name: "LLMError" })],
    ["a ToolError", () => new ToolError("llm", "secret")],
    ["a string", () => "secret"],
    ["undefined", () => undefined],
    ["an object without a prototype", () => Object.create(null)],
    ["a revoked proxy", () => revoked.proxy],
  ])("%s is masked, and goes to onError", async (_, make) => {
    const thrown = make();
    const seen = [];
    const onError = (cause, { name }) => seen.push([cause === thrown, name]);
    const result = await throwing(thrown).call({}, { onError });
    expect([result.error.kind, result.text, result.error.message]).toEqual([
      "execution",
      "Tool execution failed",
      "Tool execution failed",
    ]);
    expect((await throwing(thrown).call({}, { onError, exposeErrors: true, timeoutMs: 1e6 })).text).toMatch(
      /^Tool execution failed: ./,
    );
    expect(seen).toEqual([
      [true, "t"],
      [true, "t"],
    ]);
  });

  test("go to standard error by default", async () => {
    const log = jest.spyOn(console, "error").mockImplementation(() => {});
    const cause = new Error("boom");
    await throwing(cause).call();
    expect(log.mock.calls).toEqual([expect.arrayContaining([cause])]);
  });

  test("reach the terminal without their control codes", async () => {
    const log = jest.spyOn(console, "error").mockImplementation(() => {});
    await throwing(new Error("no file \x1b[2J")).call();
    expect(log.mock.calls[0].at(-1)).toContain("no file \\u001b[2J");
  });

  test("a failing onError or onProgress changes nothing", async () => {
    const fail = () => Promise.reject(new Error("callback"));
    expect((await throwing(1).call({}, { onError: fail })).error.kind).toBe("execution");
    const tool = simple("t", (_, { progress }) => progress(1));
    expect((await tool.call({}, { onProgress: fail, onError: fail })).ok).toBe(true);
    await nextTurn();
  });
});

describe("timeouts", () => {
  test("answer, fire the tool's signal, and ignore what comes later", async () => {
    const work = deferred();
    const events = [];
    let context;
    const tool = simple("t", (_, given) => ((context = given), work.promise));
    const result = await tool.call(
      {},
      { timeoutMs: 5, onError: () => events.push("error"), onProgress: () => events.push("progress") },
    );
    expect(result.error.kind).toBe("timeout");
    expect(result.text).toContain("may still have happened");
    expect(context.signal.reason.name).toBe("TimeoutError");
    context.progress(1);
    work.reject(new Error("late"));
    await nextTurn();
    expect(events).toEqual([]);
  });

  test("a tool's own wins over the policy's", async () => {
    expect((await simple("t", never, { timeoutMs: 5 }).call({}, { timeoutMs: 1e7 })).text).toContain(
      "after 5 ms",
    );
    const slow = () => new Promise((resolve) => setTimeout(resolve, 20));
    expect((await simple("t", slow, { timeoutMs: Infinity }).call({}, { timeoutMs: 1 })).ok).toBe(true);
  });

  test("start after approval", async () => {
    const approve = () => new Promise((resolve) => setTimeout(resolve, 30, true));
    expect(
      (await simple("t", async () => 1, { needsApproval: true }).call({}, { approve, timeoutMs: 10 })).ok,
    ).toBe(true);
  });

  test("leave no timer, however the call ends", async () => {
    const controller = new AbortController();
    const tools = [
      simple("t"),
      simple("t", async () => 1),
      throwing(new LLMError("x")),
      simple("t", () => (controller.abort(), never())),
    ];
    await Promise.all(tools.map((tool) => tool.call("[]")));
    jest.useFakeTimers();
    for (const tool of tools) await tool.call({}, { timeoutMs: 1000, signal: controller.signal });
    expect(jest.getTimerCount()).toBe(0);
  });
});

describe("aborts", () => {
  test("run nothing if they come first", async () => {
    const execute = jest.fn();
    expect((await simple("t", execute).call({}, { signal: AbortSignal.abort() })).error.kind).toBe("aborted");
    expect(execute).not.toHaveBeenCalled();
  });

  test("end many calls through one listener, and leave none", async () => {
    const controller = new AbortController();
    const signals = [];
    const tool = simple("t", (_, { signal }) => (signals.push(signal), never()));
    await tool.call("[]");
    const calls = Array.from({ length: 20 }, () => tool.call({}, { signal: controller.signal }));
    await nextTurn();
    expect(getEventListeners(controller.signal, "abort")).toHaveLength(1);
    controller.abort("enough");
    expect((await Promise.all(calls)).map((result) => result.error.kind)).toEqual(Array(20).fill("aborted"));
    expect(signals.map((signal) => signal.reason)).toEqual(Array(20).fill("enough"));
    expect(getEventListeners(controller.signal, "abort")).toHaveLength(0);
  });

  test("leave no listener after a call that ends by itself", async () => {
    const { signal } = new AbortController();
    await simple("t", async () => 1).call({}, { signal });
    expect(getEventListeners(signal, "abort")).toHaveLength(0);
  });

  test("end the wait for an approver, whose later yes runs nothing", async () => {
    const controller = new AbortController();
    const answer = deferred();
    const execute = jest.fn();
    const approve = () => (controller.abort(), answer.promise);
    const result = await simple("t", execute, { needsApproval: true }).call(
      {},
      { signal: controller.signal, approve },
    );
    answer.resolve(true);
    await nextTurn();
    expect(result.error.kind).toBe("aborted");
    expect(execute).not.toHaveBeenCalled();
  });
});

test("the context carries the call's id and data, and progress goes back", async () => {
  const reports = [];
  const tool = simple("t", (_, { callId, data, progress, signal }) => {
    progress(1, 2, "half");
    return [callId, data, signal.aborted];
  });
  const result = await tool.call(
    {},
    { callId: "c1", data: "kim", onProgress: (report) => reports.push(report) },
  );
  expect(result.value).toEqual(["c1", "kim", false]);
  expect(reports).toEqual([{ progress: 1, total: 2, message: "half" }]);
});

test("calls start in the order they were made, even while the first waits for code to load", async () => {
  await jest.isolateModulesAsync(async () => {
    const { defineTool, functionTool, ToolBoxSet } = await import("toolcrib");
    const order = [];
    const generated = (name) =>
      functionTool(
        {
          format: 1,
          name,
          description: "",
          parameters: { type: "object" },
          bindings: [],
          validate: () => true,
        },
        () => order.push(name),
      );
    const written = defineTool({
      name: "c",
      description: "",
      parameters: {},
      execute: () => order.push("c"),
    });
    const set = new ToolBoxSet([generated("a"), generated("b"), written]);
    await Promise.all([
      set.call("a", "{,"),
      set.call("a", ""),
      set.call("b", "{}"),
      set.call("c"),
      set.call("b", "{}"),
    ]);
    expect(order).toEqual(["a", "b", "c", "b"]);
  });
});
