import { expect, jest, test } from "@jest/globals";
import { Agent } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";
import { calling, failureOf, rolesOf, toolNamed } from "./sample-tools.js";

test("events tell the whole run in order, to the agent's listener and the run's", async () => {
  let report;
  const tools = toolNamed(
    "copy",
    (_args, { progress }) => ((report = progress), progress(1, 2, "half"), "ok"),
  );
  const model = scriptedModel([
    { calls: [{ name: "copy", args: { n: 1 }, id: "c" }], usage: { inputTokens: 3 } },
    () => (report(2, 2, "too late"), { text: ["Do", "ne."], usage: { inputTokens: 4 } }),
  ]);
  const [heard, heardByRun] = [[], []];
  const agent = new Agent({ model, tools, onEvent: (event) => heard.push(event) });
  const result = await agent.run("Go.", { onEvent: (event) => heardByRun.push(event) });

  const about = { callId: "c", name: "copy" };
  expect(heard).toMatchObject([
    { type: "run-start", prompt: "Go." },
    { type: "step-start", index: 0 },
    { type: "usage", usage: { inputTokens: 3 } },
    { type: "tool-start", ...about, args: { n: 1 } },
    { type: "tool-progress", ...about, progress: 1, total: 2, message: "half" },
    { type: "tool-end", ...about, result: { value: "ok" } },
    { type: "step-end", index: 0, step: result.steps[0] },
    { type: "step-start", index: 1 },
    { type: "text", text: "Do" },
    { type: "text", text: "ne." },
    { type: "usage", usage: { inputTokens: 4 }, total: { inputTokens: 7 } },
    { type: "step-end", index: 1 },
    { type: "run-end", result },
  ]);
  expect(heardByRun).toEqual(heard);
});

test("the model streams only for a listener, which otherwise gets the text whole", async () => {
  const model = scriptedModel([{ text: "Hi." }, { text: ["Do", "ne."] }]);
  const texts = [];
  const agent = new Agent({ model });
  await agent.run("Go.");
  await agent.run("Go.", {
    stream: false,
    onEvent: (event) => event.type === "text" && texts.push(event.text),
  });
  expect(model.requests.map((request) => request.onText)).toEqual([undefined, undefined]);
  expect(texts).toEqual(["Done."]);
});

test("a failed run ends with its error", async () => {
  const onEvent = jest.fn();
  const error = await failureOf(
    new Agent({ model: scriptedModel([{ stop: "refused" }]), onEvent }).run("Go."),
  );
  expect(onEvent).toHaveBeenLastCalledWith({ type: "run-error", error });
});

test("a listener that throws or rejects is logged, and the run goes on", async () => {
  const logged = jest.spyOn(console, "error").mockImplementation(() => {});
  const [thrown, rejected] = [new Error("thrown"), new Error("rejected")];
  const agent = new Agent({
    model: scriptedModel([calling("ping"), { text: "Done." }]),
    tools: toolNamed("ping"),
    onEvent() {
      throw thrown;
    },
  });
  expect((await agent.run("Go.", { onEvent: () => Promise.reject(rejected) })).text).toBe("Done.");
  await new Promise(setImmediate);
  expect(rolesOf(agent)).toBe("user assistant tool assistant");
  expect(new Set(logged.mock.calls.map(([, error]) => error))).toEqual(new Set([thrown, rejected]));
  logged.mockRestore();
});
