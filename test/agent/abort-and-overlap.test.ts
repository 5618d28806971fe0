import { describe, expect, jest, test } from "@jest/globals";
import { getEventListeners } from "node:events";
import { Agent } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";
import { calling, failureOf, gate, never, rolesOf, toolNamed } from "./sample-tools.js";

const done = { text: "Done." };

describe("an abort", () => {
  test("before the run sends nothing", async () => {
    const model = scriptedModel([done]);
    const error = await failureOf(new Agent({ model }).run("Go.", { signal: AbortSignal.abort("enough") }));
    expect(error).toMatchObject({ kind: "aborted", cause: "enough" });
    expect(model.requests).toEqual([]);
  });

  test("ends the run although the model ignores it, and the late turn has no effect", async () => {
    const late = gate();
    const execute = jest.fn();
    const types = [];
    const model = scriptedModel([() => late.opened]);
    const agent = new Agent({
      model,
      tools: toolNamed("pay", execute),
      onEvent: ({ type }) => types.push(type),
    });
    const stop = new AbortController();
    const run = agent.run("Go.", { signal: stop.signal });
    stop.abort();
    expect((await failureOf(run)).kind).toBe("aborted");
    expect(model.requests[0].signal.aborted).toBe(true);

    late.open({ text: "Paying.", ...calling("pay") });
    await new Promise(setImmediate);
    expect(execute).not.toHaveBeenCalled();
    expect(types).toEqual(["run-start", "step-start", "run-error"]);
    expect(rolesOf(agent)).toBe("");
  });

  test.each(["execute", "approve", "middleware"])(
    "while %s hangs keeps finished results, and answers every other call",
    async (place) => {
      const stop = new AbortController();
      const hang = () => (setImmediate(() => stop.abort()), never());
      const last = jest.fn();
      const agent = new Agent({
        model: scriptedModel([calling("first", "slow", "last"), done]),
        tools: [
          toolNamed("first"),
          toolNamed("slow", hang, { needsApproval: place === "approve" }),
          toolNamed("last", last),
        ],
        approve: hang,
        middleware: [(call, next) => (place === "middleware" && call.name === "slow" ? hang() : next())],
        concurrency: 1,
      });
      const error = await failureOf(agent.run("Go.", { signal: stop.signal }));
      const outcomes = error.steps[0].results.map((result) => result.value ?? result.error.kind);
      expect([error.kind, ...outcomes]).toEqual(["aborted", "first", "aborted", "aborted"]);
      expect(last).not.toHaveBeenCalled();
      expect(rolesOf(agent)).toBe("user assistant tool");
      expect((await agent.run("Go on.")).text).toBe("Done.");
    },
  );

  test("can be followed at once by the next run", async () => {
    const agent = new Agent({ model: scriptedModel([never, done]) });
    const stop = new AbortController();
    const first = failureOf(agent.run("One.", { signal: stop.signal }));
    stop.abort();
    await agent.run("Two.");
    expect((await first).kind).toBe("aborted");
    expect(agent.history.map((message) => message.text)).toEqual(["Two.", "Done."]);
  });

  test("that never comes leaves no listener on the signal", async () => {
    const { signal } = new AbortController();
    const careless = (request) => (request.signal.addEventListener("abort", () => {}), calling("ping"));
    await new Agent({ model: scriptedModel([careless, done]), tools: toolNamed("ping") }).run("Go.", {
      signal,
    });
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });
});

describe("one conversation", () => {
  test("refuses a second run while the first goes on", async () => {
    const answer = gate();
    const agent = new Agent({ model: scriptedModel([() => answer.opened]) });
    const first = agent.run("One.");
    expect((await failureOf(agent.run("Two."))).kind).toBe("busy");
    expect((await failureOf(agent.run("Three."))).kind).toBe("busy");
    answer.open(done);
    await first;
    expect(agent.history.map((message) => message.text)).toEqual(["One.", "Done."]);
  });

  test("does not deadlock on a tool that runs its own agent", async () => {
    const tools = toolNamed("recurse", () => agent.run("Inner."));
    const agent = new Agent({ model: scriptedModel([calling("recurse"), done]), tools, onError: () => {} });
    const { steps } = await agent.run("Outer.");
    expect(steps[0].results[0].error.cause.kind).toBe("busy");
    expect(rolesOf(agent)).toBe("user assistant tool assistant");
  });

  test("is free again when run-end is heard", async () => {
    const agent = new Agent({ model: scriptedModel([done, { text: "Again." }]) });
    let next;
    await agent.run("One.", { onEvent: ({ type }) => type === "run-end" && (next = agent.run("Two.")) });
    expect((await next).text).toBe("Again.");
  });

  test("that is reset during a run gets nothing of that run", async () => {
    const started = gate();
    const finish = gate();
    const model = scriptedModel([calling("slow"), { text: "New." }, { text: "Old." }]);
    const agent = new Agent({ model, tools: toolNamed("slow", () => (started.open(), finish.opened)) });
    const old = agent.run("One.");
    await started.opened;
    agent.reset();
    await agent.run("Two.");
    finish.open();
    expect((await old).text).toBe("Old.");
    expect(model.requests[2].messages.map((message) => message.role)).toEqual(["user", "assistant", "tool"]);
    expect(agent.history.map((message) => message.text)).toEqual(["Two.", "New."]);
  });
});
