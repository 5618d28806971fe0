import { describe, expect, jest, test } from "@jest/globals";
import { Agent, image, shortenOldResults } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";
import { calling, failureOf, rolesOf, toolNamed } from "./sample-tools.js";

const done = { text: "Done." };
const read = toolNamed("read", () => "x".repeat(5000));

describe("prepareStep", () => {
  test("changes one request, and not the history", async () => {
    const other = scriptedModel([calling("extra")]);
    const model = scriptedModel([calling("read"), done]);
    const seen = [];
    const prepareStep = ({ index, messages, usage }) => {
      seen.push([index, messages.length, usage.inputTokens]);
      messages[0].text = "Edited.";
      if (index !== 1) return undefined;
      return {
        model: other,
        messages,
        tools: toolNamed("extra"),
        instructions: "Other.",
        toolChoice: "required",
      };
    };
    const agent = new Agent({ model, tools: read, instructions: "Usual.", prepareStep });
    const { steps } = await agent.run("Go.");
    expect(seen).toEqual([
      [0, 1, 0],
      [1, 3, 0],
      [2, 5, 0],
    ]);
    expect(other.requests[0]).toMatchObject({
      instructions: "Other.",
      toolChoice: "required",
      tools: [{ name: "extra" }],
    });
    expect(model.requests[1]).toMatchObject({
      instructions: "Usual.",
      toolChoice: undefined,
      tools: [{ name: "read" }],
    });
    const firsts = [other.requests[0].messages, model.requests[1].messages, agent.history].map(
      ([{ text }]) => text,
    );
    expect([steps[1].results[0].text, ...firsts]).toEqual(["extra", "Edited.", "Go.", "Go."]);
  });

  test.each([
    [({ messages }) => ({ messages: messages.slice(-1) }), /result without a call/],
    [() => ({ system: "x" }), /unknown key "system"/],
    [() => ({ toolChoice: "read" }), /toolChoice/],
  ])("fails the run clearly on a wrong setting", async (prepareStep, message) => {
    const agent = new Agent({ model: scriptedModel([calling("read"), done]), tools: read, prepareStep });
    expect(await failureOf(agent.run("Go."))).toMatchObject({
      kind: "prepare-step",
      message: expect.stringMatching(message),
    });
  });
});

test("a run that hit the context limit goes on with shortenOldResults", async () => {
  const sizeOf = ({ messages }) =>
    messages.flatMap((one) => one.results ?? []).reduce((sum, { text }) => sum + text.length, 0);
  const limited = (turn) => (request) => (sizeOf(request) > 12_000 ? { error: new Error("too long") } : turn);
  const model = scriptedModel([...Array(8).fill(limited(calling("read"))), limited(done)]);
  const agent = new Agent({ model, tools: read });
  expect((await failureOf(agent.run("Go."))).kind).toBe("model");
  expect((await agent.resume({}, { prepareStep: shortenOldResults({ maxChars: 12_000 }) })).text).toBe(
    "Done.",
  );

  const lengths = (messages) => messages.flatMap((one) => one.results ?? []).map(({ text }) => text.length);
  expect(lengths(model.requests.at(-1).messages)).toEqual([212, 212, 212, 212, 212, 5000, 5000]);
  expect(lengths(agent.history)).toEqual(Array(7).fill(5000));
});

test("shortenOldResults cuts the newest result only as far as it must", async () => {
  const model = scriptedModel([calling("read"), done]);
  await new Agent({ model, tools: read, prepareStep: shortenOldResults({ maxChars: 3000 }) }).run("Go.");
  const { text } = model.requests[1].messages[2].results[0];
  expect([text.length > 2900, text.length < 3000, text.endsWith("[shortened]")]).toEqual([true, true, true]);
});

test("runs and steps have ids, durations and the usage that the provider reports", async () => {
  const model = scriptedModel([
    { ...calling("read"), usage: { cacheReadTokens: 2 } },
    { ...done, usage: { cacheReadTokens: 3 } },
    done,
  ]);
  const agent = new Agent({ model, tools: read });
  const { id, steps, usage, durationMs } = await agent.run("Go.");
  expect(steps.map((step) => step.id)).toEqual([`${id}:0`, `${id}:1`]);
  expect(durationMs).toBeGreaterThanOrEqual(steps[0].durationMs + steps[1].durationMs);
  expect(usage).toEqual({ inputTokens: 0, outputTokens: 0, cacheReadTokens: 5 });
  expect((await agent.run("Again.")).id).not.toBe(id);
});

test("what a model changes in one request is not in the next", async () => {
  const texts = [];
  const marking =
    (turn) =>
    ({ messages }) => (texts.push((messages[0].text += "!")), turn);
  await new Agent({
    model: scriptedModel([calling("read"), calling("read"), done].map(marking)),
    tools: read,
  }).run("Go");
  expect(texts).toEqual(["Go!", "Go!", "Go!"]);
});

test("a prompt may hold media, and reasoning comes as events", async () => {
  const model = scriptedModel([{ reasoning: "Hm.", text: "A cat." }]);
  const onEvent = jest.fn();
  const agent = new Agent({ model, onEvent });
  const picture = image("AAAA", "image/png");
  await agent.run([picture]);
  expect(model.requests[0].messages).toEqual([{ role: "user", text: "", content: [{ ...picture }] }]);
  expect(rolesOf(agent)).toBe("user assistant");
  expect(onEvent).toHaveBeenCalledWith({ type: "reasoning", text: "Hm." });
  await expect(agent.run(["Look.", Buffer.from("x")])).rejects.toThrow(/image\(/);
});

test("a scripted model fails a test whose script names a tool that is not offered, or has turns left", async () => {
  const strict = scriptedModel([calling("raed"), done], { strict: true });
  expect((await failureOf(new Agent({ model: strict, tools: read }).run("Go."))).message).toMatch(
    /"raed", which is not offered/,
  );
  const model = scriptedModel([done, done]);
  const agent = new Agent({ model });
  await agent.run("Go.");
  expect(() => model.assertDone()).toThrow(/1 turn\(s\) left over/);
  await agent.run("Go.");
  model.assertDone();
});
