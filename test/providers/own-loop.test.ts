import { describe, expect, jest, test } from "@jest/globals";
import { toOpenAITools } from "toolcrib/openai";
import { APIS, object, recorder, startFake } from "./fakes/apis.js";

const oslo = { name: 0, args: { city: "Oslo" } };

describe.each(APIS)("$name", (api) => {
  /** Plays one turn, appends what its calls give, and sends that back for the fake to judge. */
  async function play(turn, source, options?) {
    const fake = await startFake(api, [turn, { text: "Done." }]);
    const history = [api.userEntry("Go.")];
    const reply = await api.send(fake.client, history, api.toTools(source));
    const before = JSON.stringify(reply);
    history.push(...(await api.runCalls(source, reply, options)));
    expect(JSON.stringify(reply)).toBe(before);
    await api.send(fake.client, [...history, api.userEntry("Go on.")], api.toTools(source));
    return { results: fake.results(), history };
  }

  test("refuses a misspelt option", async () => {
    await expect(api.runCalls([], {}, { timeoutMS: 1 })).rejects.toThrow("Did you mean `timeoutMs`?");
  });

  test("returns the model's turn and an answer to each call", async () => {
    const { tool } = recorder("a b", undefined, ({ city }) => city);
    const { results } = await play({ calls: [oslo, { name: "gone", args: {} }] }, tool);
    expect(results).toEqual(["Oslo", expect.stringContaining("'gone' not found")]);
  });

  test("returns just the model's turn when it makes no call", async () => {
    const { results, history } = await play({ text: "Nothing to do." }, recorder("t").tool);
    expect([results, JSON.stringify(history.at(-1))]).toEqual([
      [],
      expect.stringContaining("Nothing to do."),
    ]);
  });

  test("runs the calls under the policy", async () => {
    const { tool, received } = recorder("t");
    const approve = ({ data }) => ({ approved: false, reason: `Not for ${data}.` });
    const { results } = await play({ calls: [oslo] }, tool, { needsApproval: true, approve, data: "Ada" });
    expect([received, results]).toEqual([[], [expect.stringContaining("Not for Ada.")]]);
  });

  test.each(["cut-off", "refused"])("answers the calls of a %s turn without running them", async (stop) => {
    const { tool, received } = recorder("t");
    const { results } = await play({ calls: [oslo], stop }, tool);
    expect([received, results]).toEqual([[], [expect.stringMatching(/not run/)]]);
  });

  test("keeps the history valid after a turn that was cut off before it said anything", async () => {
    expect((await play({ stop: "cut-off" }, recorder("t").tool)).results).toEqual([]);
  });

  test("refuses anything but the whole reply, since only that says whether the turn is whole", async () => {
    await expect(api.runCalls([], { role: "assistant" })).rejects.toThrow(/whole reply/);
  });

  test("gives an empty list for no tools", () => {
    expect(api.toTools([])).toEqual([]);
  });
});

test("a warning goes to the console once, however often the tools are converted", () => {
  const warn = jest.spyOn(console, "warn").mockImplementation(() => {});
  const { tool } = recorder("tag", object({ labels: { type: "object" } }));
  for (let step = 0; step < 3; step++) toOpenAITools([tool], { strict: true });
  expect(warn.mock.calls).toEqual([
    [expect.stringMatching(/`tag` is sent to OpenAI non-strict.*\/properties\/labels/)],
  ]);
  warn.mockRestore();
});

test("more tools than the provider takes is an error, unless the limit is raised", () => {
  const tools = Array.from({ length: 129 }, (_, index) => recorder(`t${index}`).tool);
  expect(() => toOpenAITools(tools)).toThrow(/at most 128 tools.*129.*maxTools/);
  expect(toOpenAITools(tools, { maxTools: Infinity })).toHaveLength(129);
});
