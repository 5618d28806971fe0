import { describe, expect, jest, test } from "@jest/globals";
import { MockLanguageModelV4 } from "ai/test";
import { Agent, AgentError, image, LLMError } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";
import { add, calling, failureOf, gate, never, rolesOf, toolNamed } from "./sample-tools.js";

const done = { text: "Done." };
const namesIn = (request) => request.tools.map((tool) => tool.name);

describe("a run", () => {
  test("sends the definitions, returns results to the model and sums the usage", async () => {
    const model = scriptedModel([
      { calls: [{ name: "add", args: '{"a":2,"b":3}' }], usage: { inputTokens: 10, outputTokens: 2 } },
      { text: "5", usage: { inputTokens: 20, outputTokens: 1 } },
    ]);
    const result = await new Agent({ model, instructions: "Count.", tools: [add] }).run("2+3?");

    expect(result).toMatchObject({ text: "5", usage: { inputTokens: 30, outputTokens: 3 } });
    expect(result.steps).toMatchObject([{ results: [{ ok: true, value: 5 }] }, { text: "5", calls: [] }]);
    expect(model.requests[0]).toMatchObject({ instructions: "Count.", tools: [add.definition] });
    expect(model.requests[0].messages).toEqual([{ role: "user", text: "2+3?" }]);
    expect(model.requests[1].messages[2].results).toEqual([
      { callId: "call_1", name: "add", ok: true, text: "5" },
    ]);
  });

  test("returns errors to the model, but not what a tool threw by accident", async () => {
    const onError = jest.fn();
    const tools = [
      add,
      toolNamed("says", () => Promise.reject(new LLMError("No such city."))),
      toolNamed("crashes", () => Promise.reject(new Error("secret"))),
    ];
    const model = scriptedModel([calling("add", "ad", "says", "crashes"), done]);
    const { steps } = await new Agent({ model, tools, onError }).run("Go.");

    const kinds = steps[0].results.map((result) => result.error.kind);
    expect(kinds).toEqual(["invalid-arguments", "not-found", "llm", "execution"]);
    expect(JSON.stringify(model.requests[1])).toContain("No such city.");
    expect(JSON.stringify(model.requests[1])).not.toContain("secret");
    expect(onError).toHaveBeenCalledTimes(1);
  });

  test("passes a tool's media on to the model", async () => {
    const picture = image("iVBORw0KGgo=", "image/png");
    const model = scriptedModel([calling("draw"), done]);
    await new Agent({ model, tools: toolNamed("draw", () => picture) }).run("Go.");
    expect(model.requests[1].messages[2].results[0].content).toEqual([picture]);
  });

  test.each([
    [2, 2],
    [undefined, 8],
  ])("with concurrency %s runs %i calls at once, and keeps their order", async (concurrency, most) => {
    const full = gate();
    const seen = [];
    let running = 0;
    const work = toolNamed("work", async ({ n }) => {
      seen.push(++running);
      if (running === most) full.open();
      await full.opened;
      // The first call ends last.
      for (let turn = n; turn < 12; turn++) await new Promise(setImmediate);
      running--;
      return n;
    });
    const numbers = [...Array(12).keys()];
    const model = scriptedModel([{ calls: numbers.map((n) => ({ name: "work", args: { n } })) }, done]);
    const { steps } = await new Agent({ model, tools: work, concurrency }).run("Go.");
    expect(Math.max(...seen)).toBe(most);
    expect(steps[0].results.map((result) => result.value)).toEqual(numbers);
  });

  test("stops at maxSteps with the steps so far, and can be continued", async () => {
    const turn = { ...calling("ping"), usage: { inputTokens: 4 } };
    const agent = new Agent({
      model: scriptedModel([turn, turn, done]),
      tools: toolNamed("ping"),
      maxSteps: 2,
    });
    const error = await failureOf(agent.run("Go."));
    expect(error).toMatchObject({ kind: "max-steps", steps: [{}, {}], usage: { inputTokens: 8 } });
    expect(error.message).toContain("maxSteps (2)");
    expect(rolesOf(agent)).toBe("user assistant tool assistant tool");
    expect((await agent.run("Go on.")).text).toBe("Done.");
  });

  test("picks up tools that are added between steps", async () => {
    const model = scriptedModel([calling("unlock"), calling("prize"), done]);
    const agent = new Agent({ model });
    agent.addTools(toolNamed("unlock", () => void agent.addTools(toolNamed("prize"))));
    const { steps } = await agent.run("Go.");
    expect(model.requests.slice(0, 2).map(namesIn)).toEqual([["unlock"], ["unlock", "prize"]]);
    expect(steps[1].results[0].value).toBe("prize");
  });

  test("fails with the steps so far if the tools can no longer be listed", async () => {
    let connected = true;
    const box = {
      definitions() {
        if (!connected) throw new Error("not connected");
        return [];
      },
      call: never,
    };
    const tools = [box, toolNamed("quit", () => (connected = false))];
    const agent = new Agent({ model: scriptedModel([calling("quit"), done]), tools });
    expect(await failureOf(agent.run("Go."))).toMatchObject({ kind: "tools", steps: [{}] });
    expect(rolesOf(agent)).toBe("user assistant tool");
  });

  test("takes its own model, tools and data, for that run alone", async () => {
    const whoami = (name) => toolNamed(name, (_args, { data }) => data);
    const own = scriptedModel([calling("extra", "usual"), done]);
    const model = scriptedModel([calling("extra", "usual"), done]);
    const agent = new Agent({ model, tools: whoami("usual"), data: "agent" });

    const first = await agent.run("Go.", { model: own, tools: whoami("extra"), data: "run" });
    expect(first.steps[0].results).toMatchObject([{ value: "run" }, { error: { kind: "not-found" } }]);
    const second = await agent.run("Go.");
    expect(second.steps[0].results).toMatchObject([{ error: { kind: "not-found" } }, { value: "agent" }]);
  });
});

describe("the policy of an agent and of a run", () => {
  test("both hold, over the run's own tools too", async () => {
    const log = [];
    const logging = (level) => (_call, next) => (log.push(level), next());
    const execute = jest.fn();
    const agent = new Agent({
      model: scriptedModel([calling("pay"), done]),
      middleware: [logging("agent")],
      needsApproval: true,
      approve: () => ({ approved: false, reason: "Not today." }),
    });
    await agent.run("Go.", {
      tools: toolNamed("pay", execute),
      middleware: [logging("run")],
      needsApproval: false,
      approve: () => true,
    });
    expect(log).toEqual(["run", "agent"]);
    expect(execute).not.toHaveBeenCalled();
    expect(agent.history[2].results[0].text).toContain("Not today.");
  });

  test.each([
    [{}, {}, 300_000],
    [{ timeoutMs: 400_000 }, {}, 400_000],
    [{ timeoutMs: 400_000 }, { timeoutMs: 50 }, 50],
  ])("with %j and %j times a tool out after %i ms", async (agentPolicy, runPolicy, ms) => {
    jest.useFakeTimers();
    try {
      const started = gate();
      const tools = toolNamed("hang", () => (started.open(), never()));
      const model = scriptedModel([calling("hang"), done]);
      const run = new Agent({ model, tools, ...agentPolicy }).run("Go.", runPolicy);
      await started.opened;
      await jest.advanceTimersByTimeAsync(ms - 1);
      expect(model.requests).toHaveLength(1);
      await jest.advanceTimersByTimeAsync(1);
      expect((await run).steps[0].results[0].error.kind).toBe("timeout");
    } finally {
      jest.useRealTimers();
    }
  });
});

describe("bad input", () => {
  const model = scriptedModel([]);

  test.each([
    [undefined, /needs a model/],
    [{ model: "gpt" }, /not a Model.*openaiChat/],
    [{ model, maxSteps: 0 }, /`maxSteps` must be a whole number of at least 1/],
    [{ model, concurrency: NaN }, /`concurrency`/],
    [{ model, outputRetries: "2" }, /`outputRetries`/],
    [{ model, instructions: ["a"] }, /`instructions` must be a string/],
    [{ model, onEvent: {} }, /`onEvent` must be a function/],
    [{ model, output: {} }, /`output` belongs to a run/],
    [{ model, timeoutMs: -1 }, /timeoutMs/],
  ])("to the constructor is named (%#)", (options, message) => {
    expect(() => new Agent(options)).toThrow(message);
  });

  test.each([
    [" ", {}, /prompt/],
    [{ prompt: "Hi" }, {}, /prompt/],
    ["Hi", null, /options must be an object/],
    ["Hi", { signal: new AbortController() }, /`signal` must be an AbortSignal/],
    ["Hi", { maxSteps: 1.5 }, /`maxSteps`/],
    ["Hi", { output: "string" }, /`output` must be/],
  ])("to a run is named before anything is sent (%#)", async (prompt, options, message) => {
    await expect(new Agent({ model }).run(prompt, options)).rejects.toThrow(message);
    expect(model.requests).toEqual([]);
  });

  test("from a hand-written model is named", async () => {
    const broken = { generate: async () => ({ stop: "complete", message: { role: "assistant", text: "" } }) };
    const error = await failureOf(new Agent({ model: broken }).run("Hi"));
    expect(error).toMatchObject({
      kind: "model",
      message: expect.stringContaining("calls must be an array"),
    });
  });
});

test("an AgentError from another copy of the package is recognised, and a lookalike is not", async () => {
  let other;
  await jest.isolateModulesAsync(async () => void (other = await import("toolcrib")));
  expect(other.AgentError).not.toBe(AgentError);
  expect(new other.AgentError("busy", "Busy.")).toBeInstanceOf(AgentError);
  expect(Object.assign(new Error(), { name: "AgentError", kind: "busy" })).not.toBeInstanceOf(AgentError);
});

test("a model of the AI SDK is refused with the name of its adapter", () => {
  expect(() => new Agent({ model: new MockLanguageModelV4() })).toThrow(
    'aiSdkModel(model), from "toolcrib/ai-sdk"',
  );
});
