import { expect, test } from "@jest/globals";
import { scriptedModel } from "toolcrib/testing";

const request = { messages: [{ role: "user", text: "Hi." }], tools: [] };

test("plays its turns in order, records the requests, and says when it has run out", async () => {
  const model = scriptedModel([{ text: "One." }, ({ messages }) => ({ text: messages[0].text })]);
  expect(await model.generate(request)).toEqual({
    message: { role: "assistant", text: "One.", calls: [] },
    stop: "complete",
    usage: { inputTokens: 0, outputTokens: 0 },
  });
  expect((await model.generate(request)).message.text).toBe("Hi.");
  expect(model.requests).toEqual([request, request]);
  await expect(model.generate(request)).rejects.toThrow(/run out: this is request 3, and it has 2/);
});

test("sends arguments as text or as JSON values, under ids that differ", async () => {
  const calls = [
    { name: "a", args: '{"n":' },
    { name: "b", args: { at: new Date(0) } },
    { name: "c", id: "own" },
  ];
  expect((await scriptedModel([{ calls }]).generate(request)).message.calls).toEqual([
    { id: "call_1", name: "a", args: '{"n":' },
    { id: "call_2", name: "b", args: { at: "1970-01-01T00:00:00.000Z" } },
    { id: "own", name: "c", args: {} },
  ]);
});

test("streams pieces, and reports a stop, usage or an error", async () => {
  const error = new Error("dropped");
  const model = scriptedModel([
    { text: ["a", "b"], stop: "cut-off", reason: "length", usage: { outputTokens: 2 } },
    { text: "c", error },
  ]);
  const pieces = [];
  const streaming = { ...request, onText: (piece) => pieces.push(piece) };
  expect(await model.generate(streaming)).toMatchObject({
    message: { text: "ab" },
    stop: "cut-off",
    reason: "length",
    usage: { inputTokens: 0, outputTokens: 2 },
  });
  await expect(model.generate(streaming)).rejects.toBe(error);
  expect(pieces).toEqual(["a", "b", "c"]);
});

test.each([
  [{ text: "Hi." }, /array of turns/],
  [["Hi."], /Turn 1 of the script must be an object/],
  [[{ text: "Hi." }, { toolCalls: [] }], /Turn 2 .* unknown key "toolCalls"/],
  [[{ calls: { name: "a" } }], /calls in an array/],
  [[{ calls: [{ name: "a", arguments: {} }] }], /unknown key "arguments"/],
])("refuses the script %j", (script, message) => {
  expect(() => scriptedModel(script)).toThrow(message);
});
